"""The image that a user asks about: its lines, and their letters if those can be told."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable, Iterator
from functools import cached_property

import cv2
import numpy as np

from docanalysis.arrays import Floats, Pixels
from docanalysis.fonts.search.cutting import Marks
from docanalysis.layout import survey
from docanalysis.layout.binarize import resized
from docanalysis.layout.characters import ink_runs
from docanalysis.layout.components import components, letter_size
from docanalysis.layout.lines import Piece, Window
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


def _lines_of_page(grey: Pixels) -> list[Pixels]:
    """The starts of some long lines in the usual size, cut straight."""
    page = survey(grey)
    usual = np.median([piece.ascender for piece in page.pieces] or 0)
    alike = [piece for piece in page.pieces if abs(piece.ascender / usual - 1) < 0.1]
    lines = []
    for piece in sorted(alike, key=lambda piece: piece.x[0] - piece.x[-1])[len(alike) // 4 :][:MOST_LINES]:
        start = piece.between(piece.x[0], min(piece.x[-1], piece.x[0] + 12 * piece.ascender))
        height = piece.ascender / page.frame.scale
        lines.append(
            _ink(255 - Window(start, height, 1.15 * height, round(1.55 * height), 3).cut(page.ink, page.frame))
        )
    return lines


def _lines(grey: Pixels, one_word: bool) -> list[Pixels]:
    ink = _ink(grey)
    boxes = components((ink > 110).view(np.uint8))[0]
    size, letters = letter_size(boxes)
    if not one_word and len(letters) > 100 and np.ptp(boxes[letters, 3]) > 9 * size and (lines := _lines_of_page(grey)):
        return lines
    if abs(skew := find_skew(boxes[letters], size) if len(letters) > 14 else 0) > 0.7:
        ink = Pyramid(ink).level(Frame(ink.shape[1], len(ink), 0, skew))
    runs = ink_runs(ink.T).tolist()
    if runs and one_word:  # however it is striped
        runs = [[runs[0][0], runs[-1][1]]]
    tallest = max((bottom - top for top, bottom in runs), default=1)
    bands: list[list[int]] = []
    for top, bottom in runs:  # dots, accents and stencil gaps make runs of their own
        near = bands and top - bands[-1][1] < 0.35 * tallest
        if near and min(bottom - top, bands[-1][1] - bands[-1][0]) < 0.6 * tallest:
            bands[-1][1] = bottom
        else:
            bands.append([top, bottom])
    return [ink[max(top - 3, 0) : bottom + 3] for top, bottom in bands if bottom - top > 0.3 * tallest][:MOST_LINES]


class Query:
    def __init__(self, grey: Pixels, text: str | None = None) -> None:
        self.given = unicodedata.normalize("NFKC", text or "").split()
        self.lines = [resized(line, min(TALLEST / len(line), 1)) for line in _lines(grey, len(self.given) == 1)]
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

    @property
    def legible(self) -> bool:
        return all(sight.doubt < 0.1 for sight in self.sights)

    def _read(self) -> list[str]:
        """Each line's characters, with "?" for those in doubt."""
        alphabet = shipped_network().alphabet
        return [
            "".join(alphabet[sight.best[at]] if sight.sureness[at : at + 2].max() > 0.6 else "?" for at in sight.spikes)
            for sight in self.sights
        ]

    def text(self) -> str:
        return " ".join(self.given or self._read())

    def word(self) -> str:
        """The text if it is a single word, and else nothing."""
        if len(self.lines) != 1:
            return ""
        if self.given:
            return self.given[0] if len(self.given) == 1 else ""
        return "" if (self.sights[0].best == 1).any() else self.text()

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
