"""Connected components, their size and their neighbours."""

from __future__ import annotations

import cv2
import numpy as np

from docanalysis.arrays import Boxes, Floats, Indices, Pixels, ranges, sort_within, weighted_median


def components(binary: Pixels) -> tuple[Boxes, Floats, Pixels]:
    """Boxes, ink areas, and the label image in which component i has the value i + 1."""
    count, labels = cv2.connectedComponents(binary, connectivity=8)
    # OpenCV's own statistics visit every pixel, which takes three times as long as going by the runs of ink.
    padded = cv2.copyMakeBorder(binary, 0, 0, 1, 1, cv2.BORDER_CONSTANT, value=(0,)).ravel()
    edges = np.flatnonzero(padded[1:] != padded[:-1])
    rows, starts = np.divmod(edges[::2], binary.shape[1] + 2)
    lengths, owner = edges[1::2] - edges[::2], labels[rows, starts].astype(np.intp) - 1
    corners = np.full((4, count - 1), binary.size)
    for corner, values in zip(corners, (starts, rows, -starts - lengths, -rows - 1), strict=True):
        np.minimum.at(corner, owner, values)
    return corners.T * (1.0, 1, -1, -1), np.bincount(owner, lengths, count - 1), labels


def neighbours(boxes: Boxes, step: float) -> tuple[Indices, Indices]:
    """Pairs (left, right) of boxes that follow each other on one of the horizontal lines `step` apart."""
    first = np.ceil(boxes[:, 1] / step).astype(int)
    row, owner = ranges(first, np.maximum(np.ceil(boxes[:, 3] / step).astype(int) - first, 1))
    order = sort_within(boxes[owner, 0], row)
    row, owner = row[order], owner[order]
    same = row[1:] == row[:-1]
    pairs = np.sort(owner[:-1][same] * len(boxes) + owner[1:][same])
    return np.divmod(pairs[np.diff(pairs, prepend=-1) > 0], max(len(boxes), 1))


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
