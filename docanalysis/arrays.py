"""Array types and helpers. Boxes are rows of (left, top, right, bottom), with right and bottom just outside."""

from __future__ import annotations

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Pixels: TypeAlias = NDArray[Any]  # uint8; OpenCV's annotations promise no more
Floats: TypeAlias = NDArray[Any]
Indices: TypeAlias = NDArray[Any]
Mask: TypeAlias = NDArray[Any]
Boxes: TypeAlias = NDArray[Any]


def quantile(values: Floats, share: float) -> float:
    """The nearest rank. NumPy's own takes many times as long on a few values."""
    return float(np.sort(values)[round(share * (len(values) - 1))])


def weighted_median(values: Floats, weights: Floats) -> float:
    order = np.argsort(values)
    total = np.cumsum(weights[order])
    return float(values[order[np.searchsorted(total, total[-1] / 2)]])


def ranges(starts: Indices, counts: Indices) -> tuple[Indices, Indices]:
    """The ranges start..start+count laid end to end, and for each value the number of its range."""
    owner = np.repeat(np.arange(len(counts)), counts)
    return np.arange(len(owner)) + (starts - np.cumsum(counts) + counts)[owner], owner


def groups(count: int, first: Indices, second: Indices) -> Indices:
    """A group number from 0 for each of `count` items, where each first[i] is joined to second[i]."""
    root = np.arange(count)
    while (root[first] != root[second]).any():
        low, high = np.minimum(root[first], root[second]), np.maximum(root[first], root[second])
        np.minimum.at(root, high, low)
        while (root[root] != root).any():
            root = root[root]
    return np.unique(root, return_inverse=True)[1]


def members(group: Indices) -> list[Indices]:
    """For each group number from 0, the indices that have it."""
    return np.split(np.argsort(group, kind="stable"), np.cumsum(np.bincount(group))[:-1]) if len(group) else []


def sort_within(values: Floats, group: Indices) -> Indices:
    """The order by group, then by value. Values are coordinates, far below a million; one key sorts faster than two."""
    return np.argsort(group * 4e6 + values)


def group_quantile(values: Floats, group: Indices, share: float) -> Floats:
    counts = np.bincount(group)
    return values[sort_within(values, group)][np.cumsum(counts) - counts + np.round(share * (counts - 1)).astype(int)]


def group_boxes(boxes: Boxes, group: Indices) -> Boxes:
    counts = np.bincount(group)
    ordered, starts = boxes[np.argsort(group, kind="stable")], np.cumsum(counts) - counts
    return np.hstack([np.minimum.reduceat(ordered[:, :2], starts), np.maximum.reduceat(ordered[:, 2:], starts)])


def log_sum_exp(values: Floats, axis: int = -1) -> Floats:
    top = values.max(axis, keepdims=True)
    return np.log(np.exp(values - top).sum(axis)) + top.squeeze(axis)


def softmax(values: Floats, axis: int = -1) -> Floats:
    raised = np.exp(values - values.max(axis, keepdims=True))
    return raised / raised.sum(axis, keepdims=True)


def sigmoid(values: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(values / 2)


def squared_distances(points: Floats, others: Floats) -> Floats:
    return ((points**2).sum(1)[:, None] + (others**2).sum(1) - 2 * points @ others.T).clip(0)


def nearest(points: Floats, centres: Floats) -> Indices:
    scores = points @ centres.T
    scores -= (centres**2).sum(1) / 2
    return scores.argmax(1)


def kmeans(points: Floats, count: int, rounds: int) -> Floats:
    """Lloyd's algorithm, starting from the first points."""
    centres = points[:count].copy()
    for _ in range(rounds):
        cluster = np.concatenate([nearest(part, centres) for part in np.array_split(points, len(points) // 8000 + 1)])
        sizes = np.bincount(cluster, minlength=count)
        sums = np.column_stack([np.bincount(cluster, column, count) for column in points.T])
        centres[sizes > 0] = sums[sizes > 0] / sizes[sizes > 0, None]
    return centres
