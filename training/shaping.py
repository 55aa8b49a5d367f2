"""A face's glyphs for a text, in a style."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np
import uharfbuzz as hb

from docanalysis.fonts.faces import EM, Face, Raster
from docanalysis.ocr.strip import FLAGS
from training.alphabet import CLASS


class Shaper:
    """A face with its OpenType features and a cache of its glyphs."""

    def __init__(self, face: Face, number: int) -> None:
        self.face, self.number = face, number
        source = hb.Face(hb.Blob.from_file_path(str(face.path)))
        self.font = hb.Font(source)
        self.font.scale = (EM * 64, EM * 64)
        self.features = set(source.get_language_feature_tags("GSUB"))
        self.characters = {character for character in CLASS if character == " " or face.has(character)}

    def shape(self, text: str, features: dict[str, bool]) -> list[tuple[int, int, float, float]]:
        """(glyph, index of its first character, advance, x offset), in pixels."""
        buffer = hb.Buffer()
        buffer.add_codepoints(list(map(ord, text)))
        buffer.guess_segment_properties()
        hb.shape(self.font, buffer, features)
        placed = zip(buffer.glyph_infos, buffer.glyph_positions, strict=True)
        return [(info.codepoint, info.cluster, at.x_advance / 64, at.x_offset / 64) for info, at in placed]


@lru_cache(maxsize=400_000)
def raster_of(shaper: Shaper, glyph: int, scale: float, slanted: bool) -> Raster | None:
    raster = shaper.face.draw_glyph(glyph)
    if raster is None or (scale == 1 and not slanted):
        return raster
    ink, left = raster.ink, float(raster.left)
    if slanted:
        rows, columns = ink.shape
        ink = cv2.warpAffine(ink, np.array([[1, -0.23, 0.23 * rows], [0, 1, 0]]), (columns + rows // 4 + 2, rows))
        left += 0.23 * (raster.top - rows - EM / 4)
    size = max(round(ink.shape[1] * scale), 1), max(round(ink.shape[0] * scale), 1)
    return Raster(
        cv2.resize(ink, size, interpolation=cv2.INTER_AREA), round(left * scale), round(raster.top * scale), 0
    )


@dataclass(frozen=True)
class Style:
    shaper: Shaper
    scale: float = 1.0
    slanted: bool = False
    smallcaps: bool = False
    capitals: bool = False
    tracking: float = 0.0  # ems
    rise: float = 0.0  # ems
    underlined: bool = False
    struck: bool = False

    def flags(self) -> list[float]:
        face = self.shaper.face
        unsure = float("nan")
        values = {
            "bold": unsure if face.weight == 500 and not face.family.startswith("QT") else face.bold,
            "italic": face.italic or self.slanted,
            "smallcaps": (self.smallcaps or face.smallcaps) and not self.capitals,
            "mono": face.mono,
            "serif": face.serif,
            "superscript": self.rise > 0,
            "subscript": self.rise < 0,
            "underlined": self.underlined,
            "struck": self.struck,
            "spaced": self.tracking > 0.12 or (self.tracking > 0.06 and unsure),
        }
        return [float(values.get(name, 0)) for name in FLAGS]
