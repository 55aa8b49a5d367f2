"""Shows each piece of a line to the network, at the height and baseline that the network itself finds."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from docanalysis.arrays import Floats, Indices, Pixels, sigmoid
from docanalysis.layout.lines import Piece, Window
from docanalysis.layout.orient import Frame, Pyramid
from docanalysis.ocr import strip
from docanalysis.ocr.network import Columns, Network

FINE = 1.5  # glyphs are compared on strips this much larger than the network's
COLUMN = strip.STRIDE * FINE  # fine pixels


def fine_window(piece: Piece) -> Window:
    return Window(piece, strip.ASCENDER * FINE, strip.BASELINE * FINE, int(strip.HEIGHT * FINE), strip.MARGIN * FINE)


def reduced(fine: Pixels) -> Floats:
    """The network's strip for a fine one."""
    size = round(fine.shape[1] / FINE), strip.HEIGHT
    return strip.normalise_contrast(cv2.resize(fine, size))


@dataclass(frozen=True)
class Sight:
    """A piece as the network saw it."""

    window: Window
    fine: Pixels
    columns: Columns

    @cached_property
    def best(self) -> Indices:
        return self.columns.characters.argmax(1)

    @cached_property
    def spikes(self) -> Indices:
        """The columns at which the most likely reading emits a character other than a space."""
        return np.flatnonzero((self.best > 1) & (self.best != np.r_[0, self.best[:-1]]))

    @cached_property
    def sureness(self) -> Floats:
        return self.columns.characters[np.arange(len(self.best)), self.best]

    @cached_property
    def doubt(self) -> float:
        """The most likely path's negative log probability for each character."""
        rest = self.columns.characters[:, 0]
        # It is no doubt about the reading that a character may be emitted a column sooner or later.
        beside = np.maximum(np.roll(self.best, 1), np.roll(self.best, -1))
        shifted = np.where(
            self.best > 0,
            rest * (beside == self.best),
            self.columns.characters[np.arange(len(rest)), beside] * (beside > 0),
        )
        return float(-np.log(np.minimum(self.sureness + shifted, 1)).sum() / max(len(self.spikes), 1))

    def share(self, flag: str) -> float:
        """The mean probability of a flag over the columns."""
        return float(
            sigmoid(self.columns.traits[self.spikes if len(self.spikes) else slice(None), strip.FLAG[flag]]).mean()
        )

    def corrected(self) -> Piece | None:
        """The piece with the height and baseline that the network sees in it, if those are far from the assumed."""
        if not len(self.spikes):
            return None
        piece, traits = self.window.piece, self.columns.traits[self.spikes]
        size, shifts = float(traits[:, strip.LOG_ASCENDER].mean()), traits[:, strip.BASELINE_SHIFT]
        x = self.window.level_x((self.spikes + 0.5) * COLUMN)
        nearness = np.exp(-(((piece.x[:, None] - x) / (4 * piece.ascender)) ** 2) / 2) + 1e-3
        shift = nearness @ shifts / nearness.sum(1)
        if abs(size) < 0.11 and np.abs(shift).max() < 0.1:
            return None
        return replace(piece.rescaled(np.exp(size)), baseline=piece.baseline + shift * piece.ascender)


def look(network: Network, ink: Pyramid, frame: Frame, pieces: Sequence[Piece]) -> list[Sight]:
    windows = [fine_window(piece) for piece in pieces]
    fine = [window.cut(ink, frame) for window in windows]
    return list(map(Sight, windows, fine, network.run([reduced(image) for image in fine])))


def look_closely(network: Network, ink: Pyramid, frame: Frame, pieces: Sequence[Piece]) -> list[Sight]:
    """Look again, twice at most, at the pieces that were measured wrongly."""
    sights = look(network, ink, frame, pieces)
    unsettled: Sequence[int] = range(len(sights))
    for _ in range(2):
        corrections = {index: piece for index in unsettled if (piece := sights[index].corrected())}
        unsettled = []
        for index, sight in zip(corrections, look(network, ink, frame, list(corrections.values())), strict=True):
            if len(sight.spikes) and sight.doubt < sights[index].doubt + 0.05:
                sights[index] = sight
                unsettled.append(index)
    return sights
