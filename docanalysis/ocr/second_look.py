"""Shows doubtful words to the network again, on another grid of columns. Its errors on the two seldom agree."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from docanalysis.arrays import Floats, log_sum_exp
from docanalysis.ocr import strip
from docanalysis.ocr.reading import Reading
from docanalysis.ocr.sight import COLUMN, FINE, Sight

CONTEXT = 8  # columns on each side
WIDER = 1.06  # narrow letters, as in VIII, then have columns enough
SHIFT = 2.0  # strip pixels
UNSEEN = -8.0  # log probability of a reading that one look did not find


@dataclass(frozen=True)
class SecondLook:
    """At a sight's columns from `start` to `stop`."""

    sight: Sight
    start: int
    stop: int

    @cached_property
    def _left(self) -> float:
        """Fine pixels of the sight at the second strip's edge."""
        return max(self.start - CONTEXT, 0) * COLUMN - SHIFT * FINE

    def _column(self, column: int) -> int:
        return round((column - self._left / COLUMN) * WIDER)

    def strip(self) -> Floats:
        width = self._column(min(self.stop + CONTEXT, len(self.sight.best))) * strip.STRIDE
        matrix = np.array([[FINE / WIDER, 0, self._left + (FINE / WIDER - 1) / 2], [0, FINE, (FINE - 1) / 2]])
        ink = strip.normalise_contrast(self.sight.fine)
        return cv2.warpAffine(ink, matrix, (width, strip.HEIGHT), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)

    @property
    def columns(self) -> slice:
        """Of the second strip, that hold the word."""
        return slice(self._column(self.start), self._column(self.stop))

    def agreed(self, first: list[Reading], second: list[Reading]) -> list[Reading]:
        """Both looks' readings by their mean log probability. The second's centres are on its own strip."""
        moved = [reading._replace(centres=reading.centres / WIDER + self._left) for reading in second if reading.text]
        readings = list({reading.text: reading for reading in moved + first}.values())
        looks = [{reading.text: reading.log_p for reading in own} for own in (first, moved)]
        log_p = np.array([[look.get(reading.text, UNSEEN) for reading in readings] for look in looks])
        mean = log_p.mean(0)
        mean += min(log_sum_exp(log_p).mean(), 0) - log_sum_exp(mean)  # together as probable as they were
        return [readings[index]._replace(log_p=float(mean[index])) for index in np.argsort(-mean, kind="stable")]
