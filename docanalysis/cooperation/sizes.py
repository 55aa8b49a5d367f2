"""The size of each word's type."""

from __future__ import annotations

import numpy as np

from docanalysis.arrays import Floats, Indices, Mask, members
from docanalysis.cooperation.loop import Outcome
from docanalysis.cooperation.sheet import Sheet
from docanalysis.fonts.catalogue import Catalogue

TRUST_EXACT, TRUST_SIMILAR = 0.8, 0.6
SIZE_BANDWIDTH = 0.028  # log units; 9 and 10 points are 0.105 apart


def em_sizes(sheet: Sheet, outcome: Outcome, catalogue: Catalogue, exact: Mask) -> Floats:
    """Each word's em in level pixels. Words of one design that are nearly the same size get the same."""
    words, font_of = outcome.appearance, outcome.p.argmax(1)
    logs = np.log(words.em)
    logs += _metric_correction(sheet, outcome, catalogue, logs, exact)[font_of]
    families = np.unique([catalogue.entries[face].family for face in outcome.faces], return_inverse=True)[1][font_of]
    # A line's words share a size, unless one stands far out.
    group = np.unique(words.line * len(outcome.faces) + families, return_inverse=True)[1]
    centre = (np.bincount(group, logs * words.letters) / np.bincount(group, words.letters))[group]
    apart = (np.abs(logs - centre) > 0.16) & (words.letters > 1.5)
    group = np.unique(np.where(apart, -1 - np.arange(len(group)), group), return_inverse=True)[1]
    letters = np.bincount(group, words.letters)
    sizes = np.bincount(group, logs * words.letters) / letters
    family_of, block_of = np.zeros((2, len(sizes)), int)
    family_of[group], block_of[group] = families, words.block * len(outcome.faces) + families
    # A paragraph's short last line is measured badly, so it leans toward the rest.
    offsets = (np.bincount(block_of, sizes * letters) / np.bincount(block_of, letters).clip(1e-9))[block_of] - sizes
    sizes += np.where(np.abs(offsets) < 0.12, offsets * (1 - letters / 18).clip(0), 0)
    for own in members(family_of):
        if len(own):
            sizes[own] = _snapped(sizes[own], letters[own])
    return np.exp(sizes[group])


def _metric_correction(sheet: Sheet, outcome: Outcome, catalogue: Catalogue, logs: Floats, exact: Mask) -> Floats:
    """For each font, how much larger (in log units) the lengths of its words say it is than the network did."""
    corrections = np.zeros(len(outcome.faces))
    for font, face in enumerate(outcome.faces):
        own, lengths, spelling = sheet.spelled(outcome.p.argmax(1) == font)
        if len(own):
            ems = lengths * sheet.steps[own] / (spelling @ catalogue.advances[:, face]).clip(0.1)
            change = np.clip(np.median(np.log(ems) - logs[own]), -0.12, 0.12)
            corrections[font] = change * len(own) / (len(own) + 4) * (TRUST_EXACT if exact[font] else TRUST_SIMILAR)
    return corrections


def _snapped(sizes: Floats, letters: Floats) -> Floats:
    """Each log size moved to the mean of the crowd around it. Short lines are measured worse, so they reach further."""
    left: Indices = np.arange(len(sizes))
    snapped = sizes.copy()
    reach = SIZE_BANDWIDTH * (1.3 + 5 / (letters + 2))
    while len(left):
        nearness = np.exp(-(((sizes[left, None] - sizes[left]) / SIZE_BANDWIDTH) ** 2) / 2) * letters[left]
        peak = nearness[nearness.sum(1).argmax()]
        distance = np.abs(sizes[left] - np.average(sizes[left], weights=peak))
        crowd = (distance < reach[left]) | (distance == distance.min())
        snapped[left[crowd]] = np.average(sizes[left[crowd]], weights=letters[left[crowd]])
        left = left[~crowd]
    return snapped
