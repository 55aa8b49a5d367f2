"""Text drawn in a face as a fine strip, as the page analyzer would cut it from a good scan."""

from __future__ import annotations

import cv2
import numpy as np

from docanalysis.arrays import Floats, Pixels
from docanalysis.fonts.characters import CHARACTERS
from docanalysis.fonts.descriptors import GlyphCutter, Patches, unslanted
from docanalysis.fonts.faces import EM, Typeface
from docanalysis.ocr import strip
from docanalysis.ocr.sight import FINE


def fine_scale(face: Typeface) -> float:
    """Fine pixels per pixel of the face's rasters."""
    return strip.ASCENDER * FINE / (face.ascender * EM)


def draw(face: Typeface, text: str, apart: float = 0) -> tuple[Pixels, Floats]:
    """The strip, and the pen's x before and after each character. Characters stand `apart` ems apart."""
    scale = fine_scale(face)
    rasters = [face.draw(character) for character in text]
    steps = np.array([raster.advance if raster else EM * (0.6 if face.mono else 0.3) for raster in rasters])
    pens = (np.cumsum(steps + apart * EM) - steps + strip.MARGIN * FINE / scale).round()
    height, baseline = round(strip.HEIGHT * FINE / scale), round(strip.BASELINE * FINE / scale)
    canvas = np.zeros((height + 4 * EM, int(pens[-1] + steps[-1]) + 3 * EM), np.uint8)
    for raster, pen in zip(rasters, pens.astype(int), strict=True):
        if raster:
            target = canvas[max(2 * EM + baseline - raster.top, 0) :, max(pen + raster.left, 0) :]
            target = target[: raster.ink.shape[0], : raster.ink.shape[1]]
            np.maximum(target, raster.ink[: target.shape[0], : target.shape[1]], out=target)
    width = 6 * int((pens[-1] + steps[-1] + EM / 2) * scale / 6)
    line = cv2.GaussianBlur(canvas[2 * EM : 2 * EM + height, : round(width / scale)], (5, 5), 0.7)
    fine = cv2.resize(line, (width, int(strip.HEIGHT * FINE)), interpolation=cv2.INTER_AREA)
    return fine, np.column_stack([pens, pens + steps]) * width / line.shape[1]


def advances(face: Typeface) -> Floats:
    """Of each of CHARACTERS, in ems."""
    return np.array([raster.advance / EM if (raster := face.draw(character)) else 0 for character in CHARACTERS])


def glyph_patches(face: Typeface) -> Patches:
    """One patch for each of CHARACTERS; without mass where the face lacks it."""
    fine, pens = draw(face, CHARACTERS, apart=0.3)
    ink = strip.full_contrast(fine)
    return GlyphCutter(unslanted(ink) if face.italic else ink).cut(*pens.T)
