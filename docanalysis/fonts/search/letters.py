"""Per-letter descriptors for font search: finer than the page's, since thousands of faces lie close together.

A glyph is centred on its centroid and scaled by its spread on each axis. Each letter has its own projection, along
whose axes faces differ much and prints of one face little.
"""

from __future__ import annotations

import math
import string
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from docanalysis.arrays import Floats, Pixels

LETTERS = string.ascii_letters + string.digits
SIDE = 24
SPREAD = 2.3
SIZE = 28  # of a descriptor
TAIL = 6.0  # degrees of freedom; a badly cut letter must not outvote the others


def normalised(glyph: Pixels) -> tuple[Floats, float]:
    """A glyph's patch with its proportions appended, and the log of its vertical spread in pixels."""
    moments = cv2.moments(glyph) if glyph.size else {"m00": 0}
    if not (mass := moments["m00"]):
        return np.zeros(SIDE * SIDE + 1, np.float32), math.nan
    wide, high = (math.sqrt(moments[name] / mass + 0.1) for name in ("mu20", "mu02"))
    step_x, step_y = 2 * SPREAD * wide / SIDE, 2 * SPREAD * high / SIDE
    image: Floats = cv2.copyMakeBorder(glyph, 4, 4, 4, 4, cv2.BORDER_CONSTANT, value=(0,)).astype(np.float32)
    image = cv2.GaussianBlur(image, (0, 0), max(0.45 * step_x, 0.25), sigmaY=max(0.45 * step_y, 0.25))
    x, y = moments["m10"] / mass + 4 - step_x * (SIDE - 1) / 2, moments["m01"] / mass + 4 - step_y * (SIDE - 1) / 2
    patch = cv2.warpAffine(
        image, np.array([[step_x, 0, x], [0, step_y, y]]), (SIDE, SIDE), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    )
    return np.append(patch.ravel() / 255, np.float32(8 * math.log(wide / high))), math.log(high)


@dataclass(frozen=True)
class Projection:
    """All arrays have a row for each of LETTERS. Descriptors are in steps that fit eight bits."""

    axes: Floats  # patch x SIZE
    centres: Floats
    noise: Floats  # clean and worn prints' standard deviations along the axes: LETTERS x 2 x SIZE

    def describe(self, letter: int, patches: Floats) -> Floats:
        return (patches @ self.axes[letter].astype(np.float32) - self.centres[letter]).clip(-127, 127)

    def misfits(
        self, models: Floats, heights: Floats, glyphs: Sequence[tuple[int, Pixels, bool]]
    ) -> tuple[Floats, float]:
        """Negative log likelihoods of faces, and the best face's typical squared deviation under wear.

        `models` is LETTERS x faces x SIZE and `heights` LETTERS x faces. A glyph is (letter, image, whether it stood
        free).
        """
        totals, worn, sizes, weights = np.zeros((2, models.shape[1]), np.float32), [], [], []
        for letter, image, free in glyphs:
            patch, height = normalised(image)
            if math.isnan(height):
                continue
            offsets = models[letter] - self.describe(letter, patch).astype(np.float32)
            squares = (self.noise[letter] ** -2.0) @ np.square(offsets, out=offsets).T
            weights.append(1.0 if free else 0.3)
            totals += weights[-1] * (
                (TAIL + SIZE) / 2 * np.log1p(squares / TAIL) + np.log(self.noise[letter]).sum(1, keepdims=True)
            )
            worn.append(squares[1] / SIZE)
            sizes.append(height - heights[letter].astype(np.float32))
        if not weights:
            return totals[0], math.inf
        # The letters' heights agree with the face's, up to the size of the type.
        deviations = np.nan_to_num(sizes, nan=9.0)
        deviations -= np.average(deviations, 0, weights)
        totals += [
            2.5 * (np.array(weights, np.float32) @ np.log1p((deviations / spread) ** 2 / 4)) for spread in (0.006, 0.02)
        ]
        best = totals[totals.min(1).argmin()]
        return best, float(np.percentile([one[best.argmin()] for one in worn], 65))
