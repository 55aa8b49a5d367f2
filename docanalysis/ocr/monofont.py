"""The mono-font reader: reads glyphs with one font's dictionary, and says how well they fit that font."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from docanalysis.arrays import Floats, Indices, Pixels, softmax, squared_distances
from docanalysis.document import Alternative, Box, Glyph
from docanalysis.fonts.catalogue import Catalogue
from docanalysis.fonts.characters import CHARACTERS
from docanalysis.fonts.descriptors import GlyphCutter, describe, unslanted
from docanalysis.layout import arrange, survey
from docanalysis.layout.characters import ink_boxes, possible_cuts, split_words
from docanalysis.ocr import strip
from docanalysis.ocr.sight import FINE, fine_window

VARIANCE = 0.5  # of a printed glyph about its model, along each axis
TAIL = 20.0  # squared distance beyond which a glyph is more likely damaged than of another font
HALF_FIT = 22.0  # squared distance at which a glyph's likelihood is one half
_LOG_PRIORS = np.array([0 if character.isascii() else -3 for character in CHARACTERS])  # for reading alone


def log_likelihood(squares: Floats) -> Floats:
    """Gaussian near the model, with a heavy tail."""
    return -TAIL / (2 * VARIANCE) * np.log1p(squares / TAIL)


def word_likelihood(mean_log_likelihood: Floats) -> Floats:
    """From 0 to 1, for any length of word: high in the right font and low in a wrong one."""
    squares = TAIL * np.expm1(-2 * VARIANCE * mean_log_likelihood / TAIL)
    return 1 / (1 + (squares / HALF_FIT) ** 3)


@dataclass(frozen=True)
class MonoWord:
    glyphs: list[Glyph]
    likelihood: float

    @property
    def text(self) -> str:
        return "".join(glyph.text for glyph in self.glyphs)


class MonoFontReader:
    def __init__(self, dictionary: Floats, italic: bool = False) -> None:
        """`dictionary` has a descriptor for each of CHARACTERS, or NaN."""
        self.dictionary, self.italic = dictionary, italic

    @classmethod
    def for_face(cls, catalogue: Catalogue, face: str) -> MonoFontReader:
        index = catalogue.index(face)
        return cls(catalogue.dictionary(index), catalogue.entries[index].italic)

    def match(self, descriptors: Floats) -> Floats:
        """Log likelihoods, glyphs x CHARACTERS."""
        return log_likelihood(np.nan_to_num(squared_distances(descriptors, self.dictionary), nan=np.inf))

    def read(self, grey: Pixels) -> list[MonoWord]:
        """Read an upright image with no help from the line network. Boxes refer to the image."""
        page = survey(grey)
        words = []
        for index in (index for region in arrange(page.pieces, page.marks) for line in region.lines for index in line):
            window = fine_window(page.pieces[index])
            printed = strip.full_contrast(window.cut(page.ink, page.frame))
            ink = unslanted(printed) if self.italic else printed
            cutter = GlyphCutter(ink)
            for left, right in split_words(ink, strip.ASCENDER * FINE):
                cuts, matches = self._best_cuts(cutter, possible_cuts(ink, left, right))
                boxes = page.frame.image_boxes(window.level_boxes(ink_boxes(printed, cuts[:-1], cuts[1:])))
                glyphs = [_glyph(p, box) for p, box in zip(softmax(matches), boxes.tolist(), strict=True)]
                words.append(MonoWord(glyphs, float(word_likelihood(matches.max(1).mean()))))
        return words

    def _best_cuts(self, cutter: GlyphCutter, cuts: Floats) -> tuple[Floats, Floats]:
        """The cuts whose glyphs fit the dictionary best, which settles m against rn, and those glyphs' matches."""
        first, last = np.triu_indices(len(cuts), 1)
        narrow = (last - first == 1) | (cuts[last] - cuts[first] < 2 * strip.ASCENDER * FINE)
        first, last = first[narrow], last[narrow]
        matches = self.match(describe(cutter.cut(cuts[first], cuts[last]))) + _LOG_PRIORS
        gains = matches.max(1) * (cuts[last] - cuts[first] + 6)  # by width, so that no number of glyphs is favoured
        best: list[tuple[float, list[int]]] = [(0, [])] + [(-np.inf, [])] * (len(cuts) - 1)
        for index, (start, stop) in enumerate(zip(first, last, strict=True)):
            best[stop] = max(best[stop], (best[start][0] + gains[index], [*best[start][1], index]))
        path: Indices = np.array(best[-1][1])
        return cuts[np.r_[0, last[path]]], matches[path]


def _glyph(p: Floats, box: list[int]) -> Glyph:
    best, *others = (Alternative(CHARACTERS[index], round(float(p[index]), 4)) for index in np.argsort(-p)[:4])
    return Glyph(best.text, best.p, Box.between(*box), others)
