"""Where snippets are taken: the four samplers of Lidke (2010), 3.3.3. Each gives up to `count` rows of (y, x) in the
ink.

`depth` is a glyph's distance transform.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeAlias

import cv2
import numpy as np

from docanalysis.arrays import Floats, Indices, kmeans, squared_distances

Sampler: TypeAlias = Callable[[Floats, int], Indices]


def random_points(depth: Floats, count: int) -> Indices:
    ink = np.argwhere(depth > 0)
    return ink[np.random.default_rng(len(ink)).permutation(len(ink))[:count]]


def _nearest_ink(points: Floats, ink: Indices) -> Indices:
    return ink[squared_distances(points, ink.astype(np.float32)).argmin(1)]


def kmeans_points(depth: Floats, count: int) -> Indices:
    """Spread evenly over the ink."""
    ink = random_points(depth, 12 * count)
    return _nearest_ink(kmeans(ink.astype(np.float32), min(count, len(ink)), 8), ink) if len(ink) else ink


def itvq_points(depth: Floats, count: int, rounds: int = 15) -> Indices:
    """Information-theoretic vector quantisation: the ink attracts the points, and they repel each other."""
    ink = random_points(depth, 12 * count)
    if not len(ink):
        return ink
    data, points = ink.astype(np.float32), ink[:count].astype(np.float32)
    for width in np.sqrt(np.count_nonzero(depth) / count) * np.linspace(1.5, 0.6, rounds):
        pull, push = (np.exp(squared_distances(points, others) / (-2 * width**2)) for others in (data, points))
        repulsion = pull.sum() / push.sum() * (push.sum(1, keepdims=True) * points - push @ points)
        points = (pull @ data + 0.5 * repulsion) / (pull.sum(1, keepdims=True) + 1e-9)
    return _nearest_ink(points, ink)


def ridge_points(depth: Floats, count: int) -> Indices:
    """The Laplacian of the distance transform is strongly negative along the middle of each stroke."""
    ridge = np.flatnonzero((cv2.Laplacian(depth, cv2.CV_32F) < -0.7) & (depth > 0))
    chosen = ridge[np.linspace(0, len(ridge) - 1, min(count, len(ridge))).astype(int)]
    return np.column_stack(np.divmod(chosen, depth.shape[1]))


SAMPLERS: dict[str, Sampler] = {
    "random": random_points,
    "k-means": kmeans_points,
    "itvq": itvq_points,
    "laplacian": ridge_points,
}
