"""Readings from the network's columns. Class 0 is the blank and class 1 the space."""

from __future__ import annotations

import heapq
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from docanalysis.arrays import Floats, Indices

Classes = tuple[int, ...]


def search(columns: Floats, beam: int, floor: float) -> list[tuple[Classes, float, Classes]]:
    """The likeliest readings, best first: classes, probability, and the column of each class.

    Classes less probable than `floor` in a column are not followed.
    """
    rows, classes = np.nonzero(columns >= floor)
    options: list[list[tuple[int, float]]] = [[] for _ in columns]
    for row, option in zip(
        rows.tolist(), zip(classes.tolist(), columns[rows, classes].tolist(), strict=True), strict=True
    ):
        options[row].append(option)
    # A state is a reading so far and the class of its last column.
    states: dict[tuple[Classes, int], float] = {((), 0): 1.0}
    places: dict[Classes, tuple[float, Classes]] = {(): (1.0, ())}
    blank = False  # whether the last row was a certain blank, after which another changes nothing
    for row, choices in enumerate(options):
        if blank and len(choices) == 1 and not choices[0][0]:
            continue
        blank = len(choices) == 1 and not choices[0][0]
        least = max(states.values()) * floor
        following: dict[tuple[Classes, int], float] = defaultdict(float)
        for (reading, last), p in states.items():
            for choice, q in choices:
                if p * q < least:
                    continue
                if choice in (0, last):
                    following[reading, choice] += p * q
                    continue
                longer = (*reading, choice)
                following[longer, choice] += p * q
                if p * q > places.get(longer, (0,))[0]:
                    places[longer] = p * q, (*places[reading][1], row)
        if following:
            states = (
                following if len(following) <= beam else dict(heapq.nlargest(beam, following.items(), lambda s: s[1]))
            )
    totals: dict[Classes, float] = defaultdict(float)
    for (reading, _), p in states.items():
        totals[reading] += p
    return [(reading, p, places[reading][1]) for reading, p in sorted(totals.items(), key=lambda item: -item[1])]


def align(columns: Floats, classes: Sequence[int]) -> tuple[float, Indices] | None:
    """The log probability of a reading and the column of each class on its best path. None if it can't fit."""
    states = np.zeros(2 * len(classes) + 1, int)
    states[1::2] = classes
    emitted = np.log(np.maximum(columns[:, states], 1e-12), dtype=np.float64)
    no_skip = np.where(np.r_[True, True, states[2:] == states[:-2]][: len(states)], -np.inf, 0)
    best = np.full((len(columns) + 1, len(states) + 2), -np.inf)
    best[0, 2] = 0
    total = best[0].copy()
    for row, step in enumerate(emitted):
        last = best[row]
        best[row + 1, 2:] = np.maximum(np.maximum(last[2:], last[1:-1]), last[:-2] + no_skip) + step
        total[2:] = np.logaddexp(np.logaddexp(total[2:], total[1:-1]), total[:-2] + no_skip) + step
    if total[-2:].max() == -np.inf:
        return None
    places = np.zeros(len(classes), int)
    state = len(states) - 2 + int(best[-1, -2:].argmax())
    for row in range(len(columns) - 1, -1, -1):
        if state % 2:
            places[state // 2] = row
        state -= int(np.argmax((best[row, state + 2], best[row, state + 1], best[row, state] + no_skip[state])))
    return float(np.logaddexp(*total[-2:])), places
