"""The gaps between phrases, in the level frame. Their widths are in ascenders, about 0.7 em."""

from __future__ import annotations

import numpy as np

from docanalysis.arrays import Boxes, Indices, Mask
from docanalysis.layout.components import neighbours
from docanalysis.layout.graphics import Marks
from docanalysis.layout.phrases import Phrases, crosses


def _nearest(phrases: Phrases, first: Indices, second: Indices) -> tuple[Indices, Indices]:
    """Without the pairs that only see each other over a low word between them."""
    distance, in_line = phrases.cores[second, 0] - phrases.cores[first, 2], phrases.in_line(first, second)
    kept = np.ones(len(first), bool)
    for side in (first, second):
        least = np.full(len(phrases), np.inf)
        np.minimum.at(least, side[in_line], distance[in_line].clip(0))
        kept &= distance <= least[side]
    return first[kept], second[kept]


class Gaps:
    """The gaps between phrases that face each other."""

    def __init__(self, phrases: Phrases, marks: Marks) -> None:
        self.phrases, self.marks = phrases, marks
        reach = phrases.cores + np.outer(phrases.ascenders, (0, -0.15, 0, 0.15))
        self.first, self.second = _nearest(phrases, *neighbours(reach, marks.size / 3))
        a, b = phrases.cores[self.first], phrases.cores[self.second]
        self.left, self.right = a[:, 2], b[:, 0]
        self.y = (np.maximum(a[:, 1], b[:, 1]) + np.minimum(a[:, 3], b[:, 3])) / 2
        self.unit = np.maximum(phrases.ascenders[self.first], phrases.ascenders[self.second])
        self.width = (self.right - self.left) / self.unit
        smaller = np.minimum(phrases.ascenders[self.first], phrases.ascenders[self.second])
        # As a note in the margin is.
        self.unlike = (
            (self.width > 1.2)
            & (self.unit > 1.2 * smaller)
            & (np.minimum(phrases.counts[self.first], phrases.counts[self.second]) > 3)
        )
        self.in_line = phrases.in_line(self.first, self.second)
        self.ruled = crosses(marks.vertical_rules, self.left, self.right, self.y)
        self.pictured = crosses(marks.pictures, self.left, self.right, self.y)

    def join(self, chosen: Mask) -> Phrases:
        """Join across the chosen gaps, each phrase with its nearest partner on either side."""
        picked = np.flatnonzero(chosen & self.in_line & ~self.pictured)
        picked = picked[np.argsort(self.width[picked], kind="stable")]
        touching = picked[self.width[picked] < 0]
        for side in (self.first, self.second):
            picked = picked[np.sort(np.unique(side[picked], return_index=True)[1])]
        picked = np.r_[picked, touching]
        return self.phrases.joined(self.first[picked], self.second[picked])

    def parted_by(self, gutters: Boxes) -> Mask:
        """A word space that happens to lie at a gutter's end is too narrow to be part of it."""
        left, top, right, bottom = gutters.T[:, :, None]
        shared = np.minimum(right, self.right) - np.maximum(left, self.left)
        return ((shared > np.minimum(0.45 * (right - left), self.unit)) & (top < self.y) & (self.y < bottom)).any(0)
