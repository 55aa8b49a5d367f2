"""A page uses few fonts, and neighbouring words mostly share one. Scores are log likelihoods, words x faces."""

from __future__ import annotations

import numpy as np

from docanalysis.arrays import Floats, Indices, softmax
from docanalysis.fonts.omnichar import Appearance

MAX_FACES = 14
FACE_COST = 6.0
LETTER_COST = 0.5  # what a further face has to gain for each letter that it takes over
SWITCH = 0.03  # how often the next word is in another font


def group_words(scores: Floats, words: Appearance) -> Indices:
    """A group number for each word: the few faces that explain the page, taken greedily, each make a group."""
    style = (words.styles > 0) @ (1, 2, 4, 8)
    new = np.r_[True, (np.diff(style) != 0) | (np.diff(words.line) != 0)]
    runs, letters = (np.add.reduceat(values, np.flatnonzero(new)) for values in (scores, words.letters))
    runs = np.maximum(runs - runs.max(1, keepdims=True), -8 * letters[:, None] - 20)
    chosen = [int(runs.sum(0).argmax())]
    while len(chosen) < MAX_FACES:
        gains = (runs - (runs[:, chosen].max(1) + LETTER_COST * letters)[:, None]).clip(0).sum(0)
        if gains.max() < FACE_COST:
            break
        chosen.append(int(gains.argmax()))
    return np.unique(runs[:, chosen].argmax(1), return_inverse=True)[1][np.cumsum(new) - 1]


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
