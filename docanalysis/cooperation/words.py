"""Turns the loop's outcome into the words of a document."""

from __future__ import annotations

import itertools
import math
from typing import Literal

import numpy as np

from docanalysis.arrays import Boxes, Floats, group_boxes, members, sigmoid, softmax
from docanalysis.cooperation.display import display_face
from docanalysis.cooperation.loop import Outcome
from docanalysis.cooperation.naming import exact_matches
from docanalysis.cooperation.sheet import Glyphs, Sheet
from docanalysis.cooperation.sizes import em_sizes
from docanalysis.document import Alternative, Box, Font, FontChoice, Glyph, Position, Span, Trial, Word
from docanalysis.fonts.catalogue import STYLES, Catalogue
from docanalysis.layout.characters import ink_boxes
from docanalysis.layout.orient import Frame
from docanalysis.ocr.reading import Token
from docanalysis.ocr.strip import FLAG, FLAG_LOGITS

RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
POSITIONS: tuple[Position, ...] = ("baseline", "superscript", "subscript")
MAX_ALTERNATIVES = 5
TEMPERATURE = 1.25  # of the readings' scores
STRAY = 0.5  # how much the network's probability for all other readings counts; it was trained on harder lines


class WordMaker:
    def __init__(self, sheet: Sheet, outcome: Outcome, catalogue: Catalogue, frame: Frame, dpi: float | None) -> None:
        self.sheet, self.outcome, self.catalogue, self.frame = sheet, outcome, catalogue, frame
        self.exact = exact_matches(sheet, outcome.p.argmax(1), outcome.faces, catalogue)
        self.ems = em_sizes(sheet, outcome, catalogue, self.exact) / frame.scale
        self.points = 72 / dpi if dpi else None  # per image pixel
        self.font_of = outcome.p.argmax(1)
        self.glyphs = sheet.cut(np.arange(len(sheet)), [token.readings[0] for token in sheet.tokens])
        self.flags = sheet.traits[self.glyphs.column, FLAG_LOGITS]
        self.entries = [catalogue.entries[face] for face in outcome.faces]
        for font in np.flatnonzero(~self.exact):
            if found := display_face(sheet, self.font_of == font, self.entries[font]):
                self.entries[font], self.exact[font] = found, True
        self._fonts: dict[tuple[object, ...], Font] = {}

    def _font(
        self, font: int, em: float, smallcaps: bool, bold: bool | None = None, italic: bool | None = None
    ) -> Font:
        # A cached method would tie a cycle, and keep the page's strips until the collector runs.
        if (key := (font, em, smallcaps, bold, italic)) not in self._fonts:
            self._fonts[key] = self._make_font(*key)
        return self._fonts[key]

    def _make_font(self, font: int, em: float, smallcaps: bool, bold: bool | None, italic: bool | None) -> Font:
        entry = self.entries[font]
        exact = self.exact[font]
        if bold is not None and (bold, italic) != (entry.bold, entry.italic):
            entry, exact = self.catalogue.sibling(entry, bold, bool(italic)), False
        size = None if self.points is None else round(em * self.points * 2) / 2
        height = round(entry.x_height * (em if size is None or self.points is None else size / self.points))
        match: Literal["exact", "similar"] = "exact" if exact else "similar"
        return Font(
            entry.face,
            entry.family,
            match,
            size,
            height,
            entry.bold,
            entry.italic,
            smallcaps or entry.smallcaps,
            entry.serif,
            entry.mono,
        )

    def font(self, word: int, font: int) -> Font:
        return self._font(font, self.ems[word], bool(self.sheet.smallcaps[word]))

    def words(self, detailed: bool, explained: bool, foreign: bool = False) -> list[Word]:
        level = self._level_boxes(self.glyphs)
        glyph_boxes = self.frame.image_boxes(level)
        boxes = group_boxes(glyph_boxes, self.glyphs.owner).tolist()
        marks = (self.outcome.appearance.flags[:, [FLAG["underlined"], FLAG["struck"], FLAG["spaced"]]] > 0).tolist()
        legible = 1 - sigmoid(self.outcome.appearance.flags[:, FLAG["foreign"]] - 2)
        legible *= 0.3 if foreign else 1
        words = []
        for index, (token, font, font_p) in enumerate(
            zip(self.sheet.tokens, self.font_of.tolist(), self._style_p().tolist(), strict=True)
        ):
            readings = _readings(
                token,
                self.outcome.readings.scores.get(index),
                float(legible[index]) if token.readings[0].cuts is None else 1,
            )
            word = Word(*readings[0][:2], Box.between(*boxes[index]), self.font(index, font), font_p, *marks[index])
            if detailed:
                own = glyph_boxes[self.glyphs.starts[index] : self.glyphs.starts[index + 1]]
                word.glyphs = _glyphs(readings, own)
                word.alternatives = readings[1 : MAX_ALTERNATIVES + 1]
                word.fonts = self._ranked_fonts(index)
            words.append(word)
        self._add_spans(words)
        if explained:
            self._add_trials(words)
        return words

    def _level_boxes(self, glyphs: Glyphs) -> Boxes:
        boxes = ink_boxes(self.sheet.printed, glyphs.left, glyphs.right)
        for sight, offset, own in zip(
            self.sheet.sights, self.sheet.offsets, members(self.sheet.sight_of[glyphs.owner]), strict=False
        ):
            boxes[own] = sight.window.level_boxes(boxes[own] - (offset, 0, offset, 0))
        return boxes

    def _style_p(self) -> Floats:
        """The probability that all five style flags of each word's font are right."""
        styles = self.catalogue.styles[self.outcome.faces]
        same = (styles[:, None] == styles).all(2)[self.font_of]
        words = self.outcome.appearance
        agreeing = sigmoid(words.styles * (2 * styles[self.font_of] - 1) + 3).prod(1)
        small = sigmoid(np.abs(words.flags[:, FLAG["smallcaps"]]) + 1)
        return (self.outcome.p * same).sum(1) * agreeing * small

    def _ranked_fonts(self, word: int) -> list[FontChoice]:
        p = self.outcome.p[word].tolist()
        ranked = sorted((font for font, value in enumerate(p) if value >= 0.001), key=lambda font: -p[font])
        return [FontChoice(self.font(word, font), round(p[font], 4)) for font in ranked[:3]]

    def _add_spans(self, words: list[Word]) -> None:
        """Keep what differs inside a word: note marks and indices, and letters in another weight or slope."""
        glyphs, flags = self.glyphs, self.flags
        position = (flags[:, FLAG["superscript"]] > 0) + 2 * (
            (flags[:, FLAG["subscript"]] > 0) & (flags[:, FLAG["superscript"]] <= 0)
        )
        usual = (
            self.catalogue.styles[self.outcome.faces[self.font_of[glyphs.owner]]][
                :, [STYLES.index("bold"), STYLES.index("italic")]
            ]
            > 0
        )
        logits = flags[:, [FLAG["bold"], FLAG["italic"]]]
        seen = self.sheet.appearance.flags[glyphs.owner][:, [FLAG["bold"], FLAG["italic"]]]
        side = np.where(usual, -1, 1)
        differs = (logits * side > 0) & ((logits - seen) * side > 1) & (position == 0)[:, None]
        # Punctuation is too slight to tell, and so is one faint letter.
        differs &= (glyphs.total((differs & glyphs.alphanumeric[:, None]) * (1 + (logits * side > 2))) > 1)[
            glyphs.owner
        ]
        kinds = position + differs @ (4, 8)
        for index in np.unique(glyphs.owner[kinds > 0]).tolist():
            word, start = words[index], 0
            for kind, run in itertools.groupby(kinds[glyphs.starts[index] : glyphs.starts[index + 1]].tolist()):
                end = start + len(list(run))
                if kind:
                    style = word.font.bold ^ bool(kind & 4), word.font.italic ^ bool(kind & 8)
                    font = self._font(self.font_of[index], self.ems[index], word.font.smallcaps, *style)
                    word.spans.append(Span(start, end, font, POSITIONS[kind & 3]))
                    _respell_digits(word, start, end, (None, RAISED, LOWERED)[kind & 3])
                start = end

    def _add_trials(self, words: list[Word]) -> None:
        for number, round_ in enumerate(self.outcome.rounds, 1):
            for word, font, p, likelihood in zip(*(part.tolist() for part in round_), strict=True):
                face = self.entries[font].face
                verdict: Literal["confirmed", "rejected"] = "confirmed" if font == self.font_of[word] else "rejected"
                words[word].trials.append(Trial(number, face, round(p, 4), round(likelihood, 4), verdict))


def _respell_digits(word: Word, start: int, end: int, table: dict[int, int] | None) -> None:
    """Raised and lowered digits become their own characters, so that plain text keeps them apart."""

    def respelled(text: str) -> str:
        return (
            text[:start] + text[start:end].translate(table) + text[end:]
            if table and len(text) == len(word.text)
            else text
        )

    word.alternatives = [other._replace(text=respelled(other.text)) for other in word.alternatives]
    word.text = respelled(word.text)
    for glyph, character in zip(word.glyphs, word.text, strict=False):
        glyph.text = character


def _readings(token: Token, scores: Floats | None, legible: float) -> list[Alternative]:
    """The chosen reading, then the others by their probability."""
    resplit = [Alternative(text, round(p, 4), words) for text, p, words in token.resplit]
    if scores is None:
        log_p = token.readings[0].log_p * (STRAY if token.readings[0].cuts is None else 1)  # Tesseract's stays
        return [Alternative(token.text, round(math.exp(log_p) * token.boundary_p * legible, 4)), *resplit]
    covered = min(sum(math.exp(reading.log_p) for reading in token.readings), 1)
    p = softmax(scores / TEMPERATURE) * covered * token.boundary_p * legible
    found = [
        Alternative(reading.text, round(value, 4)) for reading, value in zip(token.readings, p.tolist(), strict=True)
    ]
    return [found[0], *sorted(found[1:] + resplit, key=lambda other: -other.p)]


def _glyphs(readings: list[Alternative], boxes: Boxes) -> list[Glyph]:
    """A glyph's alternatives are what the word's readings of the same length have in its place."""
    text, p, _ = readings[0]
    glyphs = [Glyph(character, p, Box.between(*box)) for character, box in zip(text, boxes.tolist(), strict=True)]
    rivals = [reading for reading in readings[1:] if len(reading.text) == len(text) and reading.words == 1]
    for place, glyph in enumerate(glyphs if rivals else ()):
        shares = {glyph.text: p}
        for other, other_p, _ in rivals:
            shares[other[place]] = shares.get(other[place], 0) + other_p
        glyph.p = round(min(shares.pop(glyph.text), 1), 4)
        glyph.alternatives = [
            Alternative(c, round(min(share, 1), 4)) for c, share in sorted(shares.items(), key=lambda item: -item[1])
        ]
    return glyphs
