"""Glyph descriptors: points that lie near each other for one letter of one face, however it was printed.

A glyph is centred on its centroid and scaled by its spread along each axis. A small network maps that patch to a
space in which print and scan move a glyph little.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
from onnxruntime import InferenceSession

from docanalysis.arrays import Floats, Pixels
from docanalysis.data import DATA
from docanalysis.ocr import strip
from docanalysis.ocr.network import open_session
from docanalysis.ocr.sight import FINE

ENCODER = DATA / "glyph.onnx"
SIDE = 24  # of a patch, in samples
SPREAD = 2.3  # standard deviations from the centre to a patch's edge
SLANT = 0.21  # taken out of italics, so that upright cuts part their letters
SHAPE_SIZE = 5
_ROWS = np.arange(strip.HEIGHT * FINE, dtype=np.float32) + 0.5
_TAPER = np.clip(np.minimum(_ROWS - 1, len(_ROWS) - _ROWS) / 3, 0, 1)  # the lines above and below reach in
_GRID = ((np.arange(SIDE) + 0.5) / SIDE * 2 - 1).astype(np.float32) * SPREAD
_CHUNK = 30_000  # remap takes images below 32,768 pixels a side


def unslanted(fine: Pixels) -> Pixels:
    pivot = (strip.BASELINE - strip.ASCENDER / 3) * FINE
    return cv2.warpAffine(fine, np.array([[1, SLANT, -SLANT * pivot], [0, 1, 0]]), fine.shape[::-1])


@dataclass(frozen=True)
class Patches:
    pixels: Pixels  # glyphs x SIDE²
    shape: Floats  # glyphs x SHAPE_SIZE: proportions and place on the line
    spread: Floats  # vertical standard deviation in fine pixels
    mass: Floats  # ink in fine pixels


class GlyphCutter:
    """Cuts patches from a fine strip of any length, whose contrast is normalised to 0..255."""

    def __init__(self, ink: Pixels) -> None:
        self._ink = ink
        by_row = np.stack([_TAPER, _TAPER * _ROWS, _TAPER * _ROWS**2]) / 255
        moments = np.hstack([by_row @ ink[:, start : start + 4096] for start in range(0, ink.shape[1], 4096)])
        x = np.arange(ink.shape[1]) + 0.5
        self._sums = np.pad(np.vstack([moments, moments[0] * x, moments[0] * x**2]).cumsum(1), ((0, 0), (1, 0)))

    def cut(self, left: Floats, right: Floats) -> Patches:
        """Glyphs between pairs of x coordinates."""
        start = left.round().astype(int).clip(0, self._ink.shape[1] - 1)
        stop = right.round().astype(int).clip(start + 1, self._ink.shape[1])
        mass, *sums = self._sums[:, stop] - self._sums[:, start]
        y, yy, x, xx = np.array(sums) / np.maximum(mass, 1e-3)
        x = x.clip(start, stop)
        spread_x = np.sqrt((xx - x**2).clip(1.5, 400))
        spread_y = np.sqrt((yy - y**2).clip(1.5, 400))
        columns = x[:, None] + spread_x[:, None] * _GRID
        outside = (columns < start[:, None]) | (columns > stop[:, None])
        rows = (y[:, None] + spread_y[:, None] * _GRID - 0.5).astype(np.float32)
        pixels = np.zeros((len(x), SIDE * SIDE), np.uint8)
        for chunk in np.unique(start // _CHUNK):
            offset, own = chunk * _CHUNK, np.flatnonzero(start // _CHUNK == chunk)
            across = np.where(outside[own], -9, columns[own] - offset - 0.5).astype(np.float32)
            area = self._ink[:, offset : offset + _CHUNK + 2000]
            pixels[own] = cv2.remap(area, np.tile(across, SIDE), rows[own].repeat(SIDE, 1), cv2.INTER_LINEAR)
        width = stop - start
        shape = np.column_stack(
            [
                np.log(spread_x / spread_y),
                np.log(spread_y / 7),
                (y - 26) / 12,
                np.log(width / spread_y / 3) / 2,
                (x - start) / width - 0.5,
            ]
        )
        return Patches(pixels, shape.astype(np.float32), spread_y, mass)


@cache
def _encoder() -> InferenceSession:
    return open_session(ENCODER)


def describe(patches: Patches) -> Floats:
    return _encoder().run(None, {"pixels": patches.pixels, "shape": patches.shape})[0]
