"""A page uses few fonts, and neighbouring words mostly share one. Scores are log likelihoods, words x faces."""

from __future__ import annotations

from collections.abc import Collection

import numpy as np

from docanalysis.arrays import Floats, Indices, softmax
from docanalysis.fonts.catalogue import Catalogue
from docanalysis.fonts.omnichar import Appearance, pooled

MAX_FACES = 14
FACE_COST = 7.0
LETTER_COST = 0.8  # what a further face has to gain for each letter that it takes over
KIN_BONUS = 6.0  # for the bold or italic of a design already on the page
KNOWN_BONUS = 3.0  # for a face of the document's earlier pages
PRIOR_WEIGHT = 1.0
SWITCH = 0.03  # how often the next word is in another font


def choose_faces(scores: Floats, words: Appearance, catalogue: Catalogue, known: Collection[int] = ()) -> Indices:
    """The few faces that explain the page."""
    style = (words.styles > 0) @ (1, 2, 4, 8)
    starts = np.flatnonzero(np.r_[True, (np.diff(style) != 0) | (np.diff(words.line) != 0)])
    runs, letters = np.add.reduceat(scores, starts), np.add.reduceat(words.letters, starts)
    runs = np.maximum(runs - runs.max(1, keepdims=True), -12 * letters[:, None] - 20)
    chosen = [int(runs.sum(0).argmax())]
    while len(chosen) < MAX_FACES:
        gains = (runs - (runs[:, chosen].max(1) + LETTER_COST * letters)[:, None]).clip(0).sum(0)
        if gains.max() < FACE_COST:
            break
        chosen.append(int(gains.argmax()))
    priors = PRIOR_WEIGHT * catalogue.log_priors + KNOWN_BONUS * np.isin(np.arange(len(catalogue)), list(known))
    families = np.array([entry.family for entry in catalogue.entries])
    for _ in range(2):
        group = runs[:, chosen].argmax(1)
        sizes = np.bincount(group, letters, len(chosen))
        chosen = []
        for index in np.argsort(-sizes)[: np.count_nonzero(sizes)]:
            kin = KIN_BONUS * np.isin(families, families[chosen])
            chosen.append(int((pooled(runs[group == index], letters[group == index]) + priors + kin).argmax()))
        chosen = list(dict.fromkeys(chosen))
    return np.array(chosen)


def in_context(scores: Floats, words: Appearance) -> Floats:
    """Each word's probability for each face, given its neighbours in the line and the faces common in its block."""
    evidence = softmax(scores.astype(float)) + 1e-200
    block = np.unique(words.block, return_inverse=True)[1]
    common = np.zeros((block.max() + 1, scores.shape[1]))
    np.add.at(common, block, evidence)
    common += 0.2 + 3 * evidence.mean(0)
    prior = (common / common.sum(1, keepdims=True))[block]
    # All lines advance together, one word at a time.
    first = np.searchsorted(words.line, words.line)
    place = np.arange(len(scores)) - first
    forward, backward = evidence * prior, np.ones_like(evidence)
    steps = [np.flatnonzero(place == index) for index in range(1, place.max() + 1)]
    for at in steps:
        before = forward[at - 1] / forward[at - 1].sum(1, keepdims=True)
        forward[at] = evidence[at] * ((1 - SWITCH) * before + SWITCH * prior[at])
    for at in reversed(steps):
        after = backward[at] * evidence[at]
        after /= after.sum(1, keepdims=True)
        backward[at - 1] = (1 - SWITCH) * after + SWITCH * (after * prior[at]).sum(1, keepdims=True)
    joint = forward * backward
    return joint / joint.sum(1, keepdims=True)
