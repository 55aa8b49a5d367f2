"""How well strings fit the pixels of a word, for post-correction."""

from __future__ import annotations

import math
import os
import threading
import unicodedata
from collections import OrderedDict
from collections.abc import Hashable, Sequence

import numpy as np
from PIL import Image

from docanalysis.document import Box
from docanalysis.errors import UsageError
from docanalysis.layout.lines import Piece
from docanalysis.ocr import ctc
from docanalysis.ocr.network import shipped_network
from docanalysis.ocr.sight import COLUMN, Sight, look_closely
from docanalysis.page import LaidOut
from docanalysis.sources import Source

PAGES_KEPT = 2


def identity(source: Source) -> Hashable:
    """Tells images apart without reading them whole."""
    if isinstance(source, str | os.PathLike):
        status = os.stat(source) if os.path.exists(source) else None
        return os.path.abspath(source), status and (status.st_mtime_ns, status.st_size)
    if isinstance(source, bytes):
        return source
    if isinstance(source, Image.Image):
        return id(source), source.size, source.resize((200, 200), Image.Resampling.NEAREST).tobytes()
    pixels = source if isinstance(source, np.ndarray) else source.grey
    return id(source), pixels.shape, pixels[:: len(pixels) // 200 + 1, :: pixels.shape[1] // 200 + 1].tobytes()


class RecentPages:
    """What the network saw on the pages that an analyzer read last."""

    def __init__(self) -> None:
        self._pages: OrderedDict[Hashable, LaidOut] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, source: Source, index: int) -> LaidOut | None:
        return self._pages.get((identity(source), index))

    def put(self, source: Source, index: int, page: LaidOut) -> None:
        with self._lock:
            self._pages[identity(source), index] = page
            while len(self._pages) > PAGES_KEPT:
                self._pages.popitem(last=False)


def _sight_at(page: LaidOut, left: float, top: float, right: float, bottom: float) -> Sight:
    """The line that runs through a level box, or a new look at the box if no line does."""
    x, y = (left + right) / 2, (top + bottom) / 2

    def offset(sight: Sight) -> float:
        piece = sight.window.piece
        covers = piece.x[0] - piece.ascender < left and right < piece.x[-1] + piece.ascender
        return (
            abs(float(piece.baseline_at(np.array(x))) - y - 0.4 * piece.ascender) / piece.ascender if covers else np.inf
        )

    sight = min(page.sheet.sights if page.sheet else [], key=offset, default=None)
    if sight and offset(sight) < 0.7:
        return sight
    piece = Piece(np.array([left, right]), np.full(2, bottom - 0.1 * (bottom - top)), 0.9 * (bottom - top))
    return look_closely(shipped_network(), page.survey.ink, page.survey.frame, [piece])[0]


def score(page: LaidOut, box: Box, candidates: Sequence[str]) -> list[float]:
    frame, network = page.survey.frame, shipped_network()
    if min(box.width, box.height, box.right, box.bottom, frame.width - box.x, frame.height - box.y) <= 0:
        raise UsageError(f"the box {tuple(box)} is empty or outside the page of {frame.width} × {frame.height} pixels")
    x, y = frame.to_level(np.array([box.x + box.width / 2, box.y + box.height / 2]))
    width, height = (
        np.array((box.height, box.width) if frame.rotation % 180 else (box.width, box.height)) * frame.scale / 2
    )
    sight = _sight_at(page, x - width, y - height, x + width, y + height)
    start, stop = (
        (np.array([x - width, x + width]) - sight.window.piece.x[0]) / sight.window.step + sight.window.margin
    ) / COLUMN
    columns = sight.columns.characters[max(round(start - 0.4), 0) : max(round(stop + 0.4), 1)].copy()
    for edge in (columns[:2], columns[-2:]):  # the spaces around the box are not part of what it says
        edge[:, 0] += edge[:, 1]
        edge[:, 1] = 0
    scores = []
    for candidate in candidates:
        text = " ".join(unicodedata.normalize("NFC", candidate).split())
        plain = "".join(c if c in network.classes else unicodedata.normalize("NFKC", c) for c in text)
        fit = (
            ctc.align(columns, [network.classes[c] for c in plain])
            if all(network.classes.get(c) for c in plain)
            else None
        )
        scores.append(min(math.exp(fit[0]), 1.0) if fit else 0.0)
    return scores
