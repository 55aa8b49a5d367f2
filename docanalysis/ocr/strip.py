"""The line network's input and outputs, shared by training and recognition.

A strip is one line of text as ink (0 paper, 1 ink), scaled to a fixed height.
"""

from __future__ import annotations

import cv2
import numpy as np

from docanalysis.arrays import Floats, Pixels

HEIGHT = 32  # pixels
BASELINE = 24  # pixels from the top edge
ASCENDER = 18  # pixels from the baseline to the top of the tall letters
STRIDE = 4  # strip pixels per output column
MARGIN = 8  # blank strip pixels at each end

FLAGS = (
    "bold", "italic", "smallcaps", "mono", "serif",
    "superscript", "subscript", "underlined", "struck", "spaced",
    "upside_down", "foreign",
)  # fmt: skip
FLAG = {name: index for index, name in enumerate(FLAGS)}
LOOK_SIZE = 32

# The channels of the network's second output, for each column.
FLAG_LOGITS = slice(0, len(FLAGS))
LOG_EM = FLAG_LOGITS.stop  # log(em size / ASCENDER)
LOG_ASCENDER = LOG_EM + 1  # log(true ascender height / ASCENDER)
BASELINE_SHIFT = LOG_EM + 2  # (true baseline - BASELINE) / ASCENDER
GEOMETRY = slice(LOG_EM, LOG_EM + 3)
CUT_LOGITS = slice(GEOMETRY.stop, GEOMETRY.stop + STRIDE)  # a glyph boundary in each pixel of the column
LOOK = slice(CUT_LOGITS.stop, CUT_LOGITS.stop + LOOK_SIZE)  # points the same way for one face, whatever the letters


def _levels(ink: Pixels) -> Floats:
    """For each grey level, its place from the strip's paper (0) to its darkest strokes (1)."""
    share = cv2.calcHist([ink], [0], None, [256], [0, 256]).cumsum()
    paper, stroke = np.searchsorted(share, (0.3 * share[-1], 0.99 * share[-1]))
    stroke = max(stroke, 0.6 * int(ink.max()), paper + 24)  # a strip may hold next to no ink
    return ((np.arange(256) - paper) / (stroke - paper)).clip(0, 1.25).astype(np.float32)


def normalise_contrast(ink: Pixels) -> Floats:
    return cv2.LUT(ink, _levels(ink))


def full_contrast(ink: Pixels) -> Pixels:
    """As `normalise_contrast`, from 0 to 255."""
    return cv2.LUT(ink, cv2.convertScaleAbs(_levels(ink), alpha=255))
