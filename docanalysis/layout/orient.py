"""Which way the lines run, their skew, and the frame in which they are level."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from docanalysis.arrays import Boxes, Floats, Pixels
from docanalysis.layout.binarize import resized, threshold
from docanalysis.layout.components import components, letter_size, side_by_side

MAX_SKEW = 16.0  # degrees
LETTER = 13.0  # height in pixels of a typical letter in the level frame
PROBE_PIXELS = 2_400_000
ENLARGED_PIXELS = 9_000_000  # small type is enlarged up to this, which bounds the memory of an ordinary page
MAX_LEVEL_PIXELS = 80_000_000


@dataclass(frozen=True)
class Frame:
    """The level frame: the page turned upright, deskewed and scaled. Coordinates run along pixel edges."""

    width: int  # of the image
    height: int
    rotation: int = 0  # degrees that the content is turned counter-clockwise in the image
    skew: float = 0.0
    scale: float = 1.0  # level pixels per image pixel

    def turned(self, degrees: int) -> Frame:
        return replace(self, rotation=(self.rotation + degrees) % 360)

    @cached_property
    def _linear(self) -> Floats:
        angle = math.radians(self.rotation + self.skew)
        return np.array([[math.cos(angle), math.sin(angle)], [-math.sin(angle), math.cos(angle)]]) / self.scale

    @cached_property
    def size(self) -> tuple[int, int]:
        width, height = np.ceil(np.abs(self._linear.T) @ (self.width, self.height) * self.scale**2 - 1e-6)
        return max(int(width), 1), max(int(height), 1)

    @cached_property
    def matrix(self) -> Floats:
        """The 2 x 3 map from level to image coordinates."""
        return np.column_stack([self._linear, ((self.width, self.height) - self._linear @ self.size) / 2])

    def to_image(self, points: Floats) -> Floats:
        return points @ self.matrix[:, :2].T + self.matrix[:, 2]

    def to_level(self, points: Floats) -> Floats:
        return np.linalg.solve(self.matrix[:, :2], (points - self.matrix[:, 2]).T).T

    def image_boxes(self, boxes: Boxes) -> Boxes:
        """The upright image boxes around level boxes, inside the image and at least a pixel wide and high."""
        corners = self.to_image(boxes[:, [[0, 1], [2, 1], [0, 3], [2, 3]]])
        low = corners.min(1).round().clip(0, (self.width - 1, self.height - 1))
        return np.hstack([low, corners.max(1).round().clip(low + 1, (self.width, self.height))]).astype(int)


class Pyramid:
    """A page's ink at full size and, as needed, at each half size."""

    def __init__(self, ink: Pixels) -> None:
        self._levels = [ink]

    def at_least(self, scale: float) -> tuple[Pixels, float]:
        """The smallest level whose scale is not much below `scale`, and that scale."""
        depth = min(max(int(-math.log2(scale) + 0.25), 0), int(math.log2(min(self._levels[0].shape))))
        while len(self._levels) <= depth:
            self._levels.append(resized(self._levels[-1], 0.5))
        return self._levels[depth], 0.5**depth

    def level(self, frame: Frame) -> Pixels:
        source, scale = self.at_least(frame.scale)
        matrix = frame.matrix * scale
        matrix[:, 2] += matrix[:, :2].sum(1) / 2 - 0.5  # OpenCV counts from pixel centres
        return cv2.warpAffine(source, matrix, frame.size, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)


def _sharpest_angle(points: Floats, angles: Floats, bin_size: float) -> float:
    """The angle at which the projection profile of the points is most uneven."""
    radians = np.radians(angles)[:, None]
    across = (points[:, 0] * np.sin(radians) + points[:, 1] * np.cos(radians)) / bin_size
    bins = (across - across.min()).astype(int)
    length = int(bins.max()) + 3
    profiles = np.bincount((bins + length * np.arange(len(angles))[:, None]).ravel(), minlength=length * len(angles))
    profiles = profiles.reshape(len(angles), length).astype(float)
    sharpness = ((profiles[:, 2:] + 2 * profiles[:, 1:-1] + profiles[:, :-2]) ** 2).sum(1)
    near_best = sharpness >= sharpness.max() * (1 - 2 / len(points))  # a few letters prove little
    return float(angles[near_best][np.abs(angles[near_best]).argmin()])


def find_skew(letters: Boxes, size: float) -> float:
    """Degrees, counter-clockwise positive, from the feet of letters about `size` pixels high."""
    if len(letters) < 6:
        return 0.0
    feet = np.column_stack([(letters[:, 0] + letters[:, 2]) / 2, letters[:, 3]])[:: len(letters) // 2500 + 1]
    coarse = _sharpest_angle(feet, np.arange(-MAX_SKEW, MAX_SKEW + 0.1, 0.5), size / 3)
    return _sharpest_angle(feet, coarse + np.arange(-0.5, 0.51, 0.04), size / 10)


def _row_evidence(boxes: Boxes) -> float:
    """How much of the ink stands closely side by side; letters are nearer to each other than lines are."""
    size, letters = letter_size(boxes)
    if not size:
        return 0.0
    return float(len(np.unique(side_by_side(boxes[letters], 3, 0.45)[0])))


def find_frame(pyramid: Pyramid) -> Frame:
    """The frame in which lines are level. They may still be upside down: that takes reading them."""
    height, width = pyramid.at_least(1)[0].shape
    wanted = min(math.sqrt(PROBE_PIXELS / (width * height)), 1)
    while True:
        ink, scale = pyramid.at_least(wanted)
        boxes = components(threshold(ink))[0]
        turned = np.column_stack([ink.shape[0] - boxes[:, 3], boxes[:, 0], ink.shape[0] - boxes[:, 1], boxes[:, 2]])
        sideways = _row_evidence(turned) > 1.15 * _row_evidence(boxes) + 2
        boxes = turned if sideways else boxes
        size, letters = letter_size(boxes)
        if size >= 7 or scale == 1 or not len(boxes) or ink.size * 4 > MAX_LEVEL_PIXELS:
            break
        wanted = scale * 2
    if not size:
        return Frame(width, height, scale=scale)
    enlarged = np.clip(math.sqrt(ENLARGED_PIXELS / (width * height)), 1, 2)
    level = float(min(LETTER / size * scale, enlarged, math.sqrt(MAX_LEVEL_PIXELS / (width * height))))
    return Frame(width, height, 90 * sideways, find_skew(boxes[letters], size), level)
