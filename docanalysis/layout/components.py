"""Connected components, their size and their neighbours."""

from __future__ import annotations

import cv2
import numpy as np

from docanalysis.arrays import Boxes, Indices, Pixels, ranges, weighted_median


def components(binary: Pixels) -> tuple[Boxes, Indices, Pixels]:
    """Boxes, ink areas, and the label image in which component i has the value i + 1."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(binary, connectivity=8)
    boxes = stats[1:, :4].astype(np.float64)
    boxes[:, 2:] += boxes[:, :2]
    return boxes, stats[1:, 4], labels


def neighbours(boxes: Boxes, step: float) -> tuple[Indices, Indices]:
    """Pairs (left, right) of boxes that follow each other on one of the horizontal lines `step` apart."""
    first = np.ceil(boxes[:, 1] / step).astype(int)
    row, owner = ranges(first, np.maximum(np.ceil(boxes[:, 3] / step).astype(int) - first, 1))
    order = np.lexsort((boxes[owner, 0], row))
    row, owner = row[order], owner[order]
    same = row[1:] == row[:-1]
    return np.divmod(np.unique(owner[:-1][same] * len(boxes) + owner[1:][same]), max(len(boxes), 1))


def side_by_side(boxes: Boxes, step: float, reach: float) -> tuple[Indices, Indices]:
    """Neighbours that could be letters of one line, at most `reach` times their height apart."""
    left, right = neighbours(boxes, step)
    a, b = boxes[left], boxes[right]
    heights = np.stack([a[:, 3] - a[:, 1], b[:, 3] - b[:, 1]])
    low, high = heights.min(0), heights.max(0)
    shared = np.minimum(a[:, 3], b[:, 3]) - np.maximum(a[:, 1], b[:, 1])
    linked = (shared > 0.55 * low) & (high < 2.4 * low) & (b[:, 0] - a[:, 2] < reach * (low + high) / 2)
    return left[linked], right[linked]


def letter_size(boxes: Boxes) -> tuple[float, Indices]:
    """The typical height of the boxes that stand in rows like letters, and which those are. 0 without any."""
    sizes = boxes[:, 2:] - boxes[:, :2]
    plausible = np.flatnonzero((sizes[:, 1] >= 4) & (sizes[:, 0] < 10 * sizes[:, 1]) & (sizes[:, 1] < 12 * sizes[:, 0]))
    if not len(plausible):
        return 0.0, plausible
    left, right = side_by_side(boxes[plausible], 3, 0.7)
    letters = plausible[np.union1d(left, right)] if len(left) else plausible
    heights = sizes[letters, 1]
    return weighted_median(heights, np.minimum(heights, np.percentile(heights, 98))), letters
