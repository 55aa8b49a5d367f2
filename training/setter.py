"""Puts styled text on a line's canvas, and records its truth."""

from __future__ import annotations

import random
from dataclasses import dataclass, field

import cv2
import numpy as np

from docanalysis.fonts.faces import EM, Raster
from docanalysis.ocr.strip import FLAG
from training.shaping import Style, raster_of
from training.sorts import Sorts

CANVAS_HEIGHT = 5 * EM // 2
CANVAS_BASELINE = 13 * EM // 8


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


class Setter:
    """The pen that moves along one line."""

    def __init__(self, width: int, margin: float, base: Style) -> None:
        self.line = SetLine(np.zeros((CANVAS_HEIGHT, width), np.uint8))
        self.x, self.end = margin, width - random.uniform(0.1, 0.5) * EM
        self.monospaced = base.shaper.face.mono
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
            [random.uniform(0.17, 0.36), random.uniform(0.3, 0.6), random.uniform(0.6, 1.3)], [6, 3, 0.5]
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
        # Code within a sentence mostly has the sentence's spaces around it.
        cell = face.mono and (self.monospaced or random.random() < 0.35)
        gap = 0.6 * style.scale if cell else self.gap * random.uniform(0.88, 1.12)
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
            raster = raster_of(style.shaper, glyph, round(scale, 2), style.slanted)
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
