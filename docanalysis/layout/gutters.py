"""Tells the gutters between columns from other gaps. Lengths are in ascenders; boxes are in the level frame.

A gutter is a valley in the vertical projection profile of the lines above and below a gap. The valleys of
tables and lists are no gutters, so those are read row by row.
"""

from __future__ import annotations

import numpy as np

from docanalysis.arrays import Boxes, Floats, Indices, Mask, quantile
from docanalysis.layout.gaps import Gaps
from docanalysis.layout.phrases import Phrases

PROSE_WIDTH = 15  # the narrowest column of running text
LIST_WIDTH = 10  # the narrowest column of an index, which also has to be long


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


def find_gutters(gaps: Gaps, widest: float, known: Boxes, tables: bool = False) -> Boxes:
    """The known gutters, and those through the other gaps up to a width. With `tables`, theirs count too."""
    free = ~gaps.parted_by(known)
    open_ = np.flatnonzero((gaps.width > 0.3) & (gaps.width <= widest) & free)
    obstacles = np.vstack([gaps.phrases.cores, gaps.marks.horizontal_rules])
    found, folds = [], []
    seen = set()
    for batch in np.array_split(open_, len(open_) // 500 + 1):
        valleys = _valleys(obstacles, gaps.left[batch], gaps.right[batch], gaps.y[batch], gaps.unit[batch])
        through = _spanned(valleys, gaps.left, gaps.right, gaps.y) & free
        for index in np.flatnonzero((through.sum(1) >= 2) | (gaps.unlike[batch] & through.any(1))):
            own = np.flatnonzero(through[index])
            spaces = gaps.width[own] < min(0.4 * quantile(gaps.width[own], 0.5), 1.2)
            own = own[~spaces] if spaces.sum() <= 2 else own  # a valley may run on through a word space or two
            if (key := own.tobytes()) not in seen and _is_gutter(gaps, valleys[index], own, tables):
                left, right = quantile(gaps.left[own], 0.8), quantile(gaps.right[own], 0.2)
                top, bottom = _extent(gaps, valleys[index], own)
                if len(own) > 3 and _is_fold(gaps, left, right):
                    folds.append((left, valleys[index, 1], right, valleys[index, 3]))
                else:
                    found.append((left, top, right, bottom))
            seen.add(key)
    return (
        np.vstack([known, *folds, _trim_heads(np.reshape(found, (-1, 4)), gaps.phrases)]) if found or folds else known
    )


def _is_gutter(gaps: Gaps, valley: Floats, own: Indices, tables: bool) -> bool:
    phrases = gaps.phrases
    left, right = np.unique(gaps.first[own]), np.unique(gaps.second[own])
    rows = min(len(left), len(right))
    unit = quantile(np.minimum(phrases.ascenders[gaps.first[own]], phrases.ascenders[gaps.second[own]]), 0.5)
    blank = (gaps.right[own].min() - gaps.left[own].max()) / unit
    ruled = gaps.ruled[own].mean() > 0.5
    if ruled and valley[3] - valley[1] < 16 * unit:
        return True  # between two cells of a grid
    starts = gaps.right[own]
    flush = np.mean(np.abs(starts - quantile(starts, 0.3)) < 0.35 * unit)
    aligned = rows >= 2 and (
        ruled
        or blank > 3.5
        or (rows >= 4 and blank > 1.7)
        or (rows >= 7 and flush > 0.6 and quantile(gaps.width[own], 0.5) > 0.85)
    )
    if not (aligned or (blank > 1.2 and gaps.unlike[own].mean() > 0.6 and _wall(gaps, valley, own[0], unit) >= 5)):
        return False  # word spaces that happen to stand above each other
    if tables:
        return True
    # Between a list's numbers its text sees past them to the next column, so the nearest neighbours decide.
    near = own[gaps.width[own] <= 2 * quantile(gaps.width[own], 0.12) + 0.5] if rows > 4 else own
    if len(near) > 2 and quantile(phrases.widths[gaps.first[near]], 0.8) < 4 * unit:
        return False
    narrow = min(quantile(phrases.widths[side], 0.8) for side in (left, right)) / unit
    if narrow > 7 and rows > 2 and all(_is_centred(gaps, side, unit) for side in (left, right)):
        return True  # authors side by side
    if narrow >= PROSE_WIDTH or (narrow >= LIST_WIDTH and rows >= 12):
        return True
    # Cells of a row share a baseline and a size; marginal notes and side bars don't.
    first, second = gaps.first[own], gaps.second[own]
    level = (
        np.abs(phrases.baseline(first, gaps.left[own]) - phrases.baseline(second, gaps.right[own]))
        < (0.2 if narrow > 8 else 0.4) * unit
    )
    sizes = [quantile(phrases.ascenders[side], 0.6) for side in (left, right)]
    ends = phrases.cores[left[phrases.widths[left] > PROSE_WIDTH * unit], 2]
    justified = narrow > 8 and len(ends) >= 5 and np.mean(np.abs(ends - quantile(ends, 0.6)) < 0.35 * unit) > 0.7
    usual = min(quantile(phrases.widths[side], 0.5) for side in (left, right)) / unit
    return bool(usual > 4 and (justified or level.sum() < 0.7 * rows or max(sizes) > 1.22 * min(sizes)))


def _is_centred(gaps: Gaps, side: Indices, unit: float) -> bool:
    middles = gaps.phrases.cores[side][:, [0, 2]].mean(1)
    return bool(np.ptp(middles) < 0.8 * unit and np.ptp(gaps.phrases.widths[side]) > 2 * unit)


def _is_fold(gaps: Gaps, left: float, right: float) -> bool:
    """Whether a gutter parts the two pages of a spread, each with its own head and foot."""
    width, height = gaps.marks.page
    return width > height and right - left > 7 * gaps.marks.size and abs((left + right) / 2 / width - 0.5) < 0.08


def _extent(gaps: Gaps, valley: Floats, own: Indices) -> tuple[float, float]:
    """A gutter's top and bottom. Where both sides start afresh at one height, what is above is a heading."""
    cores, first = gaps.phrases.cores, own[gaps.y[own].argmin()]
    pair = [gaps.first[first], gaps.second[first]]
    unit, top = gaps.phrases.ascenders[pair].min(), cores[pair, 1].min()
    if len(own) < 4 and not gaps.unlike[own].all() and gaps.phrases.widths[pair].min() < PROSE_WIDTH * unit:
        return top - unit, gaps.y[own].max() + unit  # a few short rows say nothing about the rest of the page
    along = cores[(cores[:, 1] > valley[1] - unit) & (cores[:, 3] < valley[3] + unit)]
    left = along[along[:, 2] <= valley[0]]
    if len(left) and np.ptp(left[:, [0, 2]]) < 0.45 * gaps.phrases.widths[gaps.second[own]].max():
        start, beside = left[:, 1].min(), along[along[:, 0] > valley[0]]
        if not ((beside[:, 3] > start - unit / 2) & (beside[:, 1] < start + 2 * unit)).any():
            return max(start - unit, valley[1]), valley[3]  # a side bar that starts in a break follows what is above
    above = cores[(cores[:, 3] < top) & (cores[:, 1] > valley[1] - unit)]
    pictured = (gaps.marks.pictures[:, 1] < top) & (gaps.marks.pictures[:, 3] > valley[1])
    fresh = len(above) and top - above[:, 3].max() > 2 * unit and not pictured.any()
    return top - unit if fresh else valley[1], valley[3]


def _wall(gaps: Gaps, valley: Floats, gap: int, unit: float) -> int:
    """How many lines along a valley end, or start, just where those at one of its gaps do."""
    cores = gaps.phrases.cores
    along = cores[(cores[:, 1] > valley[1] - unit) & (cores[:, 3] < valley[3] + unit)]
    return int((np.abs(along[:, [2, 0]] - (gaps.left[gap], gaps.right[gap])) < 0.5 * unit).sum(0).max())


def _trim_heads(gutters: Boxes, phrases: Phrases) -> Boxes:
    """End gutters short of a running head or foot, which is read across the page."""
    solid = phrases.cores[phrases.counts >= 2]
    if not len(solid):
        return gutters
    unit = quantile(phrases.ascenders, 0.5)
    head, foot = solid[:, 3].min(), solid[:, 1].max()
    below, above = solid[solid[:, 1] > head, 1], solid[solid[:, 3] < foot, 3]
    trimmed = gutters.copy()
    if len(below) and below.min() - head > 1.6 * unit:
        trimmed[:, 1] = trimmed[:, 1].clip(min=head + unit / 2)
    if len(above) and foot - above.max() > 2 * unit:
        trimmed[:, 3] = trimmed[:, 3].clip(max=foot - unit / 2)
    return trimmed
