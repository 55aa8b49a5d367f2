"""Joins phrases into lines, unless a gutter parts them. Lengths are in ascenders."""

from __future__ import annotations

import numpy as np

from docanalysis.arrays import Boxes, Mask
from docanalysis.layout.gaps import Gaps
from docanalysis.layout.graphics import Marks
from docanalysis.layout.gutters import find_gutters
from docanalysis.layout.phrases import Phrases

GAP_STEPS = (1.5, 2.5, 4.5, 9, np.inf)  # narrow gaps are settled first, so that the wide ones see whole lines


def _labels(gaps: Gaps) -> Mask:
    """Gaps between a short item and the nearer text after it: list numbers, bullets, short words."""
    widths = gaps.phrases.widths
    before = np.full(len(widths), np.inf)
    np.minimum.at(before, gaps.second, gaps.width)
    short = (widths[gaps.first] < 4 * gaps.unit) & (widths[gaps.second] > 8 * gaps.unit)
    return short & (gaps.width < 4) & (gaps.width < 2 * before[gaps.first]) & (before[gaps.first] > 1.2) & ~gaps.ruled


def join_lines(phrases: Phrases, marks: Marks, steps: tuple[float, ...] = GAP_STEPS) -> tuple[Phrases, Boxes]:
    """Whole lines, and the gutters between them as boxes of no width."""
    gaps = Gaps(phrases, marks)
    gaps = Gaps(gaps.join((gaps.width < 0.6) & ~gaps.ruled), marks)
    valleys = find_gutters(gaps, GAP_STEPS[2], np.zeros((0, 4)), tables=True)
    gaps = Gaps(gaps.join((gaps.width < GAP_STEPS[1]) & ~gaps.parted_by(valleys) & ~gaps.ruled), marks)
    gutters = find_gutters(gaps, GAP_STEPS[1], np.zeros((0, 4)))
    gaps = Gaps(gaps.join(_labels(gaps) & ~gaps.parted_by(gutters)), marks)
    for widest in steps:
        # A gap in a gutter may be narrower than the gaps that reveal the gutter.
        gutters = find_gutters(gaps, widest * 1.5, gutters)
        chosen = (gaps.width <= widest) & ~gaps.parted_by(gutters)
        if (joined := gaps.join(chosen)) is not gaps.phrases:
            gaps = Gaps(joined, marks)
    gutters[:, 0] = gutters[:, 2] = (gutters[:, 0] + gutters[:, 2]) / 2
    return gaps.phrases, gutters
