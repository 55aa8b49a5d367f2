"""Joins phrases into lines, unless a gutter between columns parts them. Everything is in the level frame.

A gutter is a valley in the vertical projection profile of the lines above and below a gap. The valleys of
tables and lists are no gutters, so those are read row by row. Lengths are in ascenders, about 0.7 em.
"""

from __future__ import annotations

import numpy as np

from docanalysis.arrays import Boxes, Floats, Indices, Mask
from docanalysis.layout.components import neighbours
from docanalysis.layout.graphics import Marks
from docanalysis.layout.phrases import Phrases, crosses

PROSE_WIDTH = 15  # the narrowest column of running text
LIST_WIDTH = 10  # the narrowest column of an index, which also has to be long
GAP_STEPS = (1.5, 2.5, 4.5, 9, np.inf)  # narrow gaps are settled first, so that the wide ones see whole lines


def _valleys(obstacles: Boxes, left: Floats, right: Floats, y: Floats, unit: Floats) -> Boxes:
    """The tallest blank upright strip through each gap, of those at its left end, middle and right end."""
    half = np.minimum((right - left) * 0.3, 0.4 * unit)
    inset = np.minimum((right - left) / 2, 0.9 * unit)
    middles = (obstacles[:, 1] + obstacles[:, 3]) / 2
    above = middles < y[:, None]
    strips = []
    for x in ((left + right) / 2, left + inset, right - inset):
        blocking = (obstacles[:, 0] < (x + half)[:, None]) & (obstacles[:, 2] > (x - half)[:, None])
        top = np.where(blocking & above, obstacles[:, 3], -1e5).max(1)
        bottom = np.where(blocking & ~above, obstacles[:, 1], 1e5).min(1)
        strips.append(np.column_stack([x, top, x, bottom]))
    stacked = np.stack(strips)
    return stacked[(stacked[..., 3] - stacked[..., 1]).argmax(0), np.arange(len(y))]


def _spanned(valleys: Boxes, left: Floats, right: Floats, y: Floats) -> Mask:
    """Valleys x gaps: whether the valley runs through the gap."""
    x = valleys[:, :1]
    return (left <= x) & (x <= right) & (valleys[:, 1:2] < y) & (y < valleys[:, 3:4])


def _nearest(phrases: Phrases, first: Indices, second: Indices) -> tuple[Indices, Indices]:
    """Without the pairs that only see each other over a low word between them."""
    distance, in_line = phrases.cores[second, 0] - phrases.cores[first, 2], phrases.in_line(first, second)
    kept = np.ones(len(first), bool)
    for side in (first, second):
        least = np.full(len(phrases), np.inf)
        np.minimum.at(least, side[in_line], distance[in_line].clip(0))
        kept &= distance <= least[side]
    return first[kept], second[kept]


class _Gaps:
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
        self.unlike = (
            (self.width > 1.2)
            & (self.unit > 1.2 * smaller)
            & (np.minimum(phrases.counts[self.first], phrases.counts[self.second]) > 3)
        )  # as a note in the margin is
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

    def gutters(self, widest: float, known: Boxes, tables: bool = False) -> Boxes:
        """The known gutters, and those through the other gaps up to a width. With `tables`, theirs count too."""
        free = ~self.parted_by(known)
        open_ = np.flatnonzero((self.width > 0.3) & (self.width <= widest) & free)
        obstacles = np.vstack([self.phrases.cores, self.marks.horizontal_rules])
        found, folds = [], []
        seen = set()
        for batch in np.array_split(open_, len(open_) // 500 + 1):
            valleys = _valleys(obstacles, self.left[batch], self.right[batch], self.y[batch], self.unit[batch])
            through = _spanned(valleys, self.left, self.right, self.y) & free
            for index in np.flatnonzero((through.sum(1) >= 2) | (self.unlike[batch] & through.any(1))):
                gaps = np.flatnonzero(through[index])
                spaces = self.width[gaps] < min(0.4 * _quantile(self.width[gaps], 0.5), 1.2)
                gaps = gaps[~spaces] if spaces.sum() <= 2 else gaps  # a valley may run on through a word space or two
                if (key := gaps.tobytes()) not in seen and self._is_gutter(valleys[index], gaps, tables):
                    left, right = _quantile(self.left[gaps], 0.8), _quantile(self.right[gaps], 0.2)
                    top, bottom = self._extent(valleys[index], gaps)
                    if len(gaps) > 3 and self._is_fold(left, right):
                        folds.append((left, valleys[index, 1], right, valleys[index, 3]))
                    else:
                        found.append((left, top, right, bottom))
                seen.add(key)
        return (
            np.vstack([known, *folds, _trim_heads(np.reshape(found, (-1, 4)), self.phrases)])
            if found or folds
            else known
        )

    def _is_gutter(self, valley: Floats, gaps: Indices, tables: bool) -> bool:
        phrases = self.phrases
        left, right = np.unique(self.first[gaps]), np.unique(self.second[gaps])
        rows = min(len(left), len(right))
        unit = _quantile(np.minimum(phrases.ascenders[self.first[gaps]], phrases.ascenders[self.second[gaps]]), 0.5)
        blank = (self.right[gaps].min() - self.left[gaps].max()) / unit
        ruled = self.ruled[gaps].mean() > 0.5
        if ruled and valley[3] - valley[1] < 16 * unit:
            return True  # between two cells of a grid
        starts = self.right[gaps]
        flush = np.mean(np.abs(starts - _quantile(starts, 0.3)) < 0.35 * unit)
        aligned = rows >= 2 and (ruled or blank > 3.5 or (rows >= 4 and blank > 1.7) or (rows >= 7 and flush > 0.6))
        if not (aligned or (blank > 1.2 and self.unlike[gaps].mean() > 0.6 and self._wall(valley, gaps[0], unit) >= 5)):
            return False  # word spaces that happen to stand above each other
        if tables:
            return True
        # Between a list's numbers its text sees past them to the next column, so the nearest neighbours decide.
        near = gaps[self.width[gaps] <= 2 * _quantile(self.width[gaps], 0.12) + 0.5] if rows > 4 else gaps
        if len(near) > 2 and _quantile(phrases.widths[self.first[near]], 0.8) < 4 * unit:
            return False
        narrow = min(_quantile(phrases.widths[side], 0.8) for side in (left, right)) / unit
        if narrow > 7 and rows > 2 and all(self._is_centred(side, unit) for side in (left, right)):
            return True  # authors side by side
        if narrow >= PROSE_WIDTH or (narrow >= LIST_WIDTH and rows >= 12):
            return True
        # Cells of a row share a baseline and a size; marginal notes and side bars don't.
        first, second = self.first[gaps], self.second[gaps]
        level = (
            np.abs(phrases.baseline(first, self.left[gaps]) - phrases.baseline(second, self.right[gaps]))
            < (0.2 if narrow > 8 else 0.4) * unit
        )
        sizes = [_quantile(phrases.ascenders[side], 0.6) for side in (left, right)]
        ends = phrases.cores[left[phrases.widths[left] > PROSE_WIDTH * unit], 2]
        justified = narrow > 8 and len(ends) >= 5 and np.mean(np.abs(ends - _quantile(ends, 0.6)) < 0.35 * unit) > 0.7
        usual = min(_quantile(phrases.widths[side], 0.5) for side in (left, right)) / unit
        return bool(usual > 4 and (justified or level.sum() < 0.7 * rows or max(sizes) > 1.22 * min(sizes)))

    def _is_centred(self, side: Indices, unit: float) -> bool:
        middles = self.phrases.cores[side][:, [0, 2]].mean(1)
        return bool(np.ptp(middles) < 0.8 * unit and np.ptp(self.phrases.widths[side]) > 2 * unit)

    def _is_fold(self, left: float, right: float) -> bool:
        """Whether a gutter parts the two pages of a spread, each with its own head and foot."""
        width, height = self.marks.page
        return width > height and right - left > 7 * self.marks.size and abs((left + right) / 2 / width - 0.5) < 0.08

    def _extent(self, valley: Floats, gaps: Indices) -> tuple[float, float]:
        """A gutter's top and bottom. Where both sides start afresh at one height, what is above is a heading."""
        cores, first = self.phrases.cores, gaps[self.y[gaps].argmin()]
        pair = [self.first[first], self.second[first]]
        unit, top = self.phrases.ascenders[pair].min(), cores[pair, 1].min()
        if len(gaps) < 4 and not self.unlike[gaps].all() and self.phrases.widths[pair].min() < PROSE_WIDTH * unit:
            return top - unit, self.y[gaps].max() + unit  # a few short rows say nothing about the rest of the page
        above = cores[(cores[:, 3] < top) & (cores[:, 1] > valley[1] - unit)]
        pictured = (self.marks.pictures[:, 1] < top) & (self.marks.pictures[:, 3] > valley[1])
        fresh = len(above) and top - above[:, 3].max() > 2 * unit and not pictured.any()
        return top - unit if fresh else valley[1], valley[3]

    def _wall(self, valley: Floats, gap: int, unit: float) -> int:
        """How many lines along a valley end, or start, just where those at one of its gaps do."""
        cores = self.phrases.cores
        along = cores[(cores[:, 1] > valley[1] - unit) & (cores[:, 3] < valley[3] + unit)]
        return int((np.abs(along[:, [2, 0]] - (self.left[gap], self.right[gap])) < 0.5 * unit).sum(0).max())

    def parted_by(self, gutters: Boxes) -> Mask:
        """A word space that happens to lie at a gutter's end is too narrow to be part of it."""
        left, top, right, bottom = gutters.T[:, :, None]
        shared = np.minimum(right, self.right) - np.maximum(left, self.left)
        return ((shared > np.minimum(0.45 * (right - left), self.unit)) & (top < self.y) & (self.y < bottom)).any(0)


def _quantile(values: Floats, share: float) -> float:
    return float(np.sort(values)[round(share * (len(values) - 1))])


def _labels(gaps: _Gaps) -> Mask:
    """Gaps between a short item and the nearer text after it: list numbers, bullets, short words."""
    widths = gaps.phrases.widths
    before = np.full(len(widths), np.inf)
    np.minimum.at(before, gaps.second, gaps.width)
    short = (widths[gaps.first] < 4 * gaps.unit) & (widths[gaps.second] > 8 * gaps.unit)
    return short & (gaps.width < 4) & (gaps.width < 2 * before[gaps.first]) & (before[gaps.first] > 1.2) & ~gaps.ruled


def _trim_heads(gutters: Boxes, phrases: Phrases) -> Boxes:
    """End gutters short of a running head or foot, which is read across the page."""
    solid = phrases.cores[phrases.counts >= 2]
    if not len(solid):
        return gutters
    unit = _quantile(phrases.ascenders, 0.5)
    head, foot = solid[:, 3].min(), solid[:, 1].max()
    below, above = solid[solid[:, 1] > head, 1], solid[solid[:, 3] < foot, 3]
    trimmed = gutters.copy()
    if len(below) and below.min() - head > 1.6 * unit:
        trimmed[:, 1] = trimmed[:, 1].clip(min=head + unit / 2)
    if len(above) and foot - above.max() > 2 * unit:
        trimmed[:, 3] = trimmed[:, 3].clip(max=foot - unit / 2)
    return trimmed


def join_lines(phrases: Phrases, marks: Marks, steps: tuple[float, ...] = GAP_STEPS) -> tuple[Phrases, Boxes]:
    """Whole lines, and the gutters between them as boxes of no width."""
    gaps = _Gaps(phrases, marks)
    gaps = _Gaps(gaps.join((gaps.width < 0.6) & ~gaps.ruled), marks)
    valleys = gaps.gutters(GAP_STEPS[2], np.zeros((0, 4)), tables=True)
    gaps = _Gaps(gaps.join((gaps.width < GAP_STEPS[1]) & ~gaps.parted_by(valleys) & ~gaps.ruled), marks)
    gutters = gaps.gutters(GAP_STEPS[1], np.zeros((0, 4)))
    gaps = _Gaps(gaps.join(_labels(gaps) & ~gaps.parted_by(gutters)), marks)
    for widest in steps:
        # A gap in a gutter may be narrower than the gaps that reveal the gutter.
        gutters = gaps.gutters(widest * 1.5, gutters)
        chosen = (gaps.width <= widest) & ~gaps.parted_by(gutters)
        if (joined := gaps.join(chosen)) is not gaps.phrases:
            gaps = _Gaps(joined, marks)
    gutters[:, 0] = gutters[:, 2] = (gutters[:, 0] + gutters[:, 2]) / 2
    return gaps.phrases, gutters
