"""Chooses the text, faces and typography of a line, as they are found in books."""

from __future__ import annotations

import random
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from string import ascii_uppercase

import numpy as np

from docanalysis.fonts.faces import EM, Face
from docanalysis.ocr.strip import FLAG, FLAGS
from training.alphabet import CLASS
from training.setter import SetLine, Setter, Span
from training.shaping import Shaper, Style, raster_of
from training.supply import SHARE, supplied_faces
from training.texts import Texts, draw_word, number

RAISED_ENDINGS = ["e", "e", "er", "me", "lle", "th", "nd", "o", "r", "re"]
AFFILIATIONS = "aaabbccdef"
FOREIGN = {
    "fonts/truetype/dejavu/DejaVuSans.ttf": ["ru", "he", "ar"],
    "fonts/opentype/freefont/FreeSerif.otf": ["ru", "uk", "he", "ar", "hi", "bn", "ta"],
    "fonts/truetype/wqy/wqy-microhei.ttc": ["zh", "ja", "ko"],
}


def _numeral() -> str:
    return str(random.randrange(random.choice([10, 30, 200, 2000])))


class Compositor:
    def __init__(self, corpus: Path | None) -> None:
        supplied = supplied_faces()
        self.texts = Texts(corpus)
        self.shapers = [Shaper(item.face, index) for index, item in enumerate(supplied)]
        self.weights = np.cumsum(
            [item.frequency * (0.3 if item.face.bold else 1) * (0.4 if item.face.italic else 1) for item in supplied]
        ).tolist()
        self.families: dict[str, list[Shaper]] = defaultdict(list)
        for shaper in self.shapers:
            self.families[shaper.face.family].append(shaper)
        self.complete = [shaper for shaper in self.shapers if len(shaper.characters) > len(CLASS) - 25]
        self.foreign = [(Shaper(Face(SHARE / path), -1), code) for path, codes in FOREIGN.items() for code in codes]
        self.cyrillic = [shaper for shaper in self.shapers if shaper.face.has("ж")]
        for _, code in self.foreign:
            draw_word(code)

    def any_face(self) -> Shaper:
        return random.choices(self.shapers, cum_weights=self.weights)[0]

    def variant(self, base: Style) -> Style:
        """Another style that a printer might put in a line with `base`."""
        face, roll = base.shaper.face, random.random()
        if roll < 0.68:
            bold, italic = face.bold ^ (roll < 0.33), face.italic ^ (roll > 0.29)
            kin = self.families[face.family]
            if bold and not face.bold and random.random() < 0.35:  # old printers took their bold from another family
                kin = [self.any_face() for _ in range(20)]
            fitting = [other for other in kin if (other.face.bold, other.face.italic) == (bold, italic)]
            if fitting:
                return self._borrow(base, random.choice(fitting))
            return replace(base, slanted=italic and not face.italic and not face.mono)
        if roll < 0.80:
            return replace(base, smallcaps=not base.smallcaps and not face.mono, capitals=False)
        if roll < 0.87:
            typewriters = [other for other in (self.any_face() for _ in range(6)) if other.face.mono]
            return self._borrow(base, typewriters[0] if typewriters else self.any_face())
        if roll < 0.91:
            return replace(base, tracking=0.6 if face.mono else random.uniform(0.14, 0.35))
        if roll < 0.94:
            return replace(base, capitals=True)
        return replace(base, underlined=roll < 0.985, struck=roll >= 0.985)

    @staticmethod
    def _borrow(base: Style, other: Shaper) -> Style:
        ratio = base.shaper.face.ascender / other.face.ascender
        same = other.face.family == base.shaper.face.family
        return replace(base, shaper=other, scale=1.0 if same else round(ratio * random.uniform(0.9, 1.05), 1))

    def base_style(self) -> Style:
        shaper, roll = self.any_face(), random.random()
        capitals, smallcaps = roll < 0.06, 0.06 < roll < 0.085 and not shaper.face.mono
        tracking = random.choices([0, random.uniform(-0.035, 0.06), random.uniform(0.12, 0.4)], [65, 34, 1])[0]
        if (capitals or smallcaps) and random.random() < 0.4:
            tracking = random.uniform(0.02, 0.3)
        slanted = not shaper.face.italic and random.random() < 0.012
        return Style(shaper, slanted=slanted, smallcaps=smallcaps, capitals=capitals, tracking=tracking,
                     underlined=random.random() < (0.04 if shaper.face.mono else 0.006))  # fmt: skip

    def set_line(self, base: Style, width: int, margin: float) -> SetLine:
        """Fill `width` canvas pixels, leaving `margin` blank at the left."""
        setter = Setter(width, margin, base)
        style, changes = base, random.choice([0, 0, 0.15, 0.35])
        other = self.variant(base)
        labelled = random.random() < 0.18
        alone = width < 6 * EM and random.random() < 0.25  # a page number, an initial, a table's cell
        if labelled and not alone:
            self._put_label(setter, base, other)
        lone = [number(), _numeral(), _numeral(), random.choice([*ascii_uppercase, "}", "}", "{", "};", "*", "»"])]
        for word in [random.choice(lone)] if alone else self._words(base):
            if random.random() < (changes if style is base else 0.5):
                other = other if random.random() < 0.7 else self.variant(base)
                style = other if style is base else base
            for text, part_style in self._parts(word, style, base):
                if not setter.put(text, part_style):
                    return setter.line
            setter.space(style)
            if random.random() < 0.004:
                break
        return setter.line

    def _put_label(self, setter: Setter, base: Style, other: Style) -> None:
        """What begins an entry, often in a style of its own: a note's mark, a bullet, a number or a headword."""
        roll = random.random()
        if roll < 0.3:
            mark = Style(base.shaper, random.choice([0.55, 0.6, 0.65, 0.7]), rise=random.uniform(0.28, 0.45))
            digits = str(random.randint(1, random.choice([2, 9, 9, 60])))
            setter.put(digits if random.random() < 0.7 else random.choice(AFFILIATIONS), self._mark_style(mark))
            if random.random() < 0.5:
                return
        elif roll < 0.38 and "•" in base.shaper.characters:
            setter.put("•", Style(base.shaper, random.choice([0.8, 1, 1.2, 1.4])))
        else:
            label = random.choice([_numeral(), _numeral() + ".", draw_word("fr").upper() + random.choice(["", ","])])
            for text, style in self._parts(label, random.choice([base, other, other]), base):
                setter.put(text, style)
        setter.space(base)
        setter.x += random.uniform(0, 0.5 if roll < 0.3 or roll > 0.38 else 1.2) * EM

    def _mark_style(self, style: Style) -> Style:
        """Letters that serve as marks are often italic."""
        kin = self.families[style.shaper.face.family]
        italics = [other for other in kin if other.face.italic and other.characters >= style.shaper.characters]
        return replace(style, shaper=random.choice(italics)) if italics and random.random() < 0.25 else style

    def _words(self, base: Style) -> Iterator[str]:
        spaced_marks = random.random() < 0.15  # French and old English printing
        for word in self.texts.words():
            if not base.shaper.characters.issuperset(filter(str.isalpha, word)) and random.random() < 0.8:
                continue
            yield from re.sub(r"(?<=\w)(?=[;:!?»]\W?$)|(?<=^«)", " ", word).split() if spaced_marks else [word]

    def _parts(self, word: str, style: Style, base: Style) -> Iterator[tuple[str, Style]]:
        """A word cut where its style changes: missing glyphs, roman punctuation, note marks, indices."""
        if style.capitals and all(character in CLASS for character in word.upper()):
            word = word.upper()
        if style.smallcaps and not any(map(str.islower, word)):
            style = replace(style, smallcaps=False)
        elif style.smallcaps and random.random() < 0.6:
            word = word[0].upper() + word[1:] if word[0].upper() in CLASS else word
        if not style.shaper.characters.issuperset(word):
            able = [other for other in self.complete if other.characters.issuperset(word)]
            if not able:
                return
            alike = [other for other in able if Style(other).flags()[:2] == style.flags()[:2]]
            style = self._borrow(replace(style, slanted=False), random.choice(alike or able))
        small = replace(base, scale=random.choice([0.6, 0.65, 0.7]), smallcaps=False, tracking=0, underlined=False)
        raised, roll = replace(small, rise=random.uniform(0.28, 0.42)), random.random()
        mark = str(random.randint(1, random.choice([9, 99, 150])))
        if random.random() < 0.25:
            mark = random.choice("****††‡§") + random.choice(["", "", "", "*", "†"])
            raised = raised if mark[0] != "*" or random.random() < 0.5 else base
        if not base.shaper.characters.issuperset(mark):
            mark = "1"
        if roll < 0.018:
            yield random.choice(AFFILIATIONS) if roll < 0.004 else mark, raised
        if 0.5 < roll < (0.512 if style is base else 0.56) and len(word) > 2:
            cut = word.find("(", 1) if "(" in word[1:] else random.randrange(1, len(word))
            yield word[:cut], style
            if style is base:
                yield random.choice(["2", "2", "3", "4", "12", "x"]), replace(small, rise=-random.uniform(0.12, 0.22))
            if base.shaper.characters.issuperset(word):
                yield word[cut:], base
        elif roll > 0.003:
            tail = style is not base and len(word) > 1 and word[-1] in ",.;:)" and random.random() < 0.4
            yield from [(word[:-1], style), (word[-1], base)] if tail else [(word, style)]
        if roll > 0.97 or (style.smallcaps and roll > 0.93):
            several = ",".join(sorted(random.sample(random.choice(["1234", "abcde", "abc1"]), random.randint(1, 3))))
            several += ",*" * (random.random() < 0.2 and "*" in base.shaper.characters)
            yield random.choice([mark] * 12 + RAISED_ENDINGS + [several] * 9), self._mark_style(raised)
            if random.random() < 0.3:
                yield random.choice(".,;)"), base
        elif roll > 0.963:
            yield random.choice("0122234ijnk"), replace(small, rise=-random.uniform(0.12, 0.22))

    def set_foreign(self, width: int, margin: float) -> tuple[SetLine, Style]:
        shaper, code = random.choice([random.choice(self.foreign), (random.choice(self.cyrillic), "ru")])
        setter = Setter(width, margin, Style(shaper))
        while setter.x < width - 2 * EM:
            word = draw_word(code)
            for glyph, _, advance, offset in shaper.shape(word.upper() if random.random() < 0.1 else word, {}):
                setter.stamp(raster_of(shaper, glyph, 1, False), setter.x + offset, 0)
                setter.x += advance
            setter.x += EM * 0.3 * (code not in ("zh", "ja"))
        flags = [float("nan")] * len(FLAGS)
        flags[FLAG["foreign"]], flags[FLAG["upside_down"]] = 1, 0
        setter.line.spans = [Span(margin, setter.x, flags, float("nan"), -1)]
        setter.line.readable = False
        return setter.line, Style(shaper)
