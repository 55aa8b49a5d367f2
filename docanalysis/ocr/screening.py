"""What a first reading says about the page analyzer's findings: which way is up, what script it is, what is dirt."""

from __future__ import annotations

import unicodedata
from collections import Counter
from typing import TypeAlias

import numpy as np

from docanalysis.arrays import Boxes
from docanalysis.layout import Survey, find_pieces
from docanalysis.layout.graphics import inside
from docanalysis.layout.lines import Piece
from docanalysis.ocr.network import Network
from docanalysis.ocr.reading import Token
from docanalysis.ocr.sight import Sight, look

Read: TypeAlias = tuple[Sight, list[Token]]


def _misgiving(network: Network, layout: Survey) -> float:
    """From 0 up: how badly the beginnings of some long lines read, and how much they look upside down."""
    longest = sorted(layout.pieces, key=lambda piece: (piece.x[0] - piece.x[-1]) / piece.ascender)[:9:2]
    starts = [piece.between(piece.x[0], min(piece.x[-1], piece.x[0] + 16 * piece.ascender)) for piece in longest]
    faults = [
        min(sight.doubt, 1) + sight.share("upside_down") for sight in look(network, layout.ink, layout.frame, starts)
    ]
    return float(np.average(faults, weights=[piece.x[-1] - piece.x[0] for piece in starts])) if starts else np.inf


def upright(network: Network, layout: Survey) -> Survey:
    """Turn the page over if it reads clearly better that way."""
    if not layout.pieces or (misgiving := _misgiving(network, layout)) < 0.2:
        return layout
    turned = find_pieces(layout.ink, layout.frame.turned(180))
    return turned if _misgiving(network, turned) < min(0.6 * misgiving, misgiving - 0.15) else layout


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

    cells = Counter(text.lower() for text, out in zip(texts, outside, strict=True) if not out and text not in "1Il|")

    def is_stray(index: int) -> bool:
        text, tolerated = texts[index], 0.03 if aside[index] and not texts[index].isdigit() else 0.2
        doubtful = (
            read[index][0].doubt > tolerated and cells[text.lower()] < 3
        )  # a table's last column repeats its marks
        return len(text) <= 2 and outside[index] and (doubtful or not any(map(str.isalnum, text)))

    return [pair for index, pair in enumerate(read) if not is_stray(index)]


def is_grain(sight: Sight, tokens: list[Token], pictures: Boxes) -> bool:
    """Whether a lone sign is only what a picture's detail looks like. A clear letter or number may be its label."""
    text = "".join(token.text for token in tokens)
    doubtful = sight.doubt > 0.03 or not any(map(str.isalnum, text))
    return len(text) <= 2 and doubtful and bool(inside(sight.window.piece.box[None], pictures).any())


def trimmed(sight: Sight, tokens: list[Token]) -> Piece:
    """The piece without the specks at its ends."""
    piece = sight.window.piece
    left, right = sight.window.level_x(np.array([tokens[0].readings[0].centres[0], tokens[-1].readings[0].centres[-1]]))
    left = piece.x[0] if left - piece.x[0] < piece.ascender else left - piece.ascender / 3
    right = piece.x[-1] if piece.x[-1] - right < piece.ascender else right + piece.ascender / 3
    return piece.between(left, max(right, left + 1))
