"""Chains components into phrases: stretches of a line with no wide gap. Everything is in the level frame."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from docanalysis.arrays import Boxes, Floats, Indices, Mask, group_boxes, group_quantile, groups, ranges
from docanalysis.layout.components import neighbours, side_by_side
from docanalysis.layout.graphics import Marks


@dataclass(frozen=True)
class Phrases:
    """Components in groups, with each group's geometry."""

    parts: Boxes
    group: Indices
    letter: Mask  # the parts that carry the baseline and height; every group has one

    def __len__(self) -> int:
        return len(self.boxes)

    def joined(self, first: Indices, second: Indices) -> Phrases:
        return Phrases(self.parts, groups(len(self), first, second)[self.group], self.letter) if len(first) else self

    def only(self, kept: Mask) -> Phrases:
        parts = kept[self.group]
        return Phrases(self.parts[parts], (np.cumsum(kept) - 1)[self.group[parts]], self.letter[parts])

    @cached_property
    def boxes(self) -> Boxes:
        return group_boxes(self.parts, self.group)

    @cached_property
    def widths(self) -> Floats:
        return self.boxes[:, 2] - self.boxes[:, 0]

    @cached_property
    def counts(self) -> Indices:
        return np.bincount(self.group[self.letter])

    @cached_property
    def _fit(self) -> tuple[Floats, Floats, Floats]:
        """Intercept and slope of a line through the letters' feet, and the height of the tall letters above it."""
        letters, group = self.parts[self.letter], self.group[self.letter]
        x, foot = (letters[:, 0] + letters[:, 2]) / 2, letters[:, 3]
        height = group_quantile(foot - letters[:, 1], group, 0.5)
        weight = np.ones(len(x))
        for tolerance in (0.3, 0.15, 0.1):
            total = np.bincount(group, weight)
            offset = x - (np.bincount(group, weight * x) / total)[group]
            slope = np.bincount(group, weight * offset * foot) / (
                np.bincount(group, weight * offset**2) + 60 * height**2
            )
            intercept = group_quantile(foot - slope[group] * x, group, 0.4)
            residual = foot - intercept[group] - slope[group] * x
            weight = 1 / (1 + (residual / (tolerance * height[group])) ** 4) + 1e-6
        return intercept, slope, np.maximum(group_quantile(foot - residual - letters[:, 1], group, 0.88), 0.7 * height)

    @property
    def slopes(self) -> Floats:
        return self._fit[1]

    @property
    def ascenders(self) -> Floats:
        return self._fit[2]

    def baseline(self, phrase: Indices, x: Floats) -> Floats:
        return self._fit[0][phrase] + self._fit[1][phrase] * x

    @cached_property
    def cores(self) -> Boxes:
        """Boxes from the top of the tall letters to the baseline, at the middle of each phrase."""
        left, right = self.boxes[:, 0], self.boxes[:, 2]
        base = self.baseline(np.arange(len(self)), (left + right) / 2)
        return np.column_stack([left, base - self.ascenders, right, base])

    def in_line(self, left: Indices, right: Indices) -> Mask:
        """Whether pairs of phrases share a line where they face each other."""
        bases = np.stack([self.baseline(left, self.boxes[left, 2]), self.baseline(right, self.boxes[right, 0])])
        heights = np.stack([self.ascenders[left], self.ascenders[right]])
        shared = bases.min(0) - (bases - heights).max(0)
        return (shared > 0.45 * heights.min(0)) & (heights.max(0) < 2.3 * heights.min(0))


def crosses(rules: Boxes, left: Floats, right: Floats, y: Floats) -> Mask:
    """Whether a vertical rule passes between x = left and x = right at height y."""
    x = (rules[:, 0] + rules[:, 2]) / 2
    between = (left[:, None] - 1 <= x) & (x <= right[:, None] + 1)
    return (between & (rules[:, 1] <= y[:, None]) & (y[:, None] <= rules[:, 3])).any(1)


def _straddling(boxes: Boxes, size: float) -> Mask:
    """Components with letters of two lines beside them: initials, braces, and letters that touch across lines."""
    left, right = neighbours(boxes, size / 3)
    heights = boxes[:, 3] - boxes[:, 1]
    close = boxes[right, 0] - boxes[left, 2] < 2.5 * size
    tall, other = np.r_[left[close], right[close]], np.r_[right[close], left[close]]
    beside = (heights[other] > 0.75 * size) & (heights[other] > 0.12 * heights[tall]) & (heights[tall] > 1.9 * size)
    small_print = (heights[other] > 0.55 * size) & (heights[other] > 0.28 * heights[tall])
    beside |= small_print & (heights[tall] > 1.5 * size)
    lowest_top, highest_foot = np.full(len(boxes), -np.inf), np.full(len(boxes), np.inf)
    np.maximum.at(lowest_top, tall[beside], boxes[other[beside], 1])
    np.minimum.at(highest_foot, tall[beside], boxes[other[beside], 3])
    return lowest_top > highest_foot + 0.1 * size


def _hosts(phrases: Phrases, boxes: Boxes, reach: Floats, counts: Indices) -> Indices:
    """For each box, the phrase in whose line it lies, at most `reach` ascenders from its ends; else -1.

    A host has more letters than the box's `counts`.
    """
    found = np.full(len(boxes), -1)
    x, y = ((boxes[:, :2] + boxes[:, 2:]) / 2).T
    order, margin = np.argsort(y), phrases.ascenders
    low, high = np.searchsorted(y[order], [phrases.boxes[:, 1] - margin, phrases.boxes[:, 3] + margin])
    position, host = ranges(low, high - low)
    box = order[position]
    height = phrases.ascenders[host]
    outside = np.maximum(phrases.boxes[host, 0] - boxes[box, 2], boxes[box, 0] - phrases.boxes[host, 2]) / height
    rise = (phrases.baseline(host, x[box]) - y[box]) / height
    fits = (outside < reach[box]) & (rise > -0.4) & (rise < np.where(outside < 0.3, 1.45, 1.1))
    fits &= (boxes[box, 3] - boxes[box, 1] < 1.7 * height) & (phrases.counts[host] > counts[box])
    fits &= (outside < 0.75) | ((rise > np.where(outside < 1.05, -0.2, 0.15)) & (rise < 0.7))
    low = boxes[box, 3] - boxes[box, 1] < 0.6 * height
    fits &= (outside < 0.5) | low | (counts[box] == 0)
    slight = (counts[box] <= 1) | ((counts[box] <= 3) & low)  # else a short word of the next line
    fits &= slight | ((rise > -0.1) & (rise < 1.1))
    cost = np.abs(rise - 0.5) + outside.clip(0) - 0.03 * np.log(phrases.counts[host])
    best = np.flatnonzero(fits)[np.argsort(-cost[fits])]
    found[box[best]] = host[best]  # the cheapest is written last
    return found


def _attach(phrases: Phrases, marks: Boxes, size: float) -> Phrases:
    """Add punctuation and accents. Each round reaches one mark further, as along an ellipsis."""
    for _ in range(4):
        widths, heights = (marks[:, 2:] - marks[:, :2]).T
        # Dashes and bullets stand a space or more from their words; a speck has to be nearer.
        reach = np.where((widths > 0.35 * size) & (heights < 1.1 * widths), 1.8, 0.75)
        reach[(np.minimum(widths, heights) > 0.2 * size) & (reach < 1)] = 1.05  # typed, or spaced the French way
        host = _hosts(phrases, marks, reach, np.zeros(len(marks), int))
        if not (placed := host >= 0).any():
            break
        parts, group = np.vstack([phrases.parts, marks[placed]]), np.r_[phrases.group, host[placed]]
        phrases = Phrases(parts, group, np.r_[phrases.letter, np.zeros(placed.sum(), bool)])
        marks = marks[~placed]
    return phrases


def absorb_satellites(phrases: Phrases) -> Phrases:
    """Fold groups into the longer phrase that they hang on: commas, bullets, note marks, pieces of broken letters."""
    small = phrases.counts <= 3
    middles = (phrases.cores[:, [0, 1, 0, 1]] + phrases.cores[:, [2, 3, 2, 3]]) / 2
    boxes = np.where(small[:, None], phrases.boxes, middles)
    host = _hosts(phrases, boxes, np.where(phrases.counts == 1, 2.4, 0.5 * small), phrases.counts)
    guests = np.flatnonzero(host >= 0)
    letter = phrases.letter & ((host < 0) | ~small)[phrases.group]
    return Phrases(phrases.parts, groups(len(phrases), guests, host[guests])[phrases.group], letter)


def find_phrases(marks: Marks) -> tuple[Phrases | None, Boxes]:
    """The phrases, if there are any, and the components that may be drop capitals."""
    size, boxes = marks.size, marks.type
    heights = boxes[:, 3] - boxes[:, 1]
    is_letter = heights >= 0.45 * size
    small = np.flatnonzero((heights >= 0.25 * size) & (heights < 0.75 * size))
    row = groups(len(small), *side_by_side(boxes[small], size / 5, 0.6))
    is_letter[small[np.bincount(row)[row] >= 3]] = True  # small print stands in close rows, as punctuation never does
    letters, dots = boxes[is_letter], boxes[~is_letter]
    straddling = _straddling(letters, size)
    tall, letters = letters[straddling], letters[~straddling]
    if not len(letters):
        return None, tall
    left, right = side_by_side(letters, size / 3, 0.85)
    free = ~crosses(
        marks.vertical_rules, letters[left, 2], letters[right, 0], (letters[left, 1] + letters[left, 3]) / 2
    )
    phrases = Phrases(letters, groups(len(letters), left[free], right[free]), np.ones(len(letters), bool))
    phrases = absorb_satellites(phrases)
    initial = _starts_lines(tall, phrases)
    # Letters that touch across lines lend each line their width.
    slices = [
        tall[~initial] * (1, 0, 1, 0) + tall[~initial][:, [side]] * (0, 1, 0, 1) + (0, low, 0, low + size)
        for side, low in ((1, 0), (3, -size))
    ]
    return _attach(phrases, np.vstack([dots, *slices]), size), tall[initial]


def _starts_lines(tall: Boxes, phrases: Phrases) -> Mask:
    """Whether a tall component has only the starts of lines beside it, with its top at the first one's."""
    cores, height = phrases.cores, phrases.ascenders
    beside = (cores[:, 3] > tall[:, 1:2]) & (cores[:, 1] + height / 2 < tall[:, 3:4])
    after = beside & (np.abs(cores[:, 0] - tall[:, 2:3] - 0.7 * height) < 1.7 * height)
    before = beside & (cores[:, 0] < tall[:, 0:1]) & (cores[:, 2] > tall[:, 0:1] - 0.8 * height)
    wide = tall[:, 2] - tall[:, 0] > 0.25 * (tall[:, 3] - tall[:, 1])
    on_baseline = (after & (np.abs(cores[:, 3] - tall[:, 3:4]) < 0.45 * height)).any(1)
    return (after.sum(1) >= 2) & ~before.any(1) & wide & on_baseline
