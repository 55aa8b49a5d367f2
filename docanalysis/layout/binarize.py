"""From a grey page to ink: even paper, dark type, and a threshold."""

from __future__ import annotations

import cv2
import numpy as np

from docanalysis.arrays import Pixels
from docanalysis.layout.components import components, letter_size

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


def _reverse_bands(grey: Pixels, small: Pixels, step: int) -> Pixels | None:
    """The page with light-on-dark areas turned dark-on-light, or None where it has none."""
    paper = np.percentile(small[::2, ::2], 98)
    dark = (small < 0.66 * paper).astype(np.uint8)
    if not cv2.erode(dark, square(3)).any():
        return None
    solid = cv2.morphologyEx(cv2.morphologyEx(dark, cv2.MORPH_CLOSE, square(3)), cv2.MORPH_OPEN, square(5))
    result = None
    for outline in cv2.findContours(solid, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        x, y, width, height = cv2.boundingRect(outline)
        if min(width, height) < 6 or width * height < 200:
            continue
        if cv2.contourArea(outline) < 0.8 * np.prod(cv2.minAreaRect(outline)[1]):
            continue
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
    area = cv2.blur(area, (3, 3))  # the ground may be a halftone
    values = area[inside > 0][::3]
    if len(values) < 50:
        return False
    darkest, ground, lightest = np.percentile(values, (2, 40, 99.7))
    contrast = lightest - ground
    if contrast < 60 or ground - darkest > 0.35 * contrast or np.mean(np.abs(values - ground) < 0.15 * contrast) < 0.55:
        return False
    boxes, areas, _ = components(((area > ground + contrast / 2) & (inside > 0)).astype(np.uint8))
    size, letters = letter_size(boxes)
    filled = areas[letters] / (boxes[letters, 2:] - boxes[letters, :2]).prod(1)
    return bool(
        size >= 6 and len(letters) >= 3 and areas[letters].sum() > 0.75 * areas.sum() and np.median(filled) < 0.66
    )


def flatten(grey: Pixels) -> Pixels:
    """Ink from 0 (paper) to 255 (black), with uneven light, tints and highlighting divided out."""
    step = 1 << max(round(np.log2(max(grey.shape) / PAPER_GRID)), 0)
    step = min(step, 1 << int(np.log2(max(min(grey.shape) // 8, 1))))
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


def threshold(ink: Pixels, share: float = 0.5) -> Pixels:
    """1 where ink passes `share` of the darkest strokes nearby. Faint marks among dark type are show-through."""
    sample = np.ascontiguousarray(ink[::3, ::3])
    split = cv2.threshold(sample, 0, 1, cv2.THRESH_OTSU)[0]
    strokes = sample[sample > split]
    stroke = float(np.median(strokes)) if len(strokes) else 255.0
    floor = max(0.36 * stroke, 3.5 * float(np.percentile(sample[::2, ::2], 65)), 22)
    floor = min(floor, max(0.8 * stroke, 22))
    peaks = cv2.dilate(ink, np.ones((4, 4), np.uint8))[min(2, len(ink) - 1) :: 4, min(2, ink.shape[1] - 1) :: 4]
    peaks = cv2.blur(cv2.dilate(peaks, square(5)), (3, 3))
    level = np.maximum(cv2.convertScaleAbs(peaks, alpha=share), np.uint8(floor))
    return cv2.compare(ink, cv2.resize(level, ink.shape[::-1]), cv2.CMP_GT) & 1


def binarize(grey: Pixels) -> Pixels:
    """1 for ink and 0 for paper, at the size of `grey`."""
    return threshold(flatten(grey))
