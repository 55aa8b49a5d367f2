"""The image that a user asks about: its lines, and their letters if those can be told."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable, Iterator
from functools import cached_property

import cv2
import numpy as np

from docanalysis.arrays import Floats, Pixels
from docanalysis.fonts.search.cutting import Marks
from docanalysis.layout.binarize import resized
from docanalysis.layout.characters import ink_runs
from docanalysis.layout.components import components, letter_size
from docanalysis.layout.lines import Piece
from docanalysis.layout.orient import Frame, Pyramid, find_skew
from docanalysis.ocr import ctc
from docanalysis.ocr.network import shipped_network
from docanalysis.ocr.sight import COLUMN, Sight, look_closely

MOST_LINES = 4
TALLEST = 200  # pixels of a line; more only costs time


def _ink(grey: Pixels) -> Pixels:
    """From 0 to 255 whatever the colours. A crop is small, so its paper is taken to be even, and is its border."""
    paper = float(np.median(np.concatenate([grey[0], grey[-1], grey[:, 0], grey[:, -1]])))
    counts = cv2.calcHist([grey], [0], None, [256], [0, 256]).cumsum()
    darkest, middle, lightest = np.searchsorted(counts, counts[-1] * np.array([0.003, 0.5, 0.997]))
    paper = paper if min(paper - darkest, lightest - paper) < 0.3 * (lightest - darkest) else middle
    stroke = darkest if paper - darkest > lightest - paper else lightest
    if abs(stroke - paper) < 30:
        return np.zeros_like(grey)
    share = (np.arange(256) - paper) / (stroke - paper)
    grain = min(abs((lightest if stroke == darkest else darkest) - paper) / abs(stroke - paper), 0.2)
    return cv2.LUT(grey, ((share - grain) / (1 - 2 * grain) * 255).clip(0, 255).astype(np.uint8))


def _levelled(ink: Pixels) -> Pixels:
    boxes = components((ink > 110).view(np.uint8))[0]
    size, letters = letter_size(boxes)
    skew = find_skew(boxes[letters], size) if len(letters) > 14 else 0
    return Pyramid(ink).level(Frame(ink.shape[1], len(ink), 0, skew)) if abs(skew) > 0.7 else ink


class Query:
    def __init__(self, grey: Pixels, text: str | None = None) -> None:
        self.given = unicodedata.normalize("NFKC", text or "").split()
        ink = _levelled(_ink(grey))
        bands = ink_runs(ink.T).tolist()
        if bands and len(self.given) == 1:  # one word is one line, however it is striped
            bands = [[bands[0][0], bands[-1][1]]]
        tallest = max((bottom - top for top, bottom in bands), default=1)
        lines: list[list[int]] = []
        for top, bottom in bands:  # dots, accents and stencil gaps make bands of their own
            if (
                lines
                and top - lines[-1][1] < 0.35 * tallest
                and min(bottom - top, lines[-1][1] - lines[-1][0]) < 0.6 * tallest
            ):
                lines[-1][1] = bottom
            else:
                lines.append([top, bottom])
        kept = [(top, bottom) for top, bottom in lines if bottom - top > 0.3 * tallest]
        self.lines = [
            resized(ink[max(top - 3, 0) : bottom + 3], min(TALLEST / (bottom - top), 1))
            for top, bottom in kept[:MOST_LINES]
        ]
        self.marks = [Marks(line) for line in self.lines]

    @cached_property
    def sights(self) -> list[Sight]:
        found = []
        for line, marks in zip(self.lines, self.marks, strict=True):
            rows = np.flatnonzero((profile := line.sum(1)) > 0.4 * profile.max())
            foot, ends = (
                rows[-1] + 1,
                np.array([marks.extents.min(initial=line.shape[1] - 1), marks.extents.max(initial=1)]),
            )
            piece = Piece(np.sort(ends), np.full(2, float(foot)), max(foot - 3, 1.2 * (foot - rows[0])))
            found += look_closely(shipped_network(), Pyramid(line), Frame(line.shape[1], len(line)), [piece])
        return found

    def _read(self) -> list[str]:
        """Each line's characters, with "?" for those in doubt."""
        alphabet = shipped_network().alphabet
        return [
            "".join(alphabet[sight.best[at]] if sight.sureness[at : at + 2].max() > 0.6 else "?" for at in sight.spikes)
            for sight in self.sights
        ]

    def text(self) -> str:
        return " ".join(self.given or self._read())

    def cuttings(self) -> Iterator[list[tuple[str, Pixels, bool]]]:
        """Ways to cut the image into (character, image, whether it stood free), the likeliest first.

        Several lines are read by the network, whatever text was given.
        """
        texts = ["".join(self.given)] if self.given and len(self.lines) == 1 else self._read()
        rows = [row for row, own in enumerate(texts) if own and len(self.marks[row])]
        ways: list[Callable[[int], list[tuple[Pixels, bool]]]] = [
            lambda row: self.marks[row].letters(texts[row]),
            lambda row: self.marks[row].letters_at(self._centres(row, texts[row])),
            lambda row: Marks(self.lines[row], 0.2).letters(texts[row]),  # for hairlines
            lambda row: self.marks[row].letters_at(self.marks[row].even_centres(texts[row])),
        ]
        for way in ways:
            yield [(character, *glyph) for row in rows for character, glyph in zip(texts[row], way(row), strict=False)]

    def _centres(self, row: int, text: str) -> Floats:
        """Where the network sees a text's characters in a line."""
        sight, classes = self.sights[row], shipped_network().classes
        columns = sight.columns.characters.copy()
        columns[:, 0] += columns[:, 1]  # the text has no spaces
        fit = ctc.align(columns, [classes.get(character) or classes["?"] for character in text])
        places = sight.spikes if len(sight.spikes) == len(text) else fit[1] if fit else np.zeros(1)
        return sight.window.level_x((places + 0.5) * COLUMN)
