"""Gives the fonts that the loop settled their sizes, and says whether they are really in the catalogue."""

from __future__ import annotations

import numpy as np

from docanalysis.arrays import Floats, Indices, Mask, members
from docanalysis.cooperation.loop import Outcome
from docanalysis.cooperation.memory import LearntFont
from docanalysis.cooperation.sheet import Sheet
from docanalysis.fonts.catalogue import Catalogue

EXACT_RESIDUAL = 14.0  # squared distance between a font's mean glyphs and the catalogue's
SIZE_BANDWIDTH = 0.028  # log units; 9 and 10 points are 0.105 apart


def residuals(sheet: Sheet, outcome: Outcome, catalogue: Catalogue) -> Floats:
    """For each of the page's fonts, how far its letters lie from its face's, beyond their own scatter."""
    described, found = sheet.described, np.full(len(outcome.faces), np.inf)
    usable = (described.characters >= 0) & sheet.glyphs.alphanumeric
    font_of = outcome.p.argmax(1)[sheet.glyphs.owner]
    for font, face in enumerate(outcome.faces):
        own = usable & (font_of == font) & (catalogue.spreads[described.characters, face] > 0)
        if own.sum() < 3:
            continue
        models = catalogue.dictionary(face)
        offsets = described.descriptors[own] - models[described.characters[own]]
        seen = LearntFont.from_glyphs(described.characters[own], offsets, len(models))
        counts = seen.counts[seen.counts > 0]
        squares = (seen.sums[seen.counts > 0] ** 2).sum(1) / counts**2
        scatter = ((offsets**2).sum() - squares @ counts + 10) / (own.sum() - len(counts) + 1)
        found[font] = np.average(squares - scatter / counts, weights=np.sqrt(counts))
    return found


def exact_matches(sheet: Sheet, outcome: Outcome, catalogue: Catalogue) -> Mask:
    return residuals(sheet, outcome, catalogue) < EXACT_RESIDUAL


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
    family_of = np.zeros(len(sizes), int)
    family_of[group] = families
    for own in members(family_of):
        if len(own):
            sizes[own] = _snapped(sizes[own], letters[own])
    return np.exp(sizes[group])


def _metric_correction(sheet: Sheet, outcome: Outcome, catalogue: Catalogue, logs: Floats, exact: Mask) -> Floats:
    """For each font, how much larger (in log units) its face's own metrics say it is than the network did."""
    described, owner = sheet.described, sheet.glyphs.owner
    font_of = outcome.p.argmax(1)[owner]
    spreads = catalogue.spreads[described.characters, outcome.faces[font_of]]
    usable = (described.characters >= 0) & sheet.glyphs.alphanumeric & (spreads > 0)
    corrections = np.zeros(len(outcome.faces))
    for font, own in enumerate(members(np.where(usable, font_of + 1, 0))[1:]):
        if len(own):
            measured = np.log(described.patches.spread[own] * sheet.steps[owner[own]] / spreads[own]) - logs[owner[own]]
            corrections[font] = np.median(measured) * len(own) / (len(own) + 4) * (0.9 if exact[font] else 0.5)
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
