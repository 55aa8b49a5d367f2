"""Sets a line of text in the supplied faces, with the typography found in books, and records its truth."""

from __future__ import annotations

import random
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from string import ascii_uppercase

import cv2
import numpy as np
import uharfbuzz as hb

from docanalysis.fonts.faces import EM, Face, Raster
from docanalysis.ocr.strip import FLAG, FLAGS
from training.alphabet import CLASS
from training.sorts import Sorts
from training.supply import SHARE, supplied_faces
from training.texts import Texts, draw_word, number

CANVAS_HEIGHT = 5 * EM // 2
CANVAS_BASELINE = 13 * EM // 8
RAISED_ENDINGS = ["e", "e", "er", "me", "lle", "th", "nd", "o", "r", "re"]
FOREIGN = {
    "fonts/truetype/dejavu/DejaVuSans.ttf": ["ru", "he", "ar"],
    "fonts/opentype/freefont/FreeSerif.otf": ["ru", "uk", "he", "ar", "hi", "bn", "ta"],
    "fonts/truetype/wqy/wqy-microhei.ttc": ["zh", "ja", "ko"],
}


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
def _raster(shaper: Shaper, glyph: int, scale: float, slanted: bool) -> Raster | None:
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


@dataclass
class Span:
    """Characters in one style. x is in canvas pixels."""

    left: float
    right: float
    flags: list[float]
    em: float  # pixels; NaN where it can't be told
    face: int  # -1 where the look is not the face's own


@dataclass
class SetLine:
    canvas: np.ndarray
    text: str = ""
    extents: list[tuple[float, float]] = field(default_factory=list)  # pen positions around each character
    spans: list[Span] = field(default_factory=list)
    readable: bool = True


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
            return self._borrow(base, self.any_face())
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
            setter.put(str(random.randint(1, random.choice([2, 9, 9, 60]))), mark)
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
        if roll < 0.016:
            yield mark, raised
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
        if roll > 0.975 or (style.smallcaps and roll > 0.93):
            yield random.choice([mark] * 12 + RAISED_ENDINGS + ["a", "b", "1,2", "2,3"]), raised
            if random.random() < 0.3:
                yield random.choice(".,;)"), base
        elif roll > 0.968:
            yield random.choice("0122234ijnk"), replace(small, rise=-random.uniform(0.12, 0.22))

    def set_foreign(self, width: int, margin: float) -> tuple[SetLine, Style]:
        shaper, code = random.choice([random.choice(self.foreign), (random.choice(self.cyrillic), "ru")])
        setter = Setter(width, margin, Style(shaper))
        while setter.x < width - 2 * EM:
            word = draw_word(code)
            for glyph, _, advance, offset in shaper.shape(word.upper() if random.random() < 0.1 else word, {}):
                setter.stamp(_raster(shaper, glyph, 1, False), setter.x + offset, 0)
                setter.x += advance
            setter.x += EM * 0.3 * (code not in ("zh", "ja"))
        flags = [float("nan")] * len(FLAGS)
        flags[FLAG["foreign"]], flags[FLAG["upside_down"]] = 1, 0
        setter.line.spans = [Span(margin, setter.x, flags, float("nan"), -1)]
        setter.line.readable = False
        return setter.line, Style(shaper)


class Setter:
    """The pen that moves along one line."""

    def __init__(self, width: int, margin: float, base: Style) -> None:
        self.line = SetLine(np.zeros((CANVAS_HEIGHT, width), np.uint8))
        self.x, self.end = margin, width - random.uniform(0.1, 0.5) * EM
        self.typed = base.shaper.face.mono and random.random() < 0.6
        self.wobble = random.uniform(0.5, 2) if self.typed else random.choice([0, 0, 0.4, 0.8])  # pixels
        self.fade = random.uniform(0.1, 0.6) if self.typed else random.choice([0, 0, 0, 0.25])
        self.features = {
            "onum": random.random() < 0.3,
            "liga": random.random() < 0.8,
            "kern": random.random() < 0.7,
            "calt": False,
        } | dict.fromkeys(["swsh", "salt", "ss01"], base.shaper.face.italic and random.random() < 0.2)
        self.sorts = Sorts(self.typed)
        self.gap = random.choices(
            [random.uniform(0.19, 0.36), random.uniform(0.3, 0.6), random.uniform(0.6, 1.3)], [6, 3, 0.5]
        )[0]
        self.loose_marks = random.uniform(0.05, 0.26) if random.random() < 0.2 else 0
        self.drawn_smallcaps = random.choice([0, 0, 0.7, 0.75, 0.8])  # 0: the face's own, where it has them
        self.pending: tuple[float, float] | None = None  # a space that counts once a word follows

    def stamp(self, raster: Raster | None, x: float, rise: float) -> None:
        if raster is None:
            return
        ink = raster.ink
        if self.wobble:
            x, rise = x + random.gauss(0, self.wobble * 0.7), rise + random.gauss(0, self.wobble)
        if self.fade:
            ink = cv2.convertScaleAbs(ink, alpha=1 - self.fade * random.random() ** 2)
        left, top = round(x) + raster.left, CANVAS_BASELINE - raster.top - round(rise)
        ink = ink[max(-top, 0) :, max(-left, 0) :]
        target = self.line.canvas[max(top, 0) :, max(left, 0) :][: ink.shape[0], : ink.shape[1]]
        np.maximum(target, ink[: target.shape[0], : target.shape[1]], out=target)

    def space(self, style: Style) -> None:
        if self.pending or not self.line.text:
            return
        start, face = self.x, style.shaper.face
        gap = 0.6 * style.scale if face.mono else self.gap * random.uniform(0.88, 1.12)
        gap += max(style.tracking, 0) * 1.2
        if self.line.text[-1] in ".!?:;" and random.random() < 0.2:
            gap *= random.uniform(1.2, 2.2)
        elif self.line.text[-1] in ".," and not face.mono and random.random() < 0.2:
            gap *= 0.75
        roll = random.random()
        self.x += EM * (gap + (random.uniform(0.5, 3) if roll < 0.015 else 0))
        if roll > 0.996:  # dot leaders read as one space
            dot, pitch = style.shaper.face.draw("."), random.uniform(0.25, 0.9) * EM
            for _ in range(random.randint(6, 16)):
                self.stamp(dot, self.x, 0)
                self.x += pitch
        if style.underlined and random.random() < 0.7:
            self._rule(start, self.x, -0.13)
        self.pending = (start, self.x)

    def _rule(self, left: float, right: float, rise: float) -> None:
        seeded = random.Random(self.end)  # one thickness and height along the line
        top = CANVAS_BASELINE - round((rise + seeded.uniform(-0.06, 0.06)) * EM)
        self.line.canvas[top : top + seeded.randint(2, 5), round(left) : round(right)] = 255

    def _glyphs(self, text: str, style: Style) -> list[tuple[int, int, float, float, float]]:
        shaper = style.shaper
        features = self.features | {"liga": self.features["liga"] and style.tracking < 0.06 and not shaper.face.mono}
        if style.smallcaps and not shaper.face.smallcaps:
            if self.drawn_smallcaps or "smcp" not in shaper.features:
                upper = "".join(c.upper() if c.upper() in shaper.characters else c for c in text)
                reduced = style.scale * (self.drawn_smallcaps or 0.75)
                shaped = shaper.shape(upper, {"liga": False})
                return [(*glyph, style.scale if upper[glyph[1]] == text[glyph[1]] else reduced) for glyph in shaped]
            features |= {"smcp": True, "liga": False}
        return [(*glyph, style.scale) for glyph in shaper.shape(text, features)]

    def put(self, text: str, style: Style) -> bool:
        """Set text, breaking it at the end of the line. False once the line is full."""
        glyphs = self._glyphs(text, style)
        tracking = style.tracking * EM
        ends = np.cumsum([advance * scale + tracking for _, _, advance, _, scale in glyphs]) + self.x
        if ends[-1] + self.loose_marks * EM > self.end:
            fitting = int(np.searchsorted(ends, self.end - 0.7 * EM))
            if fitting >= 2 and (head := text[: glyphs[fitting][1]]) and len(head) + 1 < len(text):
                self.put(head + ("-" if head[-1].isalpha() and random.random() < 0.6 else ""), style)
            return False
        if style.rise and not self.pending and random.random() < 0.3:
            self.x += random.uniform(0.03, 0.14) * EM
        line, start = self.line, self.x
        if self.pending:
            line.text += " "
            line.extents.append(self.pending)
            self.pending = None
        for index, (glyph, first, advance, offset, scale) in enumerate(glyphs):
            count = (glyphs[index + 1][1] if index + 1 < len(glyphs) else len(text)) - first
            if first and not style.shaper.face.mono and (text[first] in ";:!?”,)" or text[first - 1] in "“‘’'("):
                self.x += self.loose_marks * EM * (0.75 if text[first] in ",’" or text[first - 1] in "’'" else 1)
            raster = _raster(style.shaper, glyph, round(scale, 2), style.slanted)
            if raster:
                raster = self.sorts.cast(text[first], raster, style.shaper.face, scale < style.scale)
            self.stamp(raster, self.x + offset * scale + tracking / 2, style.rise * EM)
            step = advance * scale + tracking
            line.extents += [(self.x + step * i / count, self.x + step * (i + 1) / count) for i in range(count)]
            self.x += step
        line.text += text
        if style.rise and line.text[: -len(text)][-1:] in ("", " "):  # a mark before a word stands a little off
            self.x += random.uniform(0, 0.14) * EM
        if style.underlined or style.struck:
            self._rule(start, self.x, 0.27 if style.struck else -0.13)
        flags = style.flags()
        if not any(map(str.islower, text)):
            flags[FLAG["smallcaps"]] = 0
        own_look = not style.slanted and not style.smallcaps and not style.rise
        line.spans.append(Span(start, self.x, flags, EM * style.scale, style.shaper.number if own_look else -1))
        return True
