"""Second looks at what read badly because the page analyzer had too little to measure it by."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from docanalysis.arrays import weighted_median
from docanalysis.layout import Survey
from docanalysis.layout.lines import Piece
from docanalysis.ocr.network import Network
from docanalysis.ocr.sight import Sight, look, look_closely

DOUBTFUL, CLEAR = 0.2, 0.1  # of a sight's doubt
LONE = set("0123456789{}")  # what stands alone in print, and no speck resembles
MOST_RETRIED = 30  # pieces; a page with more is dirty


def _guesses(piece: Piece, usual: float) -> list[Piece]:
    """Old-style figures hang below the baseline or stop at the x-line, so a lone number may mislead either way."""
    return [
        replace(piece, ascender=height, baseline=piece.baseline - rise * height)
        for height in (usual, 1.3 * piece.ascender)
        for rise in (0, 0.28)
    ]


def _numbers(network: Network, layout: Survey, sights: list[Sight], usual: float) -> dict[int, Sight]:
    def is_short(piece: Piece) -> bool:
        return 0.3 * usual < piece.x[-1] - piece.x[0] < 8 * usual and 0.5 * usual < piece.ascender < 1.6 * usual

    doubtful = [
        index for index, piece in enumerate(layout.pieces) if is_short(piece) and sights[index].doubt > DOUBTFUL
    ]
    found = {}
    for index in doubtful if len(doubtful) <= MOST_RETRIED else ():
        tried = look(network, layout.ink, layout.frame, _guesses(layout.pieces[index], usual))
        numeric = [sight for sight in tried if LONE & {network.alphabet[at] for at in sight.best[sight.spikes]}]
        if numeric and (best := min(numeric, key=lambda sight: sight.doubt)).doubt < CLEAR:
            found[index] = best
    return found


def _beheaded(network: Network, layout: Survey, sights: list[Sight], usual: float) -> dict[int, Sight]:
    """The first letters of two close lines may touch, and pass for a drop capital until it is read."""
    longer = {}
    for initial, sight in zip(layout.pieces, sights, strict=True):
        if initial.initial and initial.ascender < 2.6 * usual and (sight.doubt > 0.4 or not len(sight.spikes)):
            left, top, right, bottom = initial.box
            for index, piece in enumerate(layout.pieces):
                if (
                    not piece.initial
                    and left < piece.x[0] < right + usual
                    and top < piece.baseline[0] < bottom + usual / 2
                ):
                    longer[index] = piece.between(left, piece.x[-1])
    return dict(zip(longer, look_closely(network, layout.ink, layout.frame, list(longer.values())), strict=True))


def look_at_page(network: Network, layout: Survey) -> list[Sight]:
    sights = look_closely(network, layout.ink, layout.frame, layout.pieces)
    if len(sights) < 3:
        return sights
    usual = weighted_median(*np.array([(sight.window.piece.ascender, len(sight.best)) for sight in sights]).T)
    better = _numbers(network, layout, sights, usual) | _beheaded(network, layout, sights, usual)
    return [better.get(index, sight) for index, sight in enumerate(sights)]
