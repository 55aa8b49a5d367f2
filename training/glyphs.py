"""Train the glyph encoder: a worn glyph has to land nearest to the clean glyph of its own letter and face."""

from __future__ import annotations

import argparse
import random
from pathlib import Path

import cv2
import numpy as np
import torch
from onnx import TensorProto
from onnxruntime import quantization
from torch import Tensor, nn

from docanalysis.arrays import members
from docanalysis.fonts import specimen
from docanalysis.fonts.characters import CHARACTERS, INDEX
from docanalysis.fonts.descriptors import ENCODER, SHAPE_SIZE, SIDE, GlyphCutter, unslanted
from docanalysis.ocr import strip
from docanalysis.ocr.sight import FINE
from training.compose import Compositor
from training.graph import INT8, Graph, declare
from training.muon import Muon
from training.samples import printed_and_scanned, with_neighbours
from training.setter import CANVAS_BASELINE, Setter
from training.shaping import Shaper, Style

SIZE = 40  # of a descriptor
CANVAS_WIDTH = 1500


class Encoder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.pixels, self.shape = nn.Linear(SIDE * SIDE, 448), nn.Linear(SHAPE_SIZE, 448, bias=False)
        self.hidden = nn.ModuleList([nn.Linear(448, 320), nn.Linear(320, 256)])
        self.output = nn.Linear(256, SIZE)

    def forward(self, pixels: Tensor, shape: Tensor) -> Tensor:
        with torch.autocast("cpu", torch.bfloat16):
            features = (self.pixels(pixels.bfloat16() / 255 - 0.3) + self.shape(shape)).relu()
            for layer in self.hidden:
                features = layer(features).relu()
        return self.output(features.float())

    def export(self, path: Path) -> None:
        graph = Graph()
        pixels = graph.add("MatMul", graph.add("Cast", "pixels", to=TensorProto.FLOAT), self.pixels.weight.T / 255)
        shape = graph.add("Gemm", "shape", self.shape.weight.T, self.pixels.bias - 0.3 * self.pixels.weight.sum(1))
        features = graph.add("Relu", graph.add("Add", pixels, shape))
        for layer in self.hidden:
            features = graph.add("Relu", graph.add("Add", graph.add("MatMul", features, layer.weight.T), layer.bias))
        graph.add("Gemm", features, self.output.weight.T, self.output.bias, output="descriptors")
        model = graph.model(
            [
                declare("pixels", TensorProto.UINT8, ["n", SIDE * SIDE]),
                declare("shape", TensorProto.FLOAT, ["n", SHAPE_SIZE]),
            ],
            [declare("descriptors", TensorProto.FLOAT, ["n", SIZE])],
        )
        wide = [node.name for node in graph.nodes if node.op_type == "MatMul"]
        quantization.quantize_dynamic(model, path, nodes_to_quantize=wide, **INT8)


def worn_glyphs(compositor: Compositor, shaper: Shaper) -> tuple[np.ndarray, ...]:
    """Pixels, shapes, character numbers and face numbers of a line's glyphs, cut as inexactly as on a page."""
    face, style = shaper.face, Style(shaper, tracking=random.choice([0, 0, random.uniform(-0.02, 0.05)]))
    setter = Setter(CANVAS_WIDTH, 20, style)
    setter.features |= {"liga": False, "onum": False}
    drawable = [character for character in CHARACTERS if character in shaper.characters]
    for word in compositor.texts.words():
        roll = random.random()
        word = "".join(random.choices(drawable, k=5)) if roll < 0.3 else word.upper() if roll < 0.42 else word
        if shaper.characters.issuperset(word) and not setter.put(word, style):
            break
        setter.space(style)
    scale = specimen.fine_scale(face) * np.exp(random.gauss(0, 0.06))
    top = CANVAS_BASELINE - round((strip.BASELINE + random.gauss(0, 0.7)) * FINE / scale)
    ink = with_neighbours(setter.line, top, round(strip.HEIGHT * FINE / scale)).astype(np.float32) / 255
    width = round(CANVAS_WIDTH * scale)
    fine = strip.full_contrast(cv2.resize(printed_and_scanned(ink), (width, int(strip.HEIGHT * FINE))))
    characters = np.array([INDEX.get(character, -1) for character in setter.line.text])
    cuts = np.array(setter.line.extents)[characters >= 0] * width / CANVAS_WIDTH
    patches = GlyphCutter(unslanted(fine) if face.italic else fine).cut(
        *(cuts + np.random.normal(0, 0.7, cuts.shape)).T
    )
    return patches.pixels, patches.shape, characters[characters >= 0], np.full(len(cuts), shaper.number)


def train(lines: int, steps: int) -> Encoder:
    compositor = Compositor(None)
    shapers = [shaper for shaper in compositor.shapers if not shaper.face.smallcaps]
    clean = [specimen.glyph_patches(shaper.face) for shaper in compositor.shapers]
    models = [torch.from_numpy(np.stack([getattr(p, name) for p in clean], 1)) for name in ("pixels", "shape")]
    worn = [
        worn_glyphs(compositor, random.choice([random.choice(shapers)] * 2 + [compositor.any_face()]))
        for _ in range(lines)
    ]
    pixels, shapes, characters, faces = (torch.from_numpy(np.concatenate(part)) for part in zip(*worn, strict=True))
    by_character = members(characters.numpy())
    frequency = np.array([len(own) for own in by_character]) ** 0.6
    encoder = Encoder()
    matrices = [encoder.pixels.weight, *(layer.weight for layer in encoder.hidden)]
    muon = Muon(matrices, momentum=0.95, decay=0.05)
    adam = torch.optim.AdamW([p for p in encoder.parameters() if not any(p is other for other in matrices)])
    for step in range(steps):
        letters = np.random.choice(len(frequency), 10, replace=False, p=frequency / frequency.sum())
        batch = np.concatenate([np.random.choice(by_character[letter], 160) for letter in letters])
        # Rivals: the same letters in many faces, and every letter in a few.
        rivals = torch.rand(len(CHARACTERS), len(clean)) < 0.012
        rivals[letters] = torch.rand(len(letters), len(clean)) < 0.15
        rivals[characters[batch], faces[batch]] = True
        target = (rivals.flatten().cumsum(0) - 1).view_as(rivals)[characters[batch], faces[batch]]
        points, centres = encoder(pixels[batch], shapes[batch]), encoder(models[0][rivals], models[1][rivals])
        logits = torch.addmm(-centres.square().sum(1) / 2, points, centres.T)
        # The second term ties worn glyphs to their model, so that distances mean something on their own.
        loss = nn.functional.cross_entropy(logits, target) + 0.004 * (points - centres[target]).square().sum(1).mean()
        encoder.zero_grad()
        loss.backward()
        adam.param_groups[0]["lr"] = rate = 4e-3 * min((step + 1) / 100, 1 - step / steps)
        muon.step(rate)
        adam.step()
        if step % 500 == 0:
            print(
                f"step {step} loss {loss.item():.3f} top-1 {(logits.argmax(1) == target).float().mean():.3f}",
                flush=True,
            )
    # Centred descriptors fit the catalogue's eight bits.
    encoder.output.bias.data -= encoder(models[0].flatten(0, 1), models[1].flatten(0, 1)).mean(0).detach()
    return encoder


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lines", type=int, default=45_000)
    parser.add_argument("--steps", type=int, default=7000)
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    train(arguments.lines, arguments.steps).export(ENCODER)
