"""The six parametric classifiers of Khan (2004), chapter 6, and a seventh on this product's glyph descriptor.

Each learns from glyphs of your own: 2-D arrays of any size, with ink true or above zero.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Literal, Self, TypeAlias

import cv2
import numpy as np

from docanalysis.arrays import Floats, Pixels, softmax, squared_distances
from docanalysis.errors import UsageError
from docanalysis.fonts.search.letters import normalised

SIDE = 16
MOMENTS = ("m00", "mu02", "mu11", "mu20", "mu03", "mu12", "mu21", "mu30")
Features: TypeAlias = Callable[[Pixels], Floats]


def centred(glyph: Pixels) -> Pixels:
    """The glyph as 0 and 1 in the middle of 16 × 16 pixels, reduced if it is larger."""
    ink = (np.asarray(glyph) > 0).astype(np.uint8)
    x, y, width, height = cv2.boundingRect(ink)
    ink = ink[y : y + height, x : x + width]
    if (scale := SIDE / max(width, height, 1)) < 1:
        width, height = max(round(width * scale), 1), max(round(height * scale), 1)
        ink = (cv2.resize(ink * 255, (width, height), interpolation=cv2.INTER_AREA) > 127).view(np.uint8)
    frame = np.zeros((SIDE, SIDE), np.uint8)
    frame[(SIDE - height) // 2 :, (SIDE - width) // 2 :][:height, :width] = ink
    return frame


def moments(glyph: Pixels) -> Floats:
    found = cv2.moments(glyph)
    return np.array([found[name] for name in MOMENTS])


def pixels(glyph: Pixels) -> Floats:
    return glyph.ravel().astype(float)


def descriptor(glyph: Pixels) -> Floats:
    """The patch that font search describes a letter by, with the glyph's height and mass, which the patch lacks."""
    patch, height = normalised(glyph * 255)
    return np.r_[patch, 8 * np.nan_to_num(height), 4 * np.log1p(glyph.sum())]


class Classifier(ABC):
    def __init__(self, features: Features) -> None:
        self._features = features
        self.classes: list[Hashable] = []

    def _rows(self, glyphs: Iterable[Pixels]) -> Floats:
        return np.array([self._features(centred(glyph)) for glyph in glyphs])

    def fit(self, glyphs: Iterable[Pixels], labels: Sequence[Hashable]) -> Self:
        rows = self._rows(glyphs)
        if not len(rows) or len(rows) != len(labels):
            raise UsageError(f"there are {len(rows)} glyphs and {len(labels)} labels: each glyph needs one")
        self.classes = list(dict.fromkeys(labels))
        self._fit([rows[[label == wanted for label in labels]] for wanted in self.classes])
        return self

    def predict_probabilities(self, glyphs: Iterable[Pixels]) -> Floats:
        """Glyphs x `classes`, with equal priors."""
        if not self.classes:
            raise UsageError("the classifier has not been fitted")
        rows = self._rows(glyphs)
        return softmax(self._log_likelihoods(rows)) if len(rows) else np.zeros((0, len(self.classes)))

    def predict(self, glyphs: Iterable[Pixels]) -> list[Hashable]:
        return [self.classes[best] for best in self.predict_probabilities(glyphs).argmax(1)]

    @abstractmethod
    def _fit(self, samples: list[Floats]) -> None:
        """`samples` has the rows of each class."""

    @abstractmethod
    def _log_likelihoods(self, rows: Floats) -> Floats: ...


class Gaussian(Classifier):
    def __init__(
        self,
        features: Features,
        covariance: Literal["identity", "shared", "individual"],
        scaled: bool = False,
        shrinkage: float = 1e-6,
    ) -> None:
        """`scaled` divides each feature by its root mean square. `shrinkage` draws a covariance toward a sphere."""
        super().__init__(features)
        self._covariance, self._scaled, self._shrinkage = covariance, scaled, shrinkage

    def _fit(self, samples: list[Floats]) -> None:
        size = samples[0].shape[1]
        self._scale = np.sqrt((np.vstack(samples) ** 2).mean(0)) + 1e-9 if self._scaled else np.ones(size)
        self._means = np.array([own.mean(0) for own in samples]) / self._scale
        offsets = [own / self._scale - mean for own, mean in zip(samples, self._means, strict=True)]
        self._whiteners = []
        for own in {"identity": [], "shared": [np.vstack(offsets)], "individual": offsets}[self._covariance]:
            variances, axes = np.linalg.eigh(own.T @ own / len(own))
            variances = variances.clip(0) + self._shrinkage * variances.mean() + 1e-9
            self._whiteners.append((axes / np.sqrt(variances), np.log(variances).sum()))
        self._whiteners = self._whiteners or [(np.eye(size), 0.0)]

    def _log_likelihoods(self, rows: Floats) -> Floats:
        means = np.array_split(self._means, len(self._whiteners))
        return np.hstack(
            [
                -(squared_distances(rows / self._scale @ whitener, own @ whitener) + volume) / 2
                for (whitener, volume), own in zip(self._whiteners, means, strict=True)
            ]
        )


class Bernoulli(Classifier):
    """Each pixel is inked independently, with its class's own probability."""

    def _fit(self, samples: list[Floats]) -> None:
        self._inked = np.array([(own.sum(0) + 1 / 3) / (len(own) + 2 / 3) for own in samples])

    def _log_likelihoods(self, rows: Floats) -> Floats:
        return rows @ np.log(self._inked).T + (1 - rows) @ np.log1p(-self._inked).T


def four_moments(glyph: Pixels) -> Floats:
    return moments(glyph)[:4]


# In the order of the thesis's Table 6.7.
CLASSIFIERS: dict[str, Callable[[], Classifier]] = {
    "moments-identity": lambda: Gaussian(moments, "identity", scaled=True),
    "moments-shared": lambda: Gaussian(moments, "shared", scaled=True),
    "moments-individual": lambda: Gaussian(moments, "individual", scaled=True),
    "four-moments": lambda: Gaussian(four_moments, "individual", scaled=True),
    "pixels-distance": lambda: Gaussian(pixels, "identity"),
    "pixels-bayes": lambda: Bernoulli(pixels),
    "descriptor": lambda: Gaussian(descriptor, "shared", shrinkage=3),
}
