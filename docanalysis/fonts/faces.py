"""Font files: their names, their style and their glyphs as rasters."""

from __future__ import annotations

import re
import string
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import freetype
import numpy as np
from numpy.typing import NDArray

from docanalysis.errors import InputError

EM = 64  # pixels per em of every raster
SUFFIXES = {".ttf", ".otf", ".ttc", ".otc", ".pfb", ".pfa", ".t1"}
_UNHINTED = freetype.FT_LOAD_RENDER | freetype.FT_LOAD_NO_HINTING | freetype.FT_LOAD_NO_BITMAP


@dataclass(frozen=True)
class Raster:
    """A glyph's ink (0 to 255). `left` and `top` lead from the pen to its corner, y up, in pixels."""

    ink: NDArray[np.uint8]
    left: int
    top: int
    advance: float


class Typeface(ABC):
    """A face's names and glyphs. Its style is measured from the glyphs, since names are unreliable."""

    family: str
    style: str
    weight: int

    @abstractmethod
    def draw(self, character: str) -> Raster | None:
        """The glyph of a character, or None where the face has no ink for it."""

    @property
    def name(self) -> str:
        style = self.style
        # Some files give every weight of a family the same style name.
        if self.bold and not re.search("bold|demi|black|heavy|dark|poster", f"{self.family} {style}", re.IGNORECASE):
            style = "Bold Italic" if self.italic else "Bold"
        elif self.italic and not re.search("ita|obl|slant", f"{self.family} {style}", re.IGNORECASE):
            style = "Italic"
        return self.family if style in ("Regular", "Roman", "Normal") else f"{self.family} {style}"

    @property
    def bold(self) -> bool:
        return self.weight >= 600

    def _letter(self, letter: str) -> Raster:
        raster = self.draw(letter)
        assert raster is not None  # checked on opening
        return raster

    def _height(self, letters: str) -> float:
        """Median height above the baseline in ems, to a fraction of a pixel."""
        rasters = [self._letter(letter) for letter in letters]
        return float(np.median([raster.top - 1 + raster.ink[0].max() / 255 for raster in rasters])) / EM

    @cached_property
    def x_height(self) -> float:
        return self._height("xzuvw")

    @cached_property
    def cap_height(self) -> float:
        return self._height("HEFIZ")

    @cached_property
    def ascender(self) -> float:
        """Height of the tall letters in ems: the mean of capitals and ascending lower case."""
        return max((self.cap_height + max(self.cap_height, self._height("bdhkl"))) / 2, 0.2)

    @cached_property
    def smallcaps(self) -> bool:
        return self._height("bdhkl") < 0.93 * self.cap_height and self._height("bdhkl") < 1.15 * self.x_height

    @cached_property
    def mono(self) -> bool:
        return abs(self._letter("i").advance - self._letter("m").advance) < 0.5

    @cached_property
    def italic(self) -> bool:
        ink = self._letter("I").ink.astype(float)
        upper, lower = (
            np.average(np.arange(ink.shape[1]), weights=half.sum(0) + 1e-6) for half in np.array_split(ink, 2)
        )
        return bool(upper - lower > 0.07 * len(ink) / 2)

    @cached_property
    def serif(self) -> bool:
        """Whether the stems of H end in feet."""
        widths = self._letter("H").ink.sum(1)
        rows = len(widths)
        return bool(widths[-max(rows // 10, 2) :].max() > 1.2 * widths[rows * 3 // 4])


class Face(Typeface):
    """One face of a font file."""

    def __init__(self, path: Path, index: int = 0) -> None:
        self.path, self.index = path, index
        try:
            self._face = freetype.Face(str(path), index)
            self._face.set_pixel_sizes(0, EM)
        except freetype.FT_Exception as error:
            raise InputError(f"{path}: not a scalable font file") from error
        self.family = (self._face.family_name or path.stem.encode()).decode("latin-1")
        self.style = (self._face.style_name or b"Regular").decode("latin-1")
        self._postscript_name = (self._face.postscript_name or b"").decode("latin-1")
        self.weight = self._named_weight()
        if not all(self.draw(letter) for letter in string.ascii_letters):
            raise InputError(f"{path}: the font does not draw all of a-z and A-Z")

    @classmethod
    def all_in(cls, path: Path) -> list[Face]:
        """The faces of a collection, the named instances of a variable font, or the one face of any other file."""
        first = cls(path)
        if instances := first._face.style_flags >> 16:
            return [cls(path, number << 16) for number in range(1, instances + 1)]
        return [first, *(cls(path, index) for index in range(1, first._face.num_faces))]

    def _named_weight(self) -> int:
        """300 light, 400 regular, 500 medium, 600 semibold, 700 bold or 900 black, by the face's name."""
        name = f"{self.family} {self.style} {self._postscript_name}".lower()
        for pattern, weight in (
            ("semi ?bold|demi", 600),
            ("black|heavy|poster|(extra|ultra) ?bold", 900),
            ("bold|dark", 700),
            ("thin|hairline|light", 300),
            ("medium", 500),
        ):
            if re.search(pattern, name):
                return weight
        return 700 if self._face.style_flags & freetype.FT_STYLE_FLAG_BOLD else 400

    def has(self, character: str) -> bool:
        return bool(self._face.get_char_index(ord(character)))

    def draw(self, character: str) -> Raster | None:
        index = self._face.get_char_index(ord(character))
        return self.draw_glyph(index) if index else None

    def draw_glyph(self, index: int) -> Raster | None:
        try:
            self._face.load_glyph(index, _UNHINTED)
        except freetype.FT_Exception:
            return None
        slot = self._face.glyph
        bitmap = slot.bitmap
        if not bitmap.rows or not bitmap.width or max(bitmap.rows, bitmap.width) > 6 * EM:
            return None
        # `bitmap.buffer` would copy the pixels one by one into a list.
        ink = np.ctypeslib.as_array(bitmap._FT_Bitmap.buffer, (bitmap.rows, bitmap.pitch))
        if not ink.any():
            return None
        return Raster(ink[:, : bitmap.width].copy(), slot.bitmap_left, slot.bitmap_top, slot.linearHoriAdvance / 65536)


def font_files(paths: Iterable[Path]) -> Iterator[Path]:
    """The files given, and the font files anywhere below the folders given."""
    for path in paths:
        if path.is_dir():
            yield from sorted(found for found in path.rglob("*") if found.suffix.lower() in SUFFIXES)
        elif path.exists():
            yield path
        else:
            raise InputError(f"{path}: no such file or folder")
