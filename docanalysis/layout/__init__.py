"""The page analyzer: from a grey page to text lines in reading order. Each stage can be called on its own."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from docanalysis.arrays import Floats, Pixels, weighted_median
from docanalysis.layout.binarize import binarize, flatten, threshold
from docanalysis.layout.blocks import split_paragraphs, stack_lines
from docanalysis.layout.columns import join_lines
from docanalysis.layout.graphics import sort_marks
from docanalysis.layout.lines import TextLine, make_lines
from docanalysis.layout.order import reading_order
from docanalysis.layout.orient import Frame, Pyramid, find_frame
from docanalysis.layout.phrases import Phrases, find_phrases

__all__ = ["Layout", "Region", "analyze_layout", "binarize", "find_frame", "flatten", "segment"]


@dataclass(frozen=True)
class Region:
    """A paragraph, or a picture if it has no lines. The box is in the level frame."""

    box: Floats
    lines: list[TextLine]


@dataclass(frozen=True)
class Layout:
    ink: Pyramid
    frame: Frame
    skew: float  # degrees: the frame's, refined by the baselines found in it
    regions: list[Region]  # in reading order

    @property
    def lines(self) -> list[TextLine]:
        return [line for region in self.regions for line in region.lines]


def analyze_layout(grey: Pixels) -> Layout:
    ink = Pyramid(flatten(grey))
    return segment(ink, find_frame(ink))


def segment(ink: Pyramid, frame: Frame) -> Layout:
    marks = sort_marks(threshold(ink.level(frame), 0.45))
    phrases, initials = find_phrases(marks)
    if phrases is None:
        return Layout(ink, frame, frame.skew, [Region(box, []) for box in marks.pictures])
    joined, gutters = join_lines(phrases, marks)
    lines, cores = make_lines(joined, initials, marks.size), joined.cores
    stacks = stack_lines(cores, marks.horizontal_rules, gutters)
    boxes = np.vstack([[_around(cores[stack]) for stack in stacks], marks.pictures])
    regions = []
    for index in reading_order(boxes, gutters):
        if index >= len(stacks):
            regions.append(Region(boxes[index], []))
            continue
        for paragraph in split_paragraphs(stacks[index], cores):
            regions.append(Region(_around(cores[paragraph]), [lines[line] for line in paragraph]))
    return Layout(ink, frame, frame.skew + _residual_skew(joined), regions)


def _around(boxes: Floats) -> Floats:
    return np.r_[boxes[:, :2].min(0), boxes[:, 2:].max(0)]  # type: ignore[no-any-return]


def _residual_skew(lines: Phrases) -> float:
    return -math.degrees(math.atan(weighted_median(lines.slopes, lines.counts.astype(float) ** 2)))
