"""Stacks lines into blocks and parts those into paragraphs. Boxes run from the tall letters' top to the baseline."""

from __future__ import annotations

import numpy as np

from docanalysis.arrays import Boxes, Indices, groups, members
from docanalysis.layout.components import neighbours


def stack_lines(lines: Boxes, rules: Boxes, gutters: Boxes) -> list[Indices]:
    """Groups of lines, each from top to bottom, in which every line has just one line close below it."""
    heights = lines[:, 3] - lines[:, 1]
    obstacles = np.vstack([lines, rules[rules[:, 2] - rules[:, 0] > 0]])
    upper, lower = neighbours(obstacles[:, [1, 0, 3, 2]], float(np.median(heights)))
    text = (upper < len(lines)) & (lower < len(lines))
    upper, lower = upper[text], lower[text]
    pitch, unit = lines[lower, 3] - lines[upper, 3], np.minimum(heights[upper], heights[lower])
    nearest_below, nearest_above = np.full((2, len(lines)), np.inf)
    np.minimum.at(nearest_below, upper, pitch)
    np.minimum.at(nearest_above, lower, pitch)
    direct = (pitch < nearest_below[upper] + unit) & (pitch < nearest_above[lower] + unit)
    upper, lower, pitch, unit = upper[direct], lower[direct], pitch[direct], unit[direct]
    alone = (np.bincount(upper, minlength=len(lines))[upper] == 1) & (
        np.bincount(lower, minlength=len(lines))[lower] == 1
    )
    usual = np.minimum(nearest_above[upper], nearest_below[lower])
    close = (pitch < 4.2 * unit) & (pitch < 1.22 * usual + 0.1 * unit) & ((pitch < 2.6 * unit) | (usual < 1.2 * pitch))
    # A line that reaches across a gutter's end is above or below the columns, not in one.
    flanks = (gutters[:, 1] < lines[:, 3:4]) & (lines[:, 1:2] < gutters[:, 3])
    spans = (lines[:, 0:1] < gutters[:, 0]) & (gutters[:, 0] < lines[:, 2:3])
    leaves = np.zeros(len(upper), bool)
    for beside, across in ((flanks[upper], spans[lower]), (flanks[lower], spans[upper])):
        leaves |= beside.any(1) & (across | ~beside).all(1)
    widths = lines[:, 2] - lines[:, 0]
    measure = widths.copy()  # a paragraph's last line has the measure of the line above it
    np.maximum.at(measure, lower[alone], widths[upper[alone]])
    leaves &= np.maximum(measure[upper], widths[lower]) > 1.6 * np.minimum(measure[upper], widths[lower])
    linked = alone & close & ~leaves & (np.maximum(heights[upper], heights[lower]) < 1.25 * unit)
    return [stack[np.argsort(lines[stack, 3])] for stack in members(groups(len(lines), upper[linked], lower[linked]))]


def split_paragraphs(stack: Indices, lines: Boxes) -> list[Indices]:
    """Part a stack where a line is indented, or hangs out, after a line that ends a paragraph."""
    if len(stack) < 3:
        return [stack]
    left, top, right, bottom = lines[stack].T
    unit = float(np.median(bottom - top))
    if np.ptp(left + right) < 1.5 * unit < np.ptp(left):
        return [stack]  # centred
    # Margins are judged among near lines, since text may flow around a picture.
    near = (np.arange(len(stack))[:, None] + np.arange(-3, 4)).clip(0, len(stack) - 1)
    short = (right < np.sort(right[near])[:, -2] - 2.5 * unit)[:-1]
    step = np.diff(left) / unit
    inward, outward = (step > 0.6) & (step < 8), (step < -0.6) & (step > -8)
    indented = (left > left[near].min(1) + 0.6 * unit)[1:]
    hanging = (inward & ~short).sum() + (outward & short).sum() - (inward & short).sum() - (outward & ~short).sum()
    if hanging > 0 or (hanging == 0 and inward[0] and not short[0]):
        starts = outward | (~indented & ~inward & (short | np.r_[inward[1:], False]))
    else:
        starts = (inward & (short | np.r_[outward[1:], True])) | (short & indented & ~outward)
    return np.split(stack, np.flatnonzero(starts) + 1)
