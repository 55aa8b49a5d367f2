"""The line network: a convolutional stem, residual convolutions along the line, a bidirectional LSTM."""

from __future__ import annotations

import unicodedata

import torch
from torch import Tensor, nn

from docanalysis.ocr.strip import LOOK, LOOK_SIZE
from training.alphabet import ALPHABET

WIDTH = 256
MEMORY = 128


def _convolution(source: int, target: int, kernel: tuple[int, int], **options: object) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(source, target, kernel, bias=False, **options), nn.BatchNorm2d(target), nn.ReLU(True)
    )


class Trunk(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.stem = nn.Sequential(
            _convolution(1, 32, (6, 6), stride=2, padding=2),
            _convolution(32, 64, (3, 3), stride=2, padding=1),
            _convolution(64, 96, (3, 3), stride=(2, 1), padding=1),
            _convolution(96, WIDTH, (4, 1)),
        )
        self.blocks = nn.ModuleList(
            _convolution(WIDTH, WIDTH, (1, 3), dilation=(1, step), padding=(0, step)) for step in (1, 1, 2)
        )

    def forward(self, strips: Tensor) -> Tensor:
        features = self.stem(strips)
        for block in self.blocks:
            features = features + block(features)
        return features


def _letter_parts() -> Tensor:
    """Classes x parts: letters share the weights of their base letter and of their accent."""
    parts = [unicodedata.normalize("NFD", character) for character in ALPHABET]
    names = sorted({part for pair in parts if len(pair) > 1 for part in pair})
    return torch.tensor([[float(name in pair) for name in names] for pair in parts])


class LineNetwork(nn.Module):
    def __init__(self, faces: int) -> None:
        super().__init__()
        self.trunk = Trunk()
        self.memory = nn.LSTM(WIDTH, MEMORY, bidirectional=True)
        self.register_buffer("parts", _letter_parts(), persistent=False)
        self.characters = nn.Linear(WIDTH + 2 * MEMORY, len(ALPHABET))
        self.shared = nn.Parameter(torch.zeros(self.parts.shape[1], WIDTH + 2 * MEMORY))
        self.traits = nn.Linear(WIDTH + 2 * MEMORY, LOOK.stop)
        self.faces = nn.Parameter(torch.randn(faces, LOOK_SIZE) * 0.05)
        for head in (self.characters, self.traits):
            head.weight.data *= 0.1

    def character_weights(self) -> Tensor:
        return self.characters.weight + self.parts @ self.shared

    def forward(self, strips: Tensor) -> tuple[Tensor, Tensor]:
        """Strips (lines x 1 x height x width) to class logits and traits (columns x lines x channels)."""
        features = self.trunk(strips).squeeze(2).permute(2, 0, 1).contiguous()
        features = torch.cat([features, self.memory(features)[0]], 2)
        return nn.functional.linear(features, self.character_weights(), self.characters.bias), self.traits(features)
