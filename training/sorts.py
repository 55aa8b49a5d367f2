"""Traits of metal type and typewriters that digital faces lack. Each holds for a whole line."""

from __future__ import annotations

import random
from dataclasses import replace

import cv2
import numpy as np

from docanalysis.fonts.faces import EM, Face, Raster


class Sorts:
    def __init__(self, typed: bool) -> None:
        self.flag = random.uniform(0.3, 0.6) if random.random() < 0.2 else 0  # of the figure's height
        self.low_accents = random.random() < 0.2
        self.lost_bar = random.random() < 0.08
        self.sturdy = random.random() < 0.6
        self.jump = random.uniform(0.08, 0.3) if typed and random.random() < 0.15 else 0  # ems
        self.faint = set(random.sample("MWAGHRNmwaegh", 3)) if typed and random.random() < 0.4 else set()

    def cast(self, character: str, raster: Raster, face: Face, small_capital: bool) -> Raster:
        if small_capital:
            return _thickened(raster) if self.sturdy else raster
        if character == "1" and self.flag and face.serif and not face.mono and raster.top > 0.55 * EM:
            return _flagged(raster, self.flag)
        if character == "H" and self.lost_bar and not face.mono and face.serif and not face.italic:
            return _unbarred(raster)
        if self.low_accents and character in "áàâéèêíìîóòôúùûñãõ":
            return _closed_up(raster)
        if self.jump and character.isupper():
            return _half_struck(raster, self.jump * random.uniform(0.6, 1))
        if character in self.faint:
            return replace(raster, ink=cv2.convertScaleAbs(raster.ink, alpha=random.uniform(0.4, 0.75)))
        return raster


def _thickened(raster: Raster) -> Raster:
    """Real small capitals are as dark as the lower case, or darker; scaled capitals are lighter."""
    return replace(raster, ink=cv2.dilate(np.pad(raster.ink, 1), np.ones((1, 2), np.uint8)), top=raster.top + 1)


def _flagged(raster: Raster, drop: float) -> Raster:
    """The 1 of French and Swiss founders, whose long upstroke makes it resemble a 4."""
    ink = np.pad(raster.ink, ((0, 0), (5, 0)))
    rows = len(ink)
    stem = int(np.argmax(ink[rows // 2] > 128))
    head = ink.shape[1] - 4 - int(np.argmax(ink[3, ::-1] > 128))
    ink[: rows * 2 // 5, : max(stem - 1, 0)] = 0
    cv2.line(ink, (head, 1), (max(stem - round(rows * 0.27), 0), round(rows * drop)), 255, random.choice([1, 2, 3]))
    return replace(raster, ink=ink, left=raster.left - 5)


def _unbarred(raster: Raster) -> Raster:
    """The bar of H is the first hairline to wear away. Its stems stand further apart than those of II."""
    ink, (rows, columns) = raster.ink.copy(), raster.ink.shape
    stems = ink[rows * 3 // 4] > 100
    ink[rows // 3 : rows * 2 // 3, ~stems & (np.abs(np.arange(columns) - columns / 2) < columns * random.random())] = 0
    return replace(raster, ink=ink)


def _closed_up(raster: Raster) -> Raster:
    inked = raster.ink.max(1) > 100
    return replace(raster, ink=raster.ink[inked], top=raster.top - int((~inked[:-1]).sum())) if inked.any() else raster


def _half_struck(raster: Raster, jump: float) -> Raster:
    """A capital typed before the carriage has shifted stands high and loses its foot."""
    kept = np.clip((random.uniform(0.6, 1.2) - np.linspace(0, 1, len(raster.ink))) * 6, 0, 1)
    return replace(raster, ink=(raster.ink * kept[:, None]).astype(np.uint8), top=raster.top + round(jump * EM * 0.7))
