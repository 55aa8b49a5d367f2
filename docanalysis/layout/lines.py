"""Text lines: where their baselines run, and their pixels as straight strips."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from docanalysis.arrays import Boxes, Floats, Pixels, members, weighted_median
from docanalysis.layout.orient import Frame, Pyramid
from docanalysis.layout.phrases import Phrases

WIDE_GAP = 3.5  # ascenders; what lies beyond such a gap is measured and read on its own
CLEAR_GAP = 1.0  # ascenders of such a gap that have to be bare paper


@dataclass(frozen=True)
class Piece:
    """A stretch of a line with one height, in the level frame. The baseline is a polyline from end to end."""

    x: Floats
    baseline: Floats
    ascender: float
    initial: bool = False  # a drop capital

    def baseline_at(self, x: Floats) -> Floats:
        return np.interp(x, self.x, self.baseline)

    def rescaled(self, factor: float) -> Piece:
        return replace(self, ascender=self.ascender * factor)

    def between(self, left: float, right: float) -> Piece:
        x = np.linspace(left, right, len(self.x))
        return replace(self, x=x, baseline=self.baseline_at(x))

    @property
    def box(self) -> Floats:
        """From the top of the tall letters to the baseline."""
        foot = self.baseline.mean()
        return np.array([self.x[0], foot - self.ascender, self.x[-1], foot])


def _curve(letters: Boxes, straight: Floats, knots: Floats, ascender: float) -> Floats:
    """How far the baseline departs from a straight line at the knots: 0 unless the page is bent."""
    x, residual = (letters[:, 0] + letters[:, 2]) / 2, letters[:, 3] - straight
    if len(x) < 14 or np.mean(np.abs(residual) < 0.09 * ascender) > 0.7:
        return np.zeros(len(knots))
    middle, span = knots.mean(), np.ptp(knots) / 2
    degree = 3 if len(x) < 30 else 5
    basis, weight = np.vander((x - middle) / span, degree), np.ones(len(x))
    for tolerance in (0.2, 0.12, 0.08, 0.08):
        weighted = basis.T * weight
        fit = np.linalg.solve(weighted @ basis + 0.01 * np.eye(degree), weighted @ residual)
        weight = 1 / (1 + ((residual - basis @ fit) / (tolerance * ascender)) ** 4)
    return np.vander((knots - middle) / span, degree) @ fit


def _split_at_wide_gaps(lines: Phrases) -> Phrases:
    # Laying the lines end to end lets one running maximum serve them all.
    laid = lines.parts[:, [0, 2]] + lines.group[:, None] * (lines.parts[:, 2].max() * 3 + 1000)
    order = np.argsort(laid[:, 0])
    blanks = np.r_[0, laid[order[1:], 0] - np.maximum.accumulate(laid[order, 1])[:-1]]  # before each part
    places = np.flatnonzero(lines.letter[order])
    letters = order[places]
    reached = np.maximum.accumulate(laid[letters, 1])
    ascenders = lines.ascenders[lines.group[letters[1:]]]
    starts = np.r_[False, np.diff(lines.group[order]) != 0]
    for gap in np.flatnonzero(laid[letters[1:], 0] - reached[:-1] > WIDE_GAP * ascenders):
        # Dots, dashes and short words lie between letters, so the cut goes where there is most paper.
        widest = places[gap] + 1 + blanks[places[gap] + 1 : places[gap + 1] + 1].argmax()
        starts[widest] |= blanks[widest] > CLEAR_GAP * ascenders[gap]
    return Phrases(lines.parts, starts.cumsum()[np.argsort(order)], lines.letter)


def make_pieces(lines: Phrases, initials: Boxes) -> list[Piece]:
    parts = _split_at_wide_gaps(lines)
    usual = weighted_median(parts.ascenders, parts.counts)
    pieces = [Piece(box[[0, 2]], box[[3, 3]], box[3] - box[1], initial=True) for box in initials]
    for index, own in enumerate(members(parts.group)):
        letters = parts.parts[own[parts.letter[own]]]
        ascender, number = float(parts.ascenders[index]), np.array(index)
        knots = np.linspace(parts.boxes[index, 0], parts.boxes[index, 2], 2 + min(len(letters) // 4, 16))
        bend = _curve(letters, parts.baseline(number, (letters[:, 0] + letters[:, 2]) / 2), knots, ascender)
        lower = np.sort(letters[:, 3] - letters[:, 1])[len(letters) // 4]
        if 2 < len(letters) < 14 and ascender < 1.15 * lower and 0.6 * usual < ascender < 0.78 * usual:
            ascender = usual  # the page's usual type without a tall letter, as in a word or in small capitals
        pieces.append(Piece(knots, parts.baseline(number, knots) + bend, ascender))
    return pieces


def as_phrases(pieces: list[Piece]) -> Phrases:
    """Each piece as a row of equal boxes on its baseline."""
    parts = []
    for piece in pieces:
        edges = np.linspace(piece.x[0], piece.x[-1], 2 + int((piece.x[-1] - piece.x[0]) / piece.ascender))
        feet = piece.baseline_at((edges[1:] + edges[:-1]) / 2)
        parts.append(np.column_stack([edges[:-1], feet - piece.ascender, edges[1:], feet]))
    group = np.repeat(np.arange(len(parts)), [len(part) for part in parts])
    return Phrases(np.vstack(parts), group, np.ones(len(group), bool))


@dataclass(frozen=True)
class Window:
    """How a strip lies over a piece. Strip coordinates run along pixel edges."""

    piece: Piece
    ascender: float  # pixels of the strip, as are the next three
    baseline: float
    height: int
    margin: float

    @property
    def step(self) -> float:
        """Level pixels per strip pixel."""
        return self.piece.ascender / self.ascender

    @property
    def width(self) -> int:
        """A multiple of six, so that it can be reduced by a third to whole columns."""
        return 6 * math.ceil(((self.piece.x[-1] - self.piece.x[0]) / self.step + 2 * self.margin) / 6)

    def level_x(self, x: Floats) -> Floats:
        return self.piece.x[0] + (x - self.margin) * self.step

    def level_boxes(self, boxes: Boxes) -> Boxes:
        x = self.level_x(boxes[:, [0, 2]])
        y = self.piece.baseline_at(x.mean(1))[:, None] + (boxes[:, [1, 3]] - self.baseline) * self.step
        return np.column_stack([x[:, 0], y[:, 0], x[:, 1], y[:, 1]])

    def cut(self, pyramid: Pyramid, frame: Frame) -> Pixels:
        source, scale = pyramid.at_least(frame.scale / self.step)
        x = self.level_x(np.arange(self.width) + 0.5)
        along = (frame.to_image(np.column_stack([x, self.piece.baseline_at(x)])) * scale - 0.5).astype(np.float32)
        down = np.outer(frame.matrix[:, 1] * scale * self.step, np.arange(self.height) + 0.5 - self.baseline).astype(
            np.float32
        )
        # remap takes images below 32,768 pixels a side, so it gets the part of the page that it needs.
        parts = []
        for start in range(0, self.width, 8192):
            points = along[start : start + 8192]
            left, top = np.maximum(points.min(0) + down.min(1) - 1, 0).astype(int)
            right, bottom = np.maximum(points.max(0) + down.max(1) + 3, 0).astype(int)
            area = source[top:bottom, left:right]
            maps = (
                points[:, 0] + (down[0, :, None] - np.float32(left)),
                points[:, 1] + (down[1, :, None] - np.float32(top)),
            )
            parts.append(cv2.remap(area, *maps, cv2.INTER_LINEAR) if area.size else np.zeros(maps[0].shape, np.uint8))
        strip = parts[0] if len(parts) == 1 else np.hstack(parts)
        if self.piece.initial:  # at its scale the margins hold whole words
            strip[:, (x < self.piece.x[0] - self.step) | (x > self.piece.x[-1] + self.step)] = 0
        return strip
