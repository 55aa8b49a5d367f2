"""Runs the line network."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import onnxruntime

from docanalysis.arrays import Floats
from docanalysis.data import DATA
from docanalysis.ocr.strip import HEIGHT, STRIDE

SHIPPED = DATA / "line.onnx"
BATCH_PIXELS = 6000  # summed strip widths; more falls out of the processor's cache


@dataclass(frozen=True)
class Columns:
    """The network's output for one strip, a row for each column."""

    characters: Floats  # probabilities; class 0 is the blank and class 1 the space
    traits: Floats  # channels as in `strip`


def open_session(path: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1  # pages, not lines, are spread over cores
    options.enable_mem_pattern = False  # no two batches have the same shape
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])


class Network:
    def __init__(self, path: Path = SHIPPED) -> None:
        self._session = open_session(path)
        self.alphabet: str = "\0" + self._session.get_modelmeta().custom_metadata_map["alphabet"]
        self.classes = {character: index for index, character in enumerate(self.alphabet)}

    def run(self, strips: Sequence[Floats]) -> list[Columns]:
        """Strips are HEIGHT high and a multiple of STRIDE wide."""
        found = {}
        for batch in _batches([strip.shape[1] for strip in strips]):
            images = np.zeros((len(batch), 1, HEIGHT, strips[batch[0]].shape[1]), np.float32)
            for image, index in zip(images, batch, strict=True):
                image[0, :, : strips[index].shape[1]] = strips[index]
            lengths = np.array([strips[index].shape[1] // STRIDE for index in batch], np.int32)
            characters, traits = self._session.run(None, {"strips": images, "lengths": lengths})
            for row, (index, length) in enumerate(zip(batch, lengths, strict=True)):
                found[index] = Columns(characters[:length, row], traits[:length, row])
        return [found[index] for index in range(len(strips))]


def _batches(widths: list[int]) -> Iterator[list[int]]:
    """Strips of about one width, widest first."""
    batch: list[int] = []
    for index in sorted(range(len(widths)), key=lambda index: -widths[index]):
        if batch and (
            widths[batch[0]] * (len(batch) + 1) > BATCH_PIXELS or widths[index] < 0.85 * widths[batch[0]] - 40
        ):
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


@cache
def shipped_network() -> Network:
    return Network()
