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


def moments(ink: Pixels) -> tuple[float, float, float, float, float]:
    """Centroid (x, y down), standard deviations about it, and amount of ink, all in pixels. There has to be ink."""
    found = cv2.moments(ink)
    mass = found["m00"]
    wide, high = (math.sqrt(found[name] / mass + 0.1) for name in ("mu20", "mu02"))
    return found["m10"] / mass, found["m01"] / mass, wide, high, mass / 255


def normalised(glyph: Pixels) -> tuple[Floats, float]:
    """A glyph's patch with its proportions appended, and the log of its vertical spread in pixels."""
    if not glyph.any():
        return np.zeros(SIDE * SIDE + 1, np.float32), math.nan
    x, y, wide, high, _ = moments(glyph)
    step_x, step_y = 2 * SPREAD * wide / SIDE, 2 * SPREAD * high / SIDE
    image: Floats = cv2.copyMakeBorder(glyph, 4, 4, 4, 4, cv2.BORDER_CONSTANT, value=(0,)).astype(np.float32)
    image = cv2.GaussianBlur(image, (0, 0), max(0.45 * step_x, 0.25), sigmaY=max(0.45 * step_y, 0.25))
    x, y = x + 4 - step_x * (SIDE - 1) / 2, y + 4 - step_y * (SIDE - 1) / 2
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
    drift: Floats  # how wear moves a word's letters together, in standard deviations: LETTERS x directions x SIZE

    def describe(self, letter: int, patches: Floats) -> Floats:
        return (patches @ self.axes[letter].astype(np.float32) - self.centres[letter]).clip(-127, 127)

    def misfits(
        self, models: Floats, heights: Floats, glyphs: Sequence[tuple[int, Pixels, bool]]
    ) -> tuple[Floats, float]:
        """Negative log likelihoods of faces, and the best face's typical squared deviation under wear.

        `models` is LETTERS x faces x SIZE and `heights` LETTERS x faces. A glyph is (letter, image, whether it stood
        free).
        """
        shapes = [(letter, *normalised(image), 1.0 if free else 0.3) for letter, image, free in glyphs]
        if not (shapes := [shape for shape in shapes if not math.isnan(shape[2])]):
            return np.zeros(models.shape[1]), math.inf
        letters, patches, own_heights, weights = map(np.array, zip(*shapes, strict=True))
        weights = weights.astype(np.float32)
        squares = np.zeros((2, len(letters), models.shape[1]), np.float32)  # clean and worn
        pulls = self.drift[letters] / self.noise[letters, 1:] ** 2
        along = np.zeros((*pulls.shape[:2], models.shape[1]), np.float32)
        for row, (letter, patch) in enumerate(zip(letters, patches, strict=True)):
            offsets = models[letter] - self.describe(letter, patch).astype(np.float32)
            along[row] = pulls[row] @ offsets.T
            squares[:, row] = (self.noise[letter] ** -2.0) @ np.square(offsets, out=offsets).T
        # Ink that has spread makes every letter heavier, which must count against a face only once.
        overlaps = pulls @ self.drift[letters].transpose(0, 2, 1)
        stiffness = np.tensordot(weights, overlaps, 1) + np.eye(pulls.shape[1], dtype=np.float32)
        amounts = np.linalg.inv(stiffness) @ np.tensordot(weights, along, 1)
        squares[1] += np.einsum("ldf,df->lf", overlaps @ amounts - 2 * along, amounts)
        totals = weights @ ((TAIL + SIZE) / 2 * np.log1p(squares.clip(0) / TAIL))
        totals += (weights @ np.log(self.noise[letters]).sum(2))[:, None]
        totals[1] += ((amounts**2).sum(0) + np.linalg.slogdet(stiffness)[1]) / 2
        sizes = own_heights[:, None].astype(np.float32) - heights[letters]
        # The letters' heights agree with the face's, up to the size of the type.
        deviations = np.nan_to_num(sizes, nan=9.0)
        deviations -= np.average(deviations, 0, weights)
        totals += [2.5 * (weights @ np.log1p((deviations / spread) ** 2 / 4)) for spread in (0.006, 0.02)]
        best = totals[totals.min(1).argmin()]
        return best, float(np.percentile(squares[1, :, best.argmin()], 65)) / SIZE
