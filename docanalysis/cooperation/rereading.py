"""Chooses among the readings that the omni-font reader left open."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from docanalysis.arrays import Floats, Indices, Mask, log_sum_exp, members
from docanalysis.cooperation.sheet import Sheet
from docanalysis.ocr.lexicon import TOKEN, Lexicon
from docanalysis.ocr.monofont import MonoFontReader
from docanalysis.ocr.reading import Token

STOP_COST = 2.0  # for a full stop before a small letter; worn commas lose their tails
_FULL_STOP = re.compile(r"[^\W\d_]{5}\.$")  # shorter words may be abbreviations
LETTER_BONUS = 0.5  # the network would rather drop a damaged letter than guess it
MONO_WEIGHT = 0.3
MISFIT_WEIGHT = 0.3
INK_WEIGHT = 3.0  # for each stem's worth of ink that a reading accounts for
X_BAND = slice(18, 36)  # rows of a fine strip from the x-line to the baseline
STEM = 18 * 3.5 * 255  # the ink of a stem in that band
WORTH_TRYING = -7.0  # log odds against the best reading


class OpenReadings:
    """The readings of a page's doubtful words, with their scores from the network and the word list."""

    def __init__(self, tokens: list[Token]) -> None:
        self._tokens = tokens
        self._doubtful = [index for index, token in enumerate(tokens) if len(token.readings) > 1]
        self._sure = [token.text for token in tokens if len(token.readings) == 1 or token.readings[0].log_p > -0.02]
        self._lexicon = Lexicon(self._sure)
        self.scores: dict[int, Floats] = {}

    def vocabulary(self) -> Counter[str]:
        return Counter(token for token in TOKEN.findall(" ".join(self._sure).casefold()) if token.isalpha())

    def settled(self) -> Mask:
        """The words whose reading is next to certain, by the pixels alone or with the word list."""
        sure = np.array([token.readings[0].log_p > -0.1 for token in self._tokens])
        for index, scores in self.scores.items():
            sure[index] = log_sum_exp(scores) < 0.1 and self._tokens[index].readings[0].log_p > -2
        return sure

    def weigh_words(self, line_of: Indices, seen: Sequence[Counter[str]]) -> None:
        """Score by the word list, and by the document's own words if they are given."""
        texts = []
        for index in self._doubtful:
            before, after = self._rest_of_word(index, line_of)
            texts += [
                before + (text[:-1] + after if after and text.endswith("-") else text)
                for text, *_ in self._tokens[index].readings
            ]
        priors = iter(self._lexicon.log_priors(texts, seen).tolist())
        for index in self._doubtful:
            readings = self._tokens[index].readings
            scores = np.array([reading.log_p + next(priors) + LETTER_BONUS * len(reading.text) for reading in readings])
            if index + 1 < len(self._tokens) and self._tokens[index + 1].text[0].islower():
                scores -= [STOP_COST * bool(_FULL_STOP.search(reading.text)) for reading in readings]
            self._rank(index, scores)

    def _rest_of_word(self, index: int, line_of: Indices) -> tuple[str, str]:
        """The other part of a word that is broken at a line end."""
        tokens = self._tokens
        starts_line = index > 0 and line_of[index - 1] != line_of[index]
        ends_line = index + 1 < len(tokens) and line_of[index + 1] != line_of[index]
        before = tokens[index - 1].text if starts_line and tokens[index].text[0].islower() else ""
        after = tokens[index + 1].text if ends_line and tokens[index + 1].text[0].islower() else ""
        return before[:-1] if before.endswith("-") else "", after

    def _rank(self, index: int, scores: Floats) -> None:
        order, token = np.argsort(-scores, kind="stable"), self._tokens[index]
        token.readings = [token.readings[place] for place in order]
        self.scores[index] = scores[order] - scores[order[0]]

    def weigh_glyphs(self, sheet: Sheet, font_of: Indices, readers: Sequence[MonoFontReader], trust: Floats) -> None:
        """Add how well each reading's glyphs fit its word's font, and cover its ink.

        `trust` is fonts x CHARACTERS, from 0 to 1.
        """
        counts = {index: min(int((scores > WORTH_TRYING).sum()), 5) for index, scores in self.scores.items()}
        counts = {index: count for index, count in counts.items() if count > 1}
        if not counts:
            return
        words = np.repeat(list(counts), list(counts.values()))
        glyphs = sheet.cut(
            words, [reading for index, count in counts.items() for reading in self._tokens[index].readings[:count]]
        )
        described = sheet.describe(glyphs, words)
        fits = np.zeros(len(glyphs.text))
        judged = np.zeros(len(glyphs.text))
        for font, own in enumerate(members(font_of[words[glyphs.owner]])):
            if len(own := own[described.characters[own] >= 0]):
                matches, characters = readers[font].match(described.descriptors[own]), described.characters[own]
                any_character = log_sum_exp(matches)
                claimed = np.maximum(matches[np.arange(len(own)), characters] - any_character, -12)
                fits[own] = claimed + MISFIT_WEIGHT * np.minimum(any_character - np.median(any_character), 0)
                judged[own] = trust[font, characters]
        totals = MONO_WEIGHT * glyphs.total(fits)
        reliable = np.minimum.reduceat(judged, glyphs.starts[:-1])
        inked = glyphs.total(glyphs.ink(sheet.printed[X_BAND]) / STEM)
        start = 0
        for index, count in counts.items():
            at, scores = slice(start, start + count), self.scores[index].copy()
            change = (totals[at] - totals[start]) * np.minimum(reliable[at], reliable[start])
            scores[:count] += change + INK_WEIGHT * (inked[at] - inked[start])
            self._rank(index, scores)
            start += count
