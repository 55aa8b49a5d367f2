"""What a document has taught about itself: its fonts' glyphs and its words."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from docanalysis.arrays import Floats

CATALOGUE_WEIGHT = 0.7  # a catalogue's model counts as this many glyphs
MAX_GLYPHS = 60  # of earlier pages for one model, so that a page's own ink still counts
MAX_FONTS = 40
MAX_WORDS = 20_000


@dataclass(frozen=True)
class LearntFont:
    """The confirmed glyphs of one font, for each of CHARACTERS."""

    sums: Floats
    counts: Floats

    @classmethod
    def from_glyphs(cls, characters: Floats, descriptors: Floats, size: int) -> LearntFont:
        chosen = (characters == np.arange(size)[:, None]).astype(np.float32)
        return cls(chosen @ descriptors, chosen.sum(1))

    def __add__(self, other: LearntFont) -> LearntFont:
        kept = MAX_GLYPHS / self.counts.clip(min=MAX_GLYPHS)
        return LearntFont(self.sums * kept[:, None] + other.sums, self.counts * kept + other.counts)

    def dictionary(self, catalogued: Floats) -> Floats:
        """The face's dictionary, moved toward the glyphs seen."""
        weight = CATALOGUE_WEIGHT * ~np.isnan(catalogued[:, :1])
        total = self.counts[:, None] + weight
        models = (self.sums + weight * np.nan_to_num(catalogued)) / total.clip(min=1e-6)
        return np.where(total > 0, models, np.nan).astype(np.float32)


@dataclass(frozen=True)
class Memory:
    """Never changed in place, so that pages can share it. Fonts are keyed by the face that stands for them."""

    fonts: dict[int, LearntFont] = field(default_factory=dict)
    words: Counter[str] = field(default_factory=Counter)

    def __add__(self, other: Memory) -> Memory:
        fonts = self.fonts | {
            face: self.fonts[face] + font if face in self.fonts else font for face, font in other.fonts.items()
        }
        fonts = dict(sorted(fonts.items(), key=lambda item: -item[1].counts.sum())[:MAX_FONTS])
        words = self.words.copy()
        words.update(other.words)
        return Memory(fonts, Counter(dict(words.most_common(MAX_WORDS * 2 // 3))) if len(words) > MAX_WORDS else words)
