"""The omni-char font recogniser (OFR): ranks fonts for words without knowing their characters."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, fields, replace

import numpy as np

from docanalysis.arrays import Floats, Indices, softmax
from docanalysis.fonts.catalogue import STYLES, Catalogue
from docanalysis.ocr.strip import FLAG

LOOK_WEIGHT = 0.015  # per letter and squared unit of distance between looks
SHORT = 3.0  # letters added to each word, since the network's logits already allow for its length
STYLE_WEIGHTS = np.array([2.0, 2.5, 1.2, 1.5], np.float32)  # as STYLES


@dataclass(frozen=True)
class Appearance:
    """How words look to the line network, a row for each."""

    flags: Floats  # logits, as strip.FLAGS
    looks: Floats
    em: Floats  # level pixels
    letters: Floats  # how many letters the rest is based on
    line: Indices
    block: Indices

    def __getitem__(self, words: slice) -> Appearance:
        return Appearance(*(getattr(self, field.name)[words] for field in fields(self)))

    def with_flag(self, name: str, logits: Floats) -> Appearance:
        flags = self.flags.copy()
        flags[:, FLAG[name]] = logits
        return replace(self, flags=flags)

    @property
    def styles(self) -> Floats:
        return self.flags[:, [FLAG[name] for name in STYLES]]


class FontRecogniser:
    def __init__(self, catalogue: Catalogue) -> None:
        self.catalogue = catalogue

    def style_scores(self, words: Appearance) -> Floats:
        """Words x faces: log likelihoods of weight, slope, pitch and serifs. 0 where all agree."""
        logits = (
            words.styles.clip(-7, 7)
            * STYLE_WEIGHTS
            * np.sqrt((words.letters.clip(max=9) + np.minimum(words.letters, 1) * SHORT) / 4)[:, None]
        )
        return logits @ self.catalogue.styles.T - logits.clip(0).sum(1, keepdims=True)

    def look_scores(self, words: Appearance) -> Floats:
        """Words x faces: log likelihoods of the design. 0 for the nearest face."""
        return likeness(words, self.catalogue.looks)

    def scores(self, words: Appearance) -> Floats:
        return self.style_scores(words) + self.look_scores(words)

    def rank(self, words: Appearance, exclude: Collection[str] = (), top: int = 5) -> list[tuple[int, float]]:
        """(face, p) for words in one font, best first. `exclude` names faces or families that are out of the
        question.
        """
        excluded = np.array([entry.face in exclude or entry.family in exclude for entry in self.catalogue.entries])
        if excluded.all():
            return []
        scores = pooled(self.scores(words), words.letters) + self.catalogue.log_priors
        p = softmax(np.where(excluded, -np.inf, scores))
        return [(int(face), float(p[face])) for face in np.argsort(-p)[:top] if not excluded[face]]


def likeness(words: Appearance, looks: Floats) -> Floats:
    scores = (2 * words.looks @ looks.T - (looks**2).sum(1)) * (LOOK_WEIGHT * words.letters[:, None])
    return scores - scores.max(1, keepdims=True)


def pooled(scores: Floats, letters: Floats) -> Floats:
    """The evidence of many words. It levels off, since they share their type, ink and scan, and so their errors."""
    return scores.sum(0) / (1 + letters.sum() / 12)
