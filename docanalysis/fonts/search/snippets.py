"""Letter snippets (Lidke 2010, chapter 3): a font as a histogram of small shapes, which needs no reading."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import cv2
import numpy as np

from docanalysis.arrays import Floats, Mask, Pixels, nearest, squared_distances
from docanalysis.fonts.search.samplers import Sampler, ridge_points

SIGMA = 3  # a patch reaches this many stroke radii from its centre
SIDE = 10
GLYPH_SIZE = 72  # pixels along its longer side to which a glyph is scaled
POINTS = 50  # for each glyph
WEIGHT_TOLERANCE = 0.1
_EDGES = np.linspace(-SIGMA, SIGMA, SIDE + 1, dtype=np.float32)


@dataclass(frozen=True)
class Snippets:
    patches: Floats  # a row of SIDE² for each
    places: Floats  # each one's stroke radius and place in its glyph, and that glyph's proportions
    weights: Floats  # of each glyph: its thickest stroke against its size

    def features(self, placed: bool) -> Floats:
        """`placed` is our addition: a stroke-scaled patch alone has lost its weight and where it was."""
        return np.hstack([self.patches, self.places]) if placed else self.patches


def take_snippets(glyphs: Iterable[Pixels], sampler: Sampler = ridge_points, points: int = POINTS) -> Snippets:
    patches, places, weights = [np.zeros((0, SIDE * SIDE), np.float32)], [np.zeros((0, 4), np.float32)], []
    for glyph in glyphs:
        x, y, width, height = cv2.boundingRect((glyph > 0.4 * glyph.max(initial=0)).view(np.uint8))
        if min(width, height) < 2:
            continue
        scale = GLYPH_SIZE / max(width, height)
        padded = cv2.copyMakeBorder(glyph, 2, 2, 2, 2, cv2.BORDER_CONSTANT, value=(0,))[
            y : y + height + 4, x : x + width + 4
        ]
        ink = cv2.resize(
            padded, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA if scale < 0.8 else cv2.INTER_CUBIC
        )
        depth = cv2.distanceTransform((ink > 0.5 * ink.max()).view(np.uint8), cv2.DIST_L2, 5)
        if not len(at := sampler(depth, points)):
            continue
        radii = depth[at[:, 0], at[:, 1], None].clip(max=GLYPH_SIZE)
        # Each cell's mean comes from the integral image at the cell's corners.
        rows, columns = (at[:, [axis]].astype(np.float32) + 0.5 + radii * _EDGES for axis in (0, 1))
        sums = cv2.integral(ink, sdepth=cv2.CV_32F)
        corners = cv2.remap(
            sums,
            np.tile(columns, SIDE + 1),
            rows.repeat(SIDE + 1, 1),
            cv2.INTER_LINEAR,
            borderMode=cv2.BORDER_REPLICATE,
        )
        cells = np.diff(np.diff(corners.reshape(-1, SIDE + 1, SIDE + 1), axis=1), axis=2).reshape(len(at), -1)
        patches.append(cells / (float(ink.max()) * (radii * 2 * SIGMA / SIDE) ** 2))
        shape = np.full((len(at), 1), 5 * np.log(width / height))
        places.append(np.hstack([5 * np.log(radii), 3 * at / ink.shape, shape], dtype=np.float32))
        weights.append(min(depth.max(), GLYPH_SIZE) / GLYPH_SIZE)
    return Snippets(np.vstack(patches), np.vstack(places), np.array(weights))


def histogram(features: Floats, vocabulary: Floats) -> Floats:
    """The share of each visual word."""
    return np.bincount(nearest(features, vocabulary), minlength=len(vocabulary)).astype(np.float32) / max(
        len(features), 1
    )


def _kullback_leibler(query: Floats, faces: Floats) -> Floats:
    seen = np.flatnonzero(query)
    return query[seen] @ (np.log(query[seen, None]) - np.log(faces[seen] + 2e-5))


# Each takes a query's histogram, and the faces' as columns.
DISTANCES: dict[str, Callable[[Floats, Floats], Floats]] = {
    "l1": lambda query, faces: np.abs(faces - query[:, None]).sum(0),
    "l2": lambda query, faces: np.sqrt(((faces - query[:, None]) ** 2).sum(0)),
    "kullback-leibler": _kullback_leibler,
    "bhattacharyya": lambda query, faces: -np.log(np.sqrt(query) @ np.sqrt(faces) + 1e-9),
}


def of_fitting_weight(weights: Floats, ranges: Floats) -> Mask:
    """The faces whose range of glyph weights (least, greatest) holds the query's typical one; all, if none does."""
    typical = np.median(weights)
    fitting = (ranges[:, 0] * (1 - WEIGHT_TOLERANCE) <= typical) & (typical <= ranges[:, 1] * (1 + WEIGHT_TOLERANCE))
    return fitting if fitting.any() else ~fitting


def serif_votes(patches: Floats, known: Floats, serif: Mask, neighbours: int = 7) -> Floats:
    """For each patch, the share of its nearest known patches that come from faces with serifs."""
    return serif[np.argpartition(squared_distances(patches, known), neighbours, axis=1)[:, :neighbours]].mean(1)
