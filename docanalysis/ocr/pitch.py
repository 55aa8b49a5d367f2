"""In typewriter type a space is an empty cell. A bracket or a comma only looks as if it had one beside it."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from docanalysis.ocr.network import Columns
from docanalysis.ocr.sight import Sight
from docanalysis.ocr.strip import FLAG

ADJACENT = 1.35  # cells between the centres of two characters that leave no room for a space


def on_pitch(sight: Sight, alphabet: str) -> Sight:
    """The sight without the spaces that its fixed pitch rules out."""
    spikes = sight.spikes
    if len(spikes) < 8 or sight.share("mono") < 0.8:
        return sight
    steps = np.diff(spikes)
    near = steps[steps < 1.5 * np.median(steps)]
    if near.std() > 0.25 * near.mean():
        return sight
    after = np.searchsorted(spikes, np.arange(len(sight.best)))
    narrow = np.array([not alphabet[index].isalnum() for index in sight.best[spikes]])
    typed = sight.columns.traits[spikes, FLAG["mono"]] > 1
    tight = (steps < ADJACENT * near.mean()) & (narrow[1:] | narrow[:-1]) & typed[1:] & typed[:-1]
    crowded = np.r_[False, tight, False][after]
    characters = sight.columns.characters.copy()
    characters[crowded, 0] += 0.98 * characters[crowded, 1]
    characters[crowded, 1] *= 0.02
    return replace(sight, columns=Columns(characters, sight.columns.traits))
