"""A page's words and glyphs as arrays. Its strips are laid end to end; x is in fine pixels along them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from docanalysis.arrays import Floats, Indices, Mask, Pixels, ranges
from docanalysis.fonts.characters import INDEX
from docanalysis.fonts.descriptors import GlyphCutter, Patches, describe, unslanted
from docanalysis.fonts.omnichar import Appearance
from docanalysis.ocr import strip
from docanalysis.ocr.reading import Reading, Token
from docanalysis.ocr.sight import COLUMN, FINE, Sight

FIGURE_BIAS = 2.0  # log odds against italic
REACH = 22  # strip pixels from a character's centre to its edge, at most


@dataclass(frozen=True)
class Glyphs:
    """The glyphs of some readings, in order."""

    text: str
    owner: Indices  # number of the reading
    starts: Indices  # of each reading, and the end
    left: Floats
    right: Floats
    column: Indices  # at which the network saw it

    def total(self, values: Floats) -> Floats:
        """Sums over each reading's glyphs."""
        if values.ndim == 1 or values.shape[1] < 30:
            return np.add.reduceat(values, self.starts[:-1])
        # reduceat is slow on wide rows.
        counts, sums = np.diff(self.starts), values[self.starts[:-1]]
        for place in range(1, counts.max()):
            longer = np.flatnonzero(counts > place)
            sums[longer] += values[self.starts[longer] + place]
        return sums

    def ink(self, rows: Pixels) -> Floats:
        """The sum of some rows of the strips over each glyph; at least 1."""
        sums = np.r_[0, cv2.reduce(rows, 0, cv2.REDUCE_SUM, dtype=cv2.CV_32S)[0].cumsum()]
        left, right = np.round([self.left, self.right]).astype(int).clip(0, len(sums) - 1)
        return (sums[right] - sums[left]).clip(min=1)

    @cached_property
    def alphanumeric(self) -> Mask:
        return np.array([character.isalnum() for character in self.text])


@dataclass(frozen=True)
class Described:
    characters: Indices  # numbers in the dictionaries; -1 for glyphs that they can't judge
    descriptors: Floats
    patches: Patches
    telling: Mask  # letters and digits that they can judge; punctuation says little about a font


class Sheet:
    def __init__(self, sights: Sequence[Sight], tokens: Sequence[list[Token]], lines: Indices, blocks: Indices) -> None:
        """Sights are in reading order; `lines` and `blocks` number the line and block of each."""
        self.sights = sights
        self.tokens = [token for own in tokens for token in own]
        self.sight_of = np.repeat(np.arange(len(sights)), [len(own) for own in tokens])
        self.line_of, self.block_of = lines[self.sight_of], blocks[self.sight_of]
        self.offsets = np.cumsum([0, *(sight.fine.shape[1] for sight in sights)])
        self.printed = np.hstack([strip.full_contrast(sight.fine) for sight in sights])
        self.traits = np.vstack([sight.columns.traits for sight in sights])
        self.steps = np.array([sight.window.step for sight in sights])[self.sight_of]  # level pixels per fine pixel
        self.bounds = np.array([(token.left, token.right) for token in self.tokens]) + self.offsets[self.sight_of, None]
        self._cut_logits = self.traits[:, strip.CUT_LOGITS].ravel()

    def __len__(self) -> int:
        return len(self.tokens)

    def cut(self, words: Indices, readings: Sequence[Reading]) -> Glyphs:
        """Cut words into the glyphs of a reading for each, where the network saw boundaries between them."""
        counts = np.array([len(reading.text) for reading in readings])
        starts, owner = np.r_[0, counts.cumsum()], np.repeat(np.arange(len(readings)), counts)
        offsets = self.offsets[self.sight_of[words]]
        centres = np.concatenate([reading.centres for reading in readings]) + offsets[owner]
        before, after = np.roll(centres, 1), np.roll(centres, -1)
        before[starts[:-1]], after[starts[1:] - 1] = (self.bounds[words] + (-COLUMN / 2, COLUMN / 2)).T
        left, right = self._boundary(centres, before, -1), self._boundary(centres, after, 1)
        for index, reading in enumerate(readings):
            if reading.cuts is not None:
                own = slice(starts[index], starts[index + 1])
                left[own], right[own] = reading.cuts[:-1] + offsets[index], reading.cuts[1:] + offsets[index]
        column = (centres / COLUMN).astype(int).clip(0, len(self.traits) - 1)
        return Glyphs("".join([reading.text for reading in readings]), owner, starts, left, right, column)

    def _boundary(self, centres: Floats, limits: Floats, direction: int) -> Floats:
        steps = np.arange(1, REACH + 1)
        pixels = ((centres / FINE - direction / 2).astype(int)[:, None] + direction * steps).clip(
            0, len(self._cut_logits) - 1
        )
        allowed = steps <= np.maximum(np.abs(limits - centres) / FINE - 1, 1)[:, None]
        best = np.where(allowed, self._cut_logits[pixels] - 0.03 * steps, -np.inf).argmax(1)
        return (pixels[np.arange(len(pixels)), best] + 0.5) * FINE

    @cached_property
    def glyphs(self) -> Glyphs:
        """Of each word's best reading as the loop finds it."""
        return self.cut(np.arange(len(self)), [token.readings[0] for token in self.tokens])

    @cached_property
    def appearance(self) -> Appearance:
        glyphs = self.glyphs
        traits = self.traits[glyphs.column]
        shifted = (traits[:, [strip.FLAG["superscript"], strip.FLAG["subscript"]]] > 0).any(1)
        weights = np.where(glyphs.alphanumeric, np.where(shifted, 0.05, 1), 0.02).astype(np.float32)
        letters = glyphs.total(weights)
        means = glyphs.total(traits * weights[:, None]) / letters[:, None]
        # Figures show little of their style, so the network tends to give them that of the words around them.
        figures = [not any(map(str.isalpha, token.text)) for token in self.tokens]
        means[figures, strip.FLAG["italic"]] -= FIGURE_BIAS
        em = strip.ASCENDER * FINE * np.exp(means[:, strip.LOG_EM]) * self.steps
        return Appearance(means[:, strip.FLAG_LOGITS], means[:, strip.LOOK], em, letters, self.line_of, self.block_of)

    @cached_property
    def smallcaps(self) -> Mask:
        lower = np.array([any(map(str.islower, token.text)) for token in self.tokens])
        return lower & (self.appearance.flags[:, strip.FLAG["smallcaps"]] > 0)

    @cached_property
    def _cutter(self) -> GlyphCutter:
        ink = self.printed.copy()
        for left, right in self.bounds[self.appearance.flags[:, strip.FLAG["italic"]] > 0].astype(int):
            start = max(left - 8, 0)
            ink[:, left:right] = unslanted(self.printed[:, start : right + 8])[:, left - start : right - start]
        return GlyphCutter(ink)

    def describe(self, glyphs: Glyphs, words: Indices) -> Described:
        """`words` has the word of each reading."""
        characters = np.array([INDEX.get(character, -1) for character in glyphs.text])
        flags = self.traits[glyphs.column, strip.FLAG_LOGITS]
        marked = (
            flags[:, [strip.FLAG[name] for name in ("superscript", "subscript", "underlined", "struck")]] > 0
        ).any(1)
        characters[marked | self.smallcaps[words[glyphs.owner]]] = -1
        patches = self._cutter.cut(glyphs.left, glyphs.right)
        return Described(characters, describe(patches), patches, (characters >= 0) & glyphs.alphanumeric)

    @cached_property
    def described(self) -> Described:
        return self.describe(self.glyphs, np.arange(len(self)))

    def spelled(self, words: Mask) -> tuple[Indices, Floats, Floats]:
        """Some of the words that hold only plain letters: their numbers, lengths, and counts of each of CHARACTERS."""
        described, glyphs = self.described, self.glyphs
        counts = np.diff(glyphs.starts)
        plain = (glyphs.total(~described.telling * 1) == 0) & (self.appearance.flags[:, strip.FLAG["spaced"]] < -1)
        own = np.flatnonzero(words & plain & (counts > 1))[:150]
        held, word = ranges(glyphs.starts[own], counts[own])
        spelling = np.zeros((len(own), len(INDEX)), np.float32)
        np.add.at(spelling, (word, described.characters[held]), 1)
        return own, glyphs.right[glyphs.starts[own + 1] - 1] - glyphs.left[glyphs.starts[own]], spelling
