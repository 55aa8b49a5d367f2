"""Words and characters by the projection profile of a line. x is in pixels of the line's image."""

from __future__ import annotations

import numpy as np

from docanalysis.arrays import Boxes, Floats, Indices, Pixels


def ink_runs(ink: Pixels) -> Indices:
    """Rows of (left, right) for each stretch of columns with ink. Ink runs from 0 to 255."""
    return np.flatnonzero(np.diff(np.r_[False, ink.max(0) > 110, False])).reshape(-1, 2)


def split_words(ink: Pixels, ascender: float) -> Indices:
    """Rows of (left, right). Word spaces are the gaps that stand out from those between letters."""
    runs = ink_runs(ink)
    if len(runs) < 2:
        return runs
    gaps = runs[1:, 0] - runs[:-1, 1]
    wide = gaps > max(0.27 * ascender, 2 * np.median(gaps))
    return np.column_stack([runs[np.r_[True, wide], 0], runs[np.r_[wide, True], 1]])


def possible_cuts(ink: Pixels, left: int, right: int) -> Floats:
    """Where a word's characters may part, its ends included: in every gap, and at each valley of the profile."""
    profile = np.convolve(ink[:, left:right].sum(0, dtype=float), [0.25, 0.5, 0.25], "same")
    falls, rises = np.flatnonzero(np.diff(profile) < 0), np.flatnonzero(np.diff(profile) > 0)
    turns = np.sort(np.r_[falls, rises])
    valley = np.isin(turns[:-1], falls) & np.isin(turns[1:], rises)
    middles = (turns[:-1][valley] + 1 + turns[1:][valley]) / 2
    low = profile[middles.astype(int)] < 0.55 * profile.max(initial=0)
    return np.r_[left - 1, left + middles[low] + 0.5, right + 1]


def split_characters(ink: Pixels, left: int, right: int, count: int) -> Floats:
    """`count` + 1 cuts for a word with that many characters: near even steps, at the thinnest columns."""
    profile = ink[:, left:right].sum(0, dtype=float)
    even = np.linspace(0, right - left, count + 1)
    if count < 2 or not profile.any():
        return even + left
    distance = np.abs(np.arange(len(profile)) + 0.5 - even[1:-1, None]) / (even[1] / 2)
    cuts = (profile / profile.max() + 0.4 * distance**2).argmin(1) + 0.5
    return np.r_[0, np.sort(cuts), right - left] + left


def ink_boxes(ink: Pixels, left: Floats, right: Floats) -> Boxes:
    """The box of the ink between each pair of cuts, which are in order; the whole cell where there is none."""
    start = left.round().astype(int).clip(0, ink.shape[1] - 2)
    stop = right.round().astype(int).clip(start + 1, ink.shape[1] - 1)
    # One bit for each row makes a column's ink a single number.
    packed = np.zeros(ink.shape[1], np.uint64)
    for row, inked in enumerate(ink > 110):
        packed |= inked.astype(np.uint64) << np.uint64(row)
    cells = np.bitwise_or.reduceat(packed, np.column_stack([start, stop]).ravel())[::2]
    rows = np.unpackbits(np.ascontiguousarray(cells, "<u8").view(np.uint8).reshape(-1, 8), 1, len(ink), "little")
    columns = np.r_[-1, np.flatnonzero(packed), len(packed)]
    first, last = columns[np.searchsorted(columns, start)], columns[np.searchsorted(columns, stop) - 1] + 1
    top, bottom = rows.argmax(1), len(ink) - rows[:, ::-1].argmax(1)
    empty = np.column_stack([start, np.full_like(top, len(ink) // 2), stop, np.full_like(top, len(ink) * 3 // 4)])
    return np.where(cells[:, None] > 0, np.column_stack([first, top, last, bottom]), empty).astype(float)
