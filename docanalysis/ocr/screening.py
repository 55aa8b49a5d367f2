"""What a first reading says about the page analyzer's findings: which way is up, what script it is, what is dirt."""

from __future__ import annotations

import unicodedata
from typing import TypeAlias

import numpy as np

from docanalysis.layout import Survey, find_pieces
from docanalysis.layout.lines import Piece
from docanalysis.ocr.network import Network
from docanalysis.ocr.reading import Token
from docanalysis.ocr.sight import Sight, look

Read: TypeAlias = tuple[Sight, list[Token]]


def upright(network: Network, layout: Survey) -> Survey:
    """Turn the page over if its longest lines are upside down."""
    longest = sorted(layout.pieces, key=lambda piece: (piece.x[0] - piece.x[-1]) / piece.ascender)[:9:2]
    starts = [piece.between(piece.x[0], min(piece.x[-1], piece.x[0] + 16 * piece.ascender)) for piece in longest]
    shares = [sight.share("upside_down") for sight in look(network, layout.ink, layout.frame, starts)]
    if shares and np.average(shares, weights=[piece.x[-1] - piece.x[0] for piece in starts]) > 0.5:
        return find_pieces(layout.ink, layout.frame.turned(180))
    return layout


def is_foreign(network: Network, sights: list[Sight]) -> bool:
    """The network knows Greek letters as signs and in a quoted word, but not well enough for a Greek page."""
    widths = [len(sight.best) for sight in sights]
    if sum(widths) < 30:
        return False
    greek = np.array(["GREEK" in unicodedata.name(character, "") for character in network.alphabet])
    shares = [
        max(sight.share("foreign"), greek[sight.best[sight.spikes]].sum() / (len(sight.spikes) + 1)) for sight in sights
    ]
    return bool(np.average(shares, weights=widths) > 0.4)


def without_strays(tried: list[Read]) -> list[Read]:
    """Drop the one or two characters that a page's edge or a speck in its margin looks like. Numbers are kept."""
    read = [pair for pair in tried if pair[1]]
    texts = ["".join(token.text for token in tokens) for _, tokens in read]
    boxes = np.array([sight.window.piece.box for sight, _ in read])
    body = boxes[[len(text) > 5 for text in texts]]
    if not len(body) and len(tried) > 2.5 * len(read):
        return []  # among many blots, a few look like letters
    if len(body) < 4:
        return read
    aside = (boxes[:, 2] < body[:, 0].min()) | (boxes[:, 0] > body[:, 2].max())
    outside = aside | (boxes[:, 3] < body[:, 1].min()) | (boxes[:, 1] > body[:, 3].max())

    def is_stray(index: int) -> bool:
        text, tolerated = texts[index], 0.03 if aside[index] and not texts[index].isdigit() else 0.2
        return (
            len(text) <= 2 and outside[index] and (not any(map(str.isalnum, text)) or read[index][0].doubt > tolerated)
        )

    return [pair for index, pair in enumerate(read) if not is_stray(index)]


def trimmed(sight: Sight, tokens: list[Token]) -> Piece:
    """The piece without the specks at its ends."""
    piece = sight.window.piece
    left, right = sight.window.level_x(np.array([tokens[0].readings[0].centres[0], tokens[-1].readings[0].centres[-1]]))
    left = piece.x[0] if left - piece.x[0] < piece.ascender else left - piece.ascender / 3
    right = piece.x[-1] if piece.x[-1] - right < piece.ascender else right + piece.ascender / 3
    return piece.between(left, max(right, left + 1))
