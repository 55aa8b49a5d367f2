"""How a whole word's ink is spread, against how each face would set it. It needs no cutting into letters.

So it serves joined and broken letters, and it tells alike faces apart by their spacing, which wear does not change.
"""

from __future__ import annotations

import math

import numpy as np

from docanalysis.arrays import Floats, Pixels
from docanalysis.fonts.faces import Raster
from docanalysis.fonts.search.letters import moments

# Of the misfits in the amount, height and vertical spread of the ink along the word, and in the word's proportions.
WEIGHTS = np.array([4, 3, 2.5, 1], np.float32)
NOISE = np.array([1e-3, 3e-4, 1e-3, 3e-4], np.float32)  # the misfits that even the right face has


def blot(raster: Raster | None) -> tuple[float, ...]:
    """A letter as a Gaussian: its centroid from the pen (y down), its two spreads, its ink and its advance."""
    if raster is None:
        return (math.nan,) * 6
    x, y, *rest = moments(raster.ink)
    return raster.left + x, y - raster.top, *rest, raster.advance


def _seen(ink: Pixels, places: Floats, reach: float) -> tuple[Floats, float]:
    """Ink's moments of order 0 to 2 in y, around places along the word; and the word's proportions."""
    x, y, wide, high, mass = moments(ink)
    windows = np.exp(-((places[:, None] - (np.arange(ink.shape[1]) - x) / wide) ** 2) / (2 * reach))
    powers = np.vander((np.arange(len(ink)) - y) / high, 3, increasing=True)
    return (powers.T @ ink @ windows.T / (255 * mass)).astype(np.float32), wide / high


def _expected(blots: Floats, places: Floats, reach: float) -> tuple[Floats, Floats]:
    """As `_seen`, with faces along a last axis."""
    x, y, wide, high, mass, advance = np.moveaxis(blots, 2, 0).astype(np.float32, order="C")
    x += advance.cumsum(0) - advance
    mass /= mass.sum(0)
    x, y = (along - (mass * along).sum(0) for along in (x, y))
    across, down = ((mass * (along**2 + spread**2)).sum(0) for along, spread in ((x, wide), (y, high)))
    variance = wide**2 / across + reach
    shares = np.exp(((places[:, None, None] - x / np.sqrt(across)) ** 2 / (-2 * variance)).clip(min=-30))
    powers = mass * np.sqrt(reach / variance) * np.stack([np.ones_like(y), y / np.sqrt(down), (y**2 + high**2) / down])
    return np.einsum("plf,olf->opf", shares, powers), np.sqrt(across / down)


def misfit(ink: Pixels, blots: Floats) -> Floats:
    """Negative log likelihoods of faces, from their blots of the word's letters (letters x faces x 6)."""
    # Lengths are in the word's own spreads, so the size of the type does not matter.
    places, reach = np.linspace(-1.8, 1.8, 2 * len(blots), dtype=np.float32), (1.4 / len(blots)) ** 2
    (seen, shape), (expected, shapes) = _seen(ink, places, reach), _expected(blots, places, reach)
    errors = expected - seen[..., None]
    tilt = places * seen[0] / np.linalg.norm(places * seen[0])
    errors[1] -= np.outer(tilt, tilt @ errors[1])  # a crop is seldom level
    squares = np.vstack([(errors**2).sum(1) / (seen[0] ** 2).sum(), np.log(shapes / shape) ** 2])
    # By the logarithm, no face gains much where kerning or letter-spacing makes all of them fit badly.
    return WEIGHTS @ np.log1p(np.nan_to_num(squares, nan=1.0) / NOISE[:, None])
