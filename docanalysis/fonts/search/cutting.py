"""Cuts the image of a word or line into its letters. Ink runs from 0 to 255."""

from __future__ import annotations

import math

import cv2
import numpy as np

from docanalysis.arrays import Floats, Indices, Mask, Pixels, groups, members
from docanalysis.layout.binarize import square
from docanalysis.layout.components import components

# The usual width of a letter's ink and side bearings, in ems.
_WIDTHS = (
    dict.fromkeys("ijlI.,:;!'’|", 0.28)
    | dict.fromkeys("frt()-[]J", 0.37)
    | dict.fromkeys("mwMW", 0.82)
    | dict.fromkeys("sczaes", 0.47)
)
MOST_PIECES = 6  # of one broken or stencilled letter
MOST_JOINED = 4  # letters in one mark


def _width(character: str) -> float:
    return _WIDTHS.get(character, 0.66 if character.isupper() else 0.54)


class Marks:
    """A line's connected components from left to right, with those above each other taken as one."""

    def __init__(self, ink: Pixels, level: float = 0.45) -> None:
        self._ink = ink
        boxes, areas, self._labels = components((ink > level * ink.max()).view(np.uint8))
        kept = np.flatnonzero(areas >= min(0.012 * areas.max(initial=0), 12))
        kept = np.sort(kept[np.argsort(-areas[kept])[:1500]])
        left, top, right, bottom = boxes[kept].T
        shared = (np.minimum(right[:, None], right) - np.maximum(left[:, None], left)) / np.minimum(
            (right - left)[:, None], right - left
        )
        stacked = bottom[:, None] <= top + 0.15 * (bottom - top)
        dot = stacked & (areas[kept, None] < 0.6 * areas[kept])
        # A dot belongs to the one letter that is most nearly under it.
        offset = np.where(
            dot & (shared > -0.8), np.abs((left + right)[:, None] - (left + right) - 0.15 * (bottom - top)), np.inf
        )
        under = (offset == offset.min(1, keepdims=True, initial=np.inf)) & np.isfinite(offset)
        nested = (
            (shared > 0.9)
            & ~dot
            & ~dot.T
            & ((np.abs(bottom[:, None] - bottom) > 0.1 * (bottom - top)) | (shared > 0.99))
        )
        parts = members(groups(len(kept), *np.nonzero(under | nested)))
        parts.sort(key=lambda own: np.average((left + right)[own], weights=areas[kept][own]))
        self._parts = [kept[own] for own in parts]
        self._boxes = boxes
        self.extents: Floats = np.array([(left[own].min(), right[own].max()) for own in parts]).reshape(-1, 2)

    def __len__(self) -> int:
        return len(self._parts)

    def image(self, first: int, count: int = 1) -> Pixels:
        """Some marks' grey ink without their neighbours'."""
        own: Indices = np.concatenate(self._parts[first : first + count])
        (left, top), (right, bottom) = (
            (self._boxes[own, :2].min(0) - 3).clip(0).astype(int),
            (self._boxes[own, 2:].max(0) + 3).astype(int),
        )
        labels = self._labels[top:bottom, left:right]
        return _with_fringe(self._ink[top:bottom, left:right], np.isin(labels, own + 1, kind="table"), labels)

    def letter_sized(self) -> list[Pixels]:
        """The marks' images, with those of joined writing cut into pieces about a letter wide."""
        found = []
        for image in map(self.image, range(len(self))):
            letters = round(image.shape[1] / min(len(self._ink), 1.3 * len(image)) / 0.62)
            found += _parted(image, "n" * letters) if image.shape[1] > 1.5 * len(self._ink) else [image]
        return found

    def letters(self, text: str) -> list[tuple[Pixels, bool]]:
        """An image for each character of a text without spaces, and whether it stood free. Empty if they can't fit."""
        found: list[tuple[Pixels, bool]] = []
        for first, count, characters in self._aligned(text):
            image = self.image(first, count)
            found += [(image, True)] if len(characters) == 1 else [(part, False) for part in _parted(image, characters)]
        return found

    def letters_at(self, centres: Floats) -> list[tuple[Pixels, bool]]:
        """As `letters`, given about where each letter's middle is."""
        owners, shared = np.full(len(self._boxes) + 1, -1), np.zeros(len(self._boxes) + 1, bool)
        for own, (left, right) in zip(self._parts, self.extents, strict=True):
            owners[own + 1] = np.abs(centres - (left + right) / 2).argmin()
            shared[own + 1] = ((left < centres) & (centres < right)).sum() > 1
        by_column = np.abs(np.arange(self._ink.shape[1])[:, None] - centres).argmin(1)
        owner = np.where(shared[self._labels], by_column, owners[self._labels])
        found = []
        for letter in range(len(centres)):
            x, y, width, height = cv2.boundingRect((owner == letter).view(np.uint8))
            at = np.s_[max(y - 3, 0) : y + height + 3, max(x - 3, 0) : x + width + 3]
            mine = owner[at] == letter
            found.append(
                (_with_fringe(self._ink[at], mine, self._labels[at]), not shared[self._labels[at][mine]].any())
            )
        return found

    def even_centres(self, text: str) -> Floats:
        """Where a text's letters would stand if they had their usual widths."""
        widths = np.array([_width(character) for character in text])
        return self.extents.min() + (widths.cumsum() - widths / 2) / widths.sum() * np.ptp(self.extents)

    def _aligned(self, text: str) -> list[tuple[int, int, str]]:
        """(first mark, marks, characters) along the line, so that widths agree best."""
        if not len(self) or not text:
            return []
        edges = np.r_[self.extents[0, 0], (self.extents[1:, 0] + self.extents[:-1, 1]) / 2, self.extents[-1, 1]]
        widths = np.minimum(np.diff(edges), np.diff(self.extents)[:, 0] * 1.2 + np.median(np.diff(edges)) / 4).clip(1)
        have, want = np.r_[0, widths.cumsum()], np.r_[0, np.cumsum([_width(character) for character in text])]
        have, want = have.tolist(), (want * have[-1] / want[-1]).tolist()
        gaps = np.r_[0, ((self.extents[1:, 0] - self.extents[:-1, 1]).clip(0) / np.mean(widths)).cumsum()].tolist()
        steps = [(count, 1) for count in range(1, MOST_PIECES + 1)] + [
            (1, count) for count in range(2, MOST_JOINED + 1)
        ]
        slack = abs(len(self) - len(text)) + 2
        best: dict[tuple[int, int], tuple[float, list[tuple[int, int, str]]]] = {(0, 0): (0, [])}
        for mark in range(len(self)):
            for letter in range(max(mark - slack, 0), min(mark + slack + 1, len(text))):
                for marks, letters in steps if (mark, letter) in best else ():
                    if (end := (mark + marks, letter + letters))[0] > len(self) or end[1] > len(text):
                        continue
                    misfit = math.log((have[end[0]] - have[mark]) / (want[end[1]] - want[letter])) ** 2
                    cost = (
                        best[mark, letter][0]
                        + misfit
                        + 0.35 * (marks + letters - 2)
                        + 2 * (gaps[end[0] - 1] - gaps[mark])
                    )
                    if end not in best or cost < best[end][0]:
                        best[end] = cost, [*best[mark, letter][1], (mark, marks, text[letter : end[1]])]
        return best.get((len(self), len(text)), (0, []))[1]


def _with_fringe(ink: Pixels, mine: Mask, labels: Pixels) -> Pixels:
    """The marked pixels' ink, and the grey around them that belongs to no other mark."""
    return ink * (cv2.dilate(mine.view(np.uint8), square(5)).view(bool) & (mine | (labels == 0)))


def _parted(image: Pixels, characters: str) -> list[Pixels]:
    """Touching letters, parted at the thinnest columns near where their widths put the cuts."""
    profile, widths = image.sum(0, dtype=float), np.cumsum([_width(character) for character in characters])
    distance = (
        (np.arange(len(profile)) - widths[:-1, None] / widths[-1] * len(profile)) * 2 * len(characters) / len(profile)
    )
    return np.hsplit(image, np.sort((profile / profile.max() + 0.5 * distance**2).argmin(1)))
