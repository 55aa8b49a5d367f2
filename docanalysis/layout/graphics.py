"""Sets rules, pictures, borders and specks aside from the type. Everything is in the level frame."""

from __future__ import annotations

from dataclasses import dataclass, replace

import cv2
import numpy as np

from docanalysis.arrays import Boxes, Floats, Mask, Pixels, group_boxes, groups
from docanalysis.layout.binarize import square
from docanalysis.layout.components import components, letter_size, side_by_side

CROWDED = 20_000  # components; a page with more is a newspaper, a poster or noise


@dataclass(frozen=True)
class Marks:
    """The ink of a page, sorted."""

    page: tuple[int, int]  # width and height
    size: float  # height of a typical letter
    type: Boxes  # letters, pieces of letters and punctuation
    horizontal_rules: Boxes
    vertical_rules: Boxes
    pictures: Boxes


def inside(boxes: Boxes, areas: Boxes) -> Mask:
    """Boxes x areas: whether the box's centre lies in the area."""
    centres = (boxes[:, None, :2] + boxes[:, None, 2:]) / 2
    return ((centres >= areas[:, :2]) & (centres <= areas[:, 2:])).all(2)


def _straight(ink: Pixels, length: float, size: float) -> tuple[Boxes, Pixels]:
    """Thin horizontal strokes at least `length` long, and their pixels."""
    thickened = cv2.dilate(ink, np.ones((3, 1), np.uint8))  # a rule is never quite level
    strokes = cv2.morphologyEx(thickened, cv2.MORPH_OPEN, np.ones((1, int(length) | 1), np.uint8), borderValue=(0,))
    if not strokes.any():
        return np.zeros((0, 4)), strokes
    boxes, areas, labels = components(strokes)
    widths = boxes[:, 2] - boxes[:, 0]
    # Run-together serifs pass the opening too, but only once thickened.
    filled = np.bincount(labels[(ink & strokes) > 0], minlength=len(boxes) + 1)[1:]
    thin = (areas / widths < 0.6 * size + 2) & (filled > 0.95 * widths)
    return boxes[thin], np.r_[0, thin].astype(np.uint8)[labels]


def _take_apart(ink: Pixels, size: float) -> tuple[Boxes, Boxes, Boxes, Floats]:
    """A large component's horizontal rules, its vertical rules, and the boxes and areas of what is left."""
    horizontal, across = _straight(ink, 5 * size, size)
    vertical, down = _straight(np.ascontiguousarray(ink.T), 4 * size, size)
    rest, areas, _ = components(ink * ((across == 0) & (cv2.dilate(down.T, square(3)) == 0)))
    return horizontal, vertical[:, np.array([1, 0, 3, 2])], rest, areas


def _display_type(boxes: Boxes, size: float) -> Mask:
    """Large components that stand in a row of three or more on one baseline."""
    left, right = side_by_side(boxes, size, 0.8)
    heights = boxes[:, 3] - boxes[:, 1]
    level = np.abs(boxes[left] - boxes[right])[:, [1, 3]].min(1) < 0.1 * heights[left]
    row = groups(len(boxes), left[level], right[level])
    return (np.bincount(row)[row] >= 3) & (boxes[:, 2] - boxes[:, 0] < 3 * heights)


def _merge_overlapping(boxes: Boxes, margin: float) -> Boxes:
    if not len(boxes):
        return boxes
    near = (boxes[:, None, :2] < boxes[:, 2:] + margin).all(2)
    return group_boxes(boxes, groups(len(boxes), *np.nonzero(near & near.T)))


def _speckled(specks: Boxes, shape: tuple[int, ...], size: float) -> Mask:
    """Cells three letters wide that hold more dots than any text: halftone, stipple or noise."""
    counts = np.zeros((int(shape[0] / size / 3) + 1, int(shape[1] / size / 3) + 1), np.float32)
    np.add.at(counts, tuple((specks[:, 1::-1] / size / 3).astype(int).T), 1)
    return cv2.blur(counts, (3, 3)) > 14


def _without_word_ends(grain: Mask, boxes: Boxes, size: float) -> Mask:
    """The cells are coarse, so a word beside a halftone may reach into one."""
    if not grain.any():
        return grain
    letters = np.flatnonzero(boxes[:, 3] - boxes[:, 1] > 0.6 * size)
    left, right = side_by_side(boxes[letters], size / 3, 0.4)
    level = np.abs(boxes[letters[left], 3] - boxes[letters[right], 3]) < 0.15 * size
    word = groups(len(letters), left[level], right[level])
    grain = grain.copy()
    grain[letters] &= np.bincount(word, ~grain[letters])[word] < 2
    return grain


def _without_noise(binary: Pixels, boxes: Boxes, size: float) -> Pixels:
    """Blank the areas whose marks don't stand on common baselines as letters do."""
    left, right = side_by_side(boxes, size / 3, 0.7)
    level = np.abs(boxes[left, 3] - boxes[right, 3]) < 0.12 * (boxes[left, 3] - boxes[left, 1])
    cell = 8 * size
    counts = np.zeros((2, int(len(binary) / cell) + 1, int(binary.shape[1] / cell) + 1), np.float32)
    np.add.at(counts, (level.astype(int), *(boxes[left, 1::-1] / cell).astype(int).T), 1)
    uneven, even = (cv2.blur(count, (3, 3)) for count in counts)
    return binary * cv2.resize(
        (even >= 0.75 * uneven).view(np.uint8), binary.shape[::-1], interpolation=cv2.INTER_NEAREST
    )


def sort_marks(binary: Pixels) -> Marks:
    boxes, areas, labels = components(binary)
    size = letter_size(boxes)[0]
    if size and len(boxes) > CROWDED:
        boxes, areas, labels = components(binary := _without_noise(binary, boxes, size))
        size = letter_size(boxes)[0]
    page, nothing = (binary.shape[1], len(binary)), np.zeros((0, 4))
    if not size:
        return Marks(page, 1.0, nothing, nothing, nothing, nothing)
    widths, heights = (boxes[:, 2:] - boxes[:, :2]).T
    large = (heights > 4 * size) | (
        (widths > 5 * size) & ((heights < 0.6 * size) | (widths > 8 * size) | (areas < 0.3 * widths * heights))
    )
    tall = np.flatnonzero(heights > 2.5 * size)
    large[tall[_display_type(boxes[tall], size)]] = False
    parts = [(nothing, nothing, boxes[~large], areas[~large])]
    for index in np.flatnonzero(large):
        left, top, right, bottom = boxes[index].astype(int)
        *found, left_over = _take_apart((labels[top:bottom, left:right] == index + 1).view(np.uint8), size)
        across, down, rest = (part + (left, top, left, top) for part in found)
        if (
            heights[index] < 9 * size
            and widths[index] < 1.5 * heights[index] < 12 * widths[index]
            and areas[index] > 0.22 * widths[index] * heights[index]
        ):
            across, down, rest, left_over = nothing, nothing, boxes[[index]], areas[[index]]  # an initial
        parts.append((across, down, rest, left_over))
    horizontal, vertical, boxes, areas = (np.concatenate(part) for part in zip(*parts, strict=True))
    widths, heights = (boxes[:, 2:] - boxes[:, :2]).T
    drawn = (heights > 9 * size) | ((heights > 3.5 * size) & (widths > 1.5 * heights) & (widths > 9 * size))
    tall = np.flatnonzero(heights > 2.5 * size)
    drawn[tall[_display_type(boxes[tall], size)]] = False
    slender = (widths < 0.12 * heights) & (heights > 3 * size)
    flat = (widths > 5 * size) & (heights < 0.5 * size)
    at_edge = (boxes[:, :2] < 2).any(1) | (boxes[:, 2:] > np.array(binary.shape[::-1]) - 2).any(1)
    solid = drawn & (areas > 0.22 * widths * heights) & (np.minimum(widths, heights) > 3.5 * size)
    pictures = _merge_overlapping(boxes[solid & ~at_edge], size)
    speckled = _speckled(boxes[np.maximum(widths, heights) < 0.45 * size], binary.shape, size)
    grain = _without_word_ends(speckled[tuple((boxes[:, 1::-1] / size / 3).astype(int).T)], boxes, size)
    kept = boxes[~(drawn | slender | flat | grain) & (areas >= 0.012 * size**2)]
    return Marks(
        page,
        size,
        kept[~_covered(kept, pictures, binary, size)],
        np.vstack([horizontal, boxes[flat]]),
        np.vstack([vertical, boxes[slender]]),
        pictures,
    )


def _covered(boxes: Boxes, pictures: Boxes, binary: Pixels, size: float) -> Mask:
    """Marks that belong to a picture. Type that flows into a corner of its box has only paper and type around it."""
    covered = np.zeros(len(boxes), bool)
    for picture in pictures:
        left, top, right, bottom = picture.astype(int)
        within = np.flatnonzero(inside(boxes, picture[None])[:, 0])
        outlines = cv2.findContours(binary[top:bottom, left:right], cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
        body = np.zeros((bottom - top + 1, right - left + 1), np.uint8)
        for outline in outlines:
            if min(cv2.boundingRect(outline)[2:]) > 3.5 * size:
                cv2.fillConvexPoly(body, cv2.convexHull(outline), (1,))
        x, y = ((boxes[within, :2] + boxes[within, 2:]) / 2 - (left, top)).astype(int).T
        covered[within] = body[y, x] > 0
    return covered


def with_photographs(marks: Marks, outlines: list[Floats], text: Boxes) -> Marks:
    """Add the toned areas that are large and hold next to no text to the pictures."""
    areas = np.array([np.r_[outline.min(0), outline.max(0)] for outline in outlines]).reshape(-1, 4)
    sizes = areas[:, 2:] - areas[:, :2]
    shared = np.minimum(text[:, None, 2:], areas[:, 2:]) - np.maximum(text[:, None, :2], areas[:, :2])
    written = shared.clip(0).prod(2).sum(0)
    areas = areas[(sizes.min(1) > 6 * marks.size) & (written < 0.02 * sizes.prod(1))]
    return replace(marks, pictures=_merge_overlapping(np.vstack([marks.pictures, areas]), marks.size))
