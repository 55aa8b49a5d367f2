"""From a grey page to ink: even paper, dark type, and a threshold."""

from __future__ import annotations

import cv2
import numpy as np

from docanalysis.arrays import Floats, Indices, Pixels
from docanalysis.layout.components import components, letter_size

SHARE = 0.37
PAPER_GRID = 450  # cells along the longer side in which the paper is measured


def square(size: float) -> Pixels:
    side = 2 * int(size / 2) + 1
    return np.ones((side, side), np.uint8)


def resized(image: Pixels, scale: float) -> Pixels:
    """Scale by exactly `scale`. Halving first is several times faster than area averaging at any ratio."""
    while scale <= 0.5 and min(image.shape) > 1:
        image = cv2.resize(
            image[: len(image) & ~1, : image.shape[1] & ~1], None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA
        )
        scale *= 2
    if scale == 1 or min(image.shape) * scale < 1:
        return image
    return cv2.resize(image, None, fx=scale, fy=scale)


def _grid(grey: Pixels) -> int:
    """The side in pixels of the cells in which the paper is measured: a power of two."""
    step = 1 << max(round(np.log2(max(grey.shape) / PAPER_GRID)), 0)
    return min(step, 1 << int(np.log2(max(min(grey.shape) // 8, 1))))


def _dark_areas(small: Pixels, paper: float) -> list[Indices]:
    """Outlines of the solid, roughly rectangular areas that are much darker than the paper."""
    dark = (small < 0.66 * paper).astype(np.uint8)
    if not cv2.erode(dark, square(3)).any():
        return []
    solid = cv2.morphologyEx(cv2.morphologyEx(dark, cv2.MORPH_CLOSE, square(3)), cv2.MORPH_OPEN, square(5))
    outlines = cv2.findContours(solid, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    return [one for one in outlines if cv2.contourArea(one) > max(0.8 * np.prod(cv2.minAreaRect(one)[1]), 150)]


def toned_areas(grey: Pixels) -> list[Floats]:
    """Outlines, in image pixels, of what may be photographs. `flatten` takes their smooth parts for paper."""
    step = _grid(grey)
    small = cv2.blur(grey[:: max(step // 2, 1), :: max(step // 2, 1)], (2, 2))[:: min(step, 2), :: min(step, 2)]
    outlines = _dark_areas(small, 1.25 * float(np.percentile(small[::2, ::2], 90)))
    return [one[:, 0] * step for one in outlines if one.min() > 0 and (one.max((0, 1)) + 1 < small.shape[::-1]).all()]


def _reverse_bands(grey: Pixels, small: Pixels, step: int) -> Pixels | None:
    """The page with light-on-dark areas turned dark-on-light, or None where it has none."""
    paper = float(np.percentile(small[::2, ::2], 98))
    result = None
    for outline in _dark_areas(small, paper):
        x, y, width, height = cv2.boundingRect(outline)
        window = np.s_[y * step : (y + height) * step, x * step : (x + width) * step]
        area = grey[window]
        inside = np.zeros_like(area)
        cv2.fillConvexPoly(inside, (cv2.convexHull(outline) - (x, y)) * step + step // 2, (1,))
        if not _holds_light_type(area, cv2.erode(inside, square(2 * step), borderValue=(0,))):
            continue
        result = grey.copy() if result is None else result
        ground = float(np.median(area[inside > 0]))
        turned = cv2.convertScaleAbs(
            cv2.subtract(area, np.full_like(area, ground)), alpha=paper / max(paper - ground, 1)
        )
        np.copyto(result[window], cv2.subtract(np.full_like(area, paper), turned), where=inside > 0)
        cv2.polylines(result, [cv2.convexHull(outline) * step + step // 2], True, (float(paper),), 2 * step + 1)
    return result


def _holds_light_type(area: Pixels, inside: Pixels) -> bool:
    area = cv2.GaussianBlur(area, (5, 5), 1.3)  # the ground may be a halftone
    values = area[inside > 0][::3]
    if len(values) < 50:
        return False
    darkest, ground, lightest = np.percentile(values, (2, 40, 99.7))
    contrast = lightest - ground
    if contrast < 30 or ground - darkest > 0.5 * contrast or np.mean(np.abs(values - ground) < 0.22 * contrast) < 0.55:
        return False
    boxes, areas, _ = components(((area > ground + contrast / 2) & (inside > 0)).astype(np.uint8))
    size, letters = letter_size(boxes)
    filled = areas[letters] / (boxes[letters, 2:] - boxes[letters, :2]).prod(1)
    return bool(
        size >= 6 and len(letters) >= 3 and areas[letters].sum() > 0.75 * areas.sum() and np.median(filled) < 0.66
    )


def flatten(grey: Pixels) -> Pixels:
    """Ink from 0 (paper) to 255 (black), with uneven light, tints and highlighting divided out."""
    step = _grid(grey)
    fine = resized(grey, 1 / min(step, 2))
    small = resized(fine, min(step, 2) / step)
    if (turned := _reverse_bands(grey, small, step)) is not None:
        grey, fine = turned, resized(turned, 1 / min(step, 2))
    pool = max(step // 2, 1)
    lightest = cv2.dilate(fine, np.ones((pool, pool), np.uint8))[pool // 2 :: pool, pool // 2 :: pool]
    longer, shorter = max(grey.shape), min(grey.shape)
    near = cv2.morphologyEx(lightest, cv2.MORPH_CLOSE, square(max(longer / 120, min(shorter / 4, 25)) / step))
    far = cv2.morphologyEx(near, cv2.MORPH_CLOSE, square(max(longer / 30, min(shorter, 120)) / step))
    # What is wide and much darker than its surroundings is a thick stroke, not a tint.
    paper = cv2.blur(np.where(near > 0.55 * far, near, far), (3, 3))
    paper = np.maximum(paper, np.uint8(0.25 * paper.max() + 1))
    ink = cv2.bitwise_not(cv2.divide(grey, cv2.resize(paper, grey.shape[::-1]), scale=255))
    grain = float(np.median(ink[::8, ::8]))  # the lightest pixels are lighter than the paper
    return cv2.subtract(ink, (grain,), dst=ink) if 0 < grain < 64 else ink  # type: ignore[call-overload]


def threshold(ink: Pixels) -> Pixels:
    """1 where ink passes a share of the darkest strokes nearby, and stands out from the paper's grain."""
    sample = np.ascontiguousarray(ink[::3, ::3])
    split = cv2.threshold(sample, 0, 1, cv2.THRESH_OTSU)[0]
    strokes = sample[sample > split]
    stroke = float(np.median(strokes)) if len(strokes) else 255.0
    floor = max(0.36 * stroke, 3.5 * float(np.percentile(sample[::2, ::2], 65)), 22)
    floor = min(floor, max(0.8 * stroke, 22))
    peaks = cv2.dilate(ink, np.ones((4, 4), np.uint8))[min(2, len(ink) - 1) :: 4, min(2, ink.shape[1] - 1) :: 4]
    peaks = cv2.blur(cv2.dilate(peaks, square(5)), (3, 3))
    level = np.maximum(cv2.convertScaleAbs(peaks, alpha=SHARE), np.uint8(floor))
    return (ink > cv2.resize(level, ink.shape[::-1])).view(np.uint8)


def sharp_marks(ink: Pixels, sharp: float) -> Pixels:
    """`threshold`, without the marks that have no sharp edge: show-through, stains and the paper's grain.

    An edge counts from `sharp` times the steepness of the type's.
    """
    binary = threshold(ink)
    edges = cv2.morphologyEx(ink, cv2.MORPH_GRADIENT, square(3))
    inked = np.flatnonzero(binary.view(bool))
    if not len(inked):
        return binary
    steepness = edges.ravel()[inked]
    count, labels = cv2.connectedComponents(binary)
    owner, kept = labels.ravel()[inked].astype(np.intp), np.zeros(count, bool)
    kept[owner[steepness >= sharp * np.percentile(steepness[::5], 90)]] = True
    binary.ravel()[inked[~kept[owner]]] = 0
    return binary


def binarize(grey: Pixels) -> Pixels:
    """1 for ink and 0 for paper, at the size of `grey`."""
    return sharp_marks(cv2.GaussianBlur(flatten(grey), (0, 0), 0.8), 0.55)
