"""Finds the catalogue's face for each group of words, and says whether it is the real one or a look-alike."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from docanalysis.arrays import Floats, Indices, Mask
from docanalysis.cooperation.sheet import Sheet
from docanalysis.fonts.catalogue import QUANTUM, Catalogue
from docanalysis.fonts.characters import INDEX
from docanalysis.fonts.omnichar import Appearance, pooled

SCATTER = 7.0  # squared distance of a glyph from the mean of its letter's prints on a page
SAME_FONT = 3.0  # squared distance between two groups' mean letters, beyond their scatter
EXACT = 5.2  # the same, between a group and a face
SHAPE_WEIGHT = 3.0
WIDTH_WEIGHT = 15.0
PRIOR_WEIGHT = 1.5
KIN_BONUS = 5.0  # for the bold or italic of a design already on the page
KNOWN_BONUS = 2.0  # for a face of the document's earlier pages
# Arial's free stand-in only shares its widths, and its small letters are nearer to Helvetica's. These are not.
TWINS, TWINS_DIFFER = ("Arial", "Helvetica"), [INDEX[letter] for letter in "GQR"]


@dataclass(frozen=True)
class Letters:
    """The mean print of each character that some words hold."""

    characters: Indices
    counts: Floats
    means: Floats

    @classmethod
    def of(cls, sheet: Sheet, words: Mask) -> Letters:
        described, glyphs = sheet.described, sheet.glyphs
        own = np.flatnonzero(described.telling & words[glyphs.owner])
        characters, slot, counts = np.unique(described.characters[own], return_inverse=True, return_counts=True)
        shares = ((slot == np.arange(len(characters))[:, None]) / counts[:, None]).astype(np.float32)
        return cls(characters, counts, shares @ described.descriptors[own])

    @property
    def weights(self) -> Floats:
        """A letter's prints share their faults, so many count for little more than a few."""
        return self.counts / (self.counts + 2)

    def distance(self, other: Letters) -> float:
        _, mine, theirs = np.intersect1d(self.characters, other.characters, True, True)
        noise = 1 / self.counts[mine] + 1 / other.counts[theirs]
        squares = ((self.means[mine] - other.means[theirs]) ** 2).sum(1) - SCATTER * noise
        return float(np.average(squares, weights=1 / (noise + 0.3))) if len(mine) > 2 else np.inf

    def squares(self, catalogue: Catalogue, faces: Indices) -> Floats:
        """Characters x faces: squared distances. A missing glyph is far."""
        at = np.ix_(self.characters, faces)
        squares = ((catalogue.models[at] * np.float32(QUANTUM) - self.means[:, None]) ** 2).sum(2)
        return np.where(catalogue.spreads[at] > 0, squares, 25)

    def fits(self, catalogue: Catalogue, faces: Indices) -> Floats:
        """Log likelihoods of faces, from the letters' shapes."""
        if not len(self.characters):
            return np.zeros(len(faces))
        misfits = np.log1p(self.squares(catalogue, faces) / (4 + SCATTER / self.counts[:, None]))
        evidence = self.weights / (1 + self.weights.sum() / 12)
        fits = -SHAPE_WEIGHT * evidence @ misfits
        twins = np.isin(catalogue.families[faces], TWINS)
        if twins.any() and (telling := np.isin(self.characters, TWINS_DIFFER)).any():
            decisive = -2 * SHAPE_WEIGHT * self.weights[telling] @ misfits[telling][:, twins] + 0.2 * fits[twins]
            fits[twins] = decisive - decisive.max() + fits[twins].max()
        return fits


def width_fits(sheet: Sheet, words: Mask, catalogue: Catalogue, faces: Indices) -> Floats:
    """Log likelihoods of faces from the lengths of words, which tell a metric stand-in such as Carlito for Calibri."""
    own, lengths, spelling = sheet.spelled(words)
    firsts = np.flatnonzero(np.diff(sheet.sight_of[own], prepend=-1))
    if (spare := len(own) - len(firsts)) < 8:
        return np.zeros(len(faces))
    lengths, expected = lengths[:, None], spelling @ catalogue.advances[:, faces]
    scales = np.add.reduceat(lengths * expected, firsts) / (np.add.reduceat(expected**2, firsts) + 1e-9)  # of each line
    misses = np.abs(lengths - expected * scales.repeat(np.diff(firsts, append=len(own)), 0)).clip(max=4)  # fine pixels
    return -WIDTH_WEIGHT * spare / (spare + 30) * np.log(misses.sum(0) / spare + 0.2)


def _merged(groups: Indices, words: Appearance, sheet: Sheet) -> Indices:
    """Join groups whose letters are the same: type that is in no catalogue resembles several faces in turn."""
    kept: list[tuple[int, Letters, Mask]] = []
    groups = groups.copy()
    for group in np.argsort(-np.bincount(groups, words.letters)):
        own = groups == group
        letters, style = Letters.of(sheet, own), words.letters[own] @ words.styles[own, :2] > 0
        distance, other = min(
            ((letters.distance(theirs), other) for other, theirs, same in kept if (same == style).all()),
            default=(np.inf, 0),
        )
        if distance < SAME_FONT:
            groups[own] = other
        else:
            kept.append((group, letters, style))
    return np.unique(groups, return_inverse=True)[1]


def name_groups(
    groups: Indices,
    proposals: Floats,
    words: Appearance,
    sheet: Sheet | None,
    catalogue: Catalogue,
    known: Collection[int],
) -> tuple[Indices, Indices]:
    """The page's faces, and each word's place among them. Without a `sheet` the letters are not consulted."""
    groups = groups if sheet is None else _merged(groups, words, sheet)
    priors = PRIOR_WEIGHT * catalogue.log_priors
    priors[list(known)] += KNOWN_BONUS
    chosen = np.full(groups.max() + 1, -1)
    for group in np.argsort(-np.bincount(groups, words.letters)):
        own = groups == group
        kin = np.isin(catalogue.families, catalogue.families[chosen[chosen >= 0]])
        scores = pooled(proposals[own], words.letters[own])
        faces = np.argsort(-scores)[: len(catalogue) // 3 + 1]
        scores = scores[faces]
        if sheet is not None:
            scores = scores + Letters.of(sheet, own).fits(catalogue, faces) + width_fits(sheet, own, catalogue, faces)
        chosen[group] = faces[(scores + priors[faces] + KIN_BONUS * kin[faces]).argmax()]
    faces, places = np.unique(chosen, return_inverse=True)
    return faces, places[groups]


def residuals(sheet: Sheet, font_of: Indices, faces: Indices, catalogue: Catalogue) -> Floats:
    """For each font, how far its mean letters lie from its face's, beyond their scatter."""
    found = np.full(len(faces), np.inf)
    for font in range(len(faces)):
        letters = Letters.of(sheet, font_of == font)
        if letters.counts.sum() >= 4:
            squares = letters.squares(catalogue, faces[[font]])[:, 0] - SCATTER / letters.counts
            found[font] = np.average(squares.clip(max=20), weights=letters.weights**2)
    return found


def exact_matches(sheet: Sheet, font_of: Indices, faces: Indices, catalogue: Catalogue) -> Mask:
    return residuals(sheet, font_of, faces, catalogue) < EXACT
