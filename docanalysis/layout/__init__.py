"""The page analyzer: from a grey page to text lines in reading order. Each stage can be called on its own.

`survey` finds the pieces of lines and `arrange` puts them in order. A reader works between the two, so that specks
and misjudged heights do not disturb the order.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from docanalysis.arrays import Boxes, Floats, Pixels, members, weighted_median
from docanalysis.layout.binarize import binarize, flatten, sharp_marks
from docanalysis.layout.blocks import split_paragraphs, stack_lines
from docanalysis.layout.columns import GAP_STEPS, join_lines
from docanalysis.layout.graphics import Marks, sort_marks
from docanalysis.layout.lines import Piece, as_phrases, make_pieces
from docanalysis.layout.order import reading_order
from docanalysis.layout.orient import Frame, Pyramid, find_frame
from docanalysis.layout.phrases import absorb_satellites, find_phrases

__all__ = ["Region", "Survey", "arrange", "binarize", "find_frame", "find_pieces", "flatten", "survey"]

MAX_PHRASES = 3000  # where most are single marks, as in a picture


@dataclass(frozen=True)
class Survey:
    ink: Pyramid
    frame: Frame
    skew: float  # degrees: the frame's, refined by the baselines found in it
    marks: Marks
    pieces: list[Piece]


@dataclass(frozen=True)
class Region:
    """A paragraph, or a picture if it has no lines. A line is its pieces' numbers from left to right."""

    box: Floats  # in the level frame
    lines: list[list[int]]


def survey(grey: Pixels) -> Survey:
    ink = Pyramid(flatten(grey))
    return find_pieces(ink, find_frame(ink))


def find_pieces(ink: Pyramid, frame: Frame) -> Survey:
    # Lenient, since faint small print must not be lost and the reader rejects what is no text.
    marks = sort_marks(sharp_marks(ink.level(frame), 0.28))
    phrases, initials = find_phrases(marks)
    if phrases is None:
        return Survey(ink, frame, frame.skew, marks, [])
    if len(phrases) > MAX_PHRASES and np.median(phrases.counts) < 3:  # comparing them takes the square of their number
        phrases = phrases.only(np.argsort(np.argsort(-phrases.counts)) < MAX_PHRASES)
    lines = absorb_satellites(join_lines(phrases, marks, GAP_STEPS[:3])[0])
    slope = weighted_median(lines.slopes, lines.counts.astype(float) ** 2)
    return Survey(ink, frame, frame.skew - math.degrees(math.atan(slope)), marks, make_pieces(lines, initials))


def arrange(pieces: list[Piece], marks: Marks) -> list[Region]:
    """Paragraphs and pictures in reading order."""
    running = np.flatnonzero([not piece.initial for piece in pieces])
    if not len(running):
        return [Region(piece.box, [[index]]) for index, piece in enumerate(pieces)] + [
            Region(box, []) for box in marks.pictures
        ]
    phrases = as_phrases([pieces[index] for index in running])
    joined, gutters = join_lines(phrases, marks)
    line_of = np.zeros(len(running), int)
    line_of[phrases.group] = joined.group
    lines = [sorted(running[own].tolist(), key=lambda index: pieces[index].x[0]) for own in members(line_of)]
    cores = joined.cores.copy()
    for index, piece in enumerate(pieces):
        if piece.initial:
            lines[_make_room(cores, piece.box)].insert(0, index)
    stacks = stack_lines(cores, marks.horizontal_rules, gutters)
    boxes = np.vstack([[_around(cores[stack]) for stack in stacks], marks.pictures])
    regions = []
    for index in reading_order(boxes, gutters):
        if index >= len(stacks):
            regions.append(Region(boxes[index], []))
            continue
        for paragraph in split_paragraphs(stacks[index], cores):
            regions.append(Region(_around(cores[paragraph]), [lines[line] for line in paragraph]))
    return regions


def _make_room(cores: Boxes, initial: Floats) -> int:
    """Widen the lines beside a drop capital over it, so that they are no indents. Returns the first of them."""
    heights = cores[:, 3] - cores[:, 1]
    beside = (
        (cores[:, 3] > initial[1]) & (cores[:, 1] < initial[3]) & (np.abs(cores[:, 0] - initial[2]) < 2.5 * heights)
    )
    first = int(np.hypot(*(cores[:, :2] - initial[[2, 1]]).T).argmin())
    cores[beside, 0] = initial[0]
    return first


def _around(boxes: Boxes) -> Floats:
    return np.r_[boxes[:, :2].min(0), boxes[:, 2:].max(0)]
