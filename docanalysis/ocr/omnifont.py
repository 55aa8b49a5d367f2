"""The omni-font reader: words and their open readings from the line network's columns."""

from __future__ import annotations

import itertools
import math
import re
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from docanalysis.arrays import Floats, Indices, log_sum_exp, softmax
from docanalysis.document import Alternative
from docanalysis.ocr import ctc
from docanalysis.ocr.lexicon import TOKEN, Lexicon
from docanalysis.ocr.network import Network
from docanalysis.ocr.pitch import on_pitch
from docanalysis.ocr.reading import Reading, Token
from docanalysis.ocr.second_look import SecondLook
from docanalysis.ocr.sight import COLUMN, Sight
from docanalysis.ocr.strip import FLAG

SURE = 0.985  # a word this probable is not searched for other readings
SETTLED = -0.1  # log probability above which a word is not looked at again
BEAM = 12
FLOOR = 1e-3
ALIKE = ("0Oo°", "1lI|", "xX×", "cC", "sS", "vV", "wW", "zZ", "pP", "uU")  # with nothing beside them to give the size
_WAVERING_CASE = re.compile(r"[a-z][A-Z]{2}|[A-Z]{2}[a-z]{2}|[a-z][A-Z][a-z]+[A-Z]|\b[a-z]+[A-Z]")


@dataclass(slots=True)
class _Stretch:
    """Columns between two certain spaces. Its readings may hold further spaces."""

    start: int
    stop: int
    readings: list[Reading]

    def token(self) -> Token:
        return Token(self.start * COLUMN, self.stop * COLUMN, self.readings)


class OmniFontReader:
    def __init__(self, network: Network) -> None:
        self._network, self._alphabet = network, network.alphabet
        self._alike = {network.classes[one]: [network.classes[c] for c in group] for group in ALIKE for one in group}

    def read(self, sights: list[Sight]) -> list[list[Token]]:
        stretches = [
            self._stretches(on_pitch(sight, self._alphabet)) if self._holds_text(sight) else [] for sight in sights
        ]
        self._look_again(sights, stretches)
        flat = [stretch for own in stretches for stretch in own]
        lexicon = Lexicon(stretch.readings[0].text for stretch in flat if len(stretch.readings) == 1)
        split = [stretch for stretch in flat if any(" " in reading.text for reading in stretch.readings)]
        priors = iter(lexicon.log_priors([reading.text for stretch in split for reading in stretch.readings]).tolist())
        tokens = {id(stretch): _words(stretch, [next(priors) for _ in stretch.readings]) for stretch in split}
        words = [
            [token for stretch in own for token in tokens.get(id(stretch)) or [stretch.token()]] for own in stretches
        ]
        return [_tidied(sight, own) for sight, own in zip(sights, words, strict=True)]

    def _look_again(self, sights: list[Sight], stretches: list[list[_Stretch]]) -> None:
        doubtful = [
            (stretch, SecondLook(sight, stretch.start, stretch.stop))
            for sight, own in zip(sights, stretches, strict=True)
            for stretch in own
            if stretch.readings[0].log_p < SETTLED
        ]
        seen = self._network.run([look.strip() for _, look in doubtful])
        for (stretch, look), columns in zip(doubtful, seen, strict=True):
            second = self._search(columns.characters[look.columns], look.columns.start)
            stretch.readings = look.agreed(stretch.readings, second)[:BEAM]

    def _holds_text(self, sight: Sight) -> bool:
        """False for specks, ornaments, page edges and bits of pictures."""
        count, doubt = len(sight.spikes), sight.doubt
        if 0 < count < 3:
            for column in sight.spikes:
                if alike := self._alike.get(sight.best[column]):
                    doubt -= math.log(sight.columns.characters[column, alike].sum() / sight.sureness[column]) / count
        return count > 0 and doubt < (0.2 if count == 1 else 0.33 if count < 4 else 0.45 if count < 10 else 0.7)

    def _stretches(self, sight: Sight) -> list[_Stretch]:
        columns, best = sight.columns.characters, sight.best
        starts = np.flatnonzero(best != np.r_[-1, best[:-1]])
        peaks = np.maximum.reduceat(sight.sureness, starts)
        centres = (starts + np.r_[starts[1:], len(best)]) / 2
        emitting = best[starts] > 0
        classes, peaks, centres = best[starts][emitting], peaks[emitting], centres[emitting]
        # A space that is spread over several columns is as certain as their sum says.
        gaps = np.flatnonzero(classes == 1)
        no_space = np.r_[0, np.log1p(-columns[:, 1].clip(max=1 - 1e-6)).cumsum()]
        around = np.r_[0, centres, len(best)].astype(int)
        peaks[gaps] = -np.expm1(no_space[around[gaps + 2]] - no_space[around[gaps]])
        certain = gaps[peaks[gaps] > 0.99]
        edges = np.r_[0, centres[certain].astype(int), len(best)]
        stray = np.r_[0, _stray(columns, classes, centres).cumsum()]
        missing = np.r_[0, (1 - peaks).cumsum()]
        first, last = np.r_[0, certain + 1], np.r_[certain, len(classes)]
        doubts = stray[edges[1:]] - stray[edges[:-1]] + missing[last] - missing[first]
        text = "".join([self._alphabet[index] for index in classes.tolist()])
        found = []
        for start, stop, low, high, doubt in zip(
            *(a.tolist() for a in (edges, edges[1:], first, last, doubts)), strict=False
        ):
            if doubt < 1 - SURE:
                readings = [Reading(text[low:high], -doubt, centres[low:high] * COLUMN)]
            else:
                readings = self._search(columns[start:stop], start)
            if readings and readings[0].text:
                found.append(_Stretch(start, stop, [reading for reading in readings if reading.text]))
        return found

    def _search(self, columns: Floats, offset: int) -> list[Reading]:
        totals: dict[str, float] = defaultdict(float)
        centres = {}
        for classes, p, places in ctc.search(columns, BEAM, FLOOR):
            kept = [i for i, index in enumerate(classes) if index != 1 or (i and classes[i - 1] != 1)]
            text = "".join([self._alphabet[classes[i]] for i in kept]).rstrip()
            totals[text] += p
            if text not in centres:
                centres[text] = (np.array([places[i] for i in kept[: len(text)]]) + offset + 0.5) * COLUMN
        ranked = sorted(totals.items(), key=lambda item: -item[1])
        return [Reading(text, math.log(p), centres[text]) for text, p in ranked if p > FLOOR * ranked[0][1] > 0]


def _tidied(sight: Sight, tokens: list[Token]) -> list[Token]:
    typed = bool(tokens) and sight.share("mono") > 0.5
    for token in tokens:
        if typed or _WAVERING_CASE.search(token.text):
            _settle_case(sight, token)
    return tokens if typed else _close_up(tokens)


def _settle_case(sight: Sight, token: Token) -> None:
    """The network wavers between capitals and small capitals within a word, which printers never do.

    Typewriters have no small capitals at all.
    """
    flags = sight.columns.traits[(token.readings[0].centres / COLUMN).astype(int)].mean(0)
    if flags[FLAG["smallcaps"]] < (-2 if _WAVERING_CASE.search(token.text) else 0):
        return
    small = flags[FLAG["smallcaps"]] > 0 > flags[FLAG["mono"]]

    def settled(text: str) -> str:
        even = TOKEN.sub(lambda word: word[0][0] + word[0][1:].lower() if small else word[0].upper(), text)
        return even if len(even) == len(text) else text

    merged: dict[str, Reading] = {}
    for reading in token.readings:
        _add(merged, reading._replace(text=settled(reading.text)))
    token.readings = _ranked(merged)
    shares: dict[tuple[str, int], float] = defaultdict(float)
    for other in token.resplit:
        shares[settled(other.text), other.words] += other.p
    token.resplit = sorted((Alternative(text, p, words) for (text, words), p in shares.items()), key=lambda a: -a.p)


def _add(readings: dict[str, Reading], new: Reading) -> None:
    known = readings.get(new.text)
    readings[new.text] = known._replace(log_p=float(np.logaddexp(known.log_p, new.log_p))) if known else new


def _ranked(readings: dict[str, Reading]) -> list[Reading]:
    return sorted(readings.values(), key=lambda reading: -reading.log_p)


def _close_up(tokens: list[Token]) -> list[Token]:
    """Older printing sets a comma or a quote off by a space, but it still belongs to its word."""
    closed = tokens[:1]
    for token in tokens[1:]:
        last = closed[-1]
        if token.text in (",", "”", "”,", "”.") or last.text == "“":
            merged: dict[str, Reading] = {}
            for a, b in itertools.product(last.readings[:4], token.readings[:3]):
                _add(merged, Reading(a.text + b.text, a.log_p + b.log_p, np.r_[a.centres, b.centres]))
            closed[-1] = Token(last.left, token.right, _ranked(merged))
        else:
            closed.append(token)
    return closed


def _stray(columns: Floats, classes: Indices, centres: Floats) -> Floats:
    """Each column's probability for anything but the blank and the characters emitted just before and after it."""
    rows = np.arange(len(columns))
    padded, after = np.r_[1, classes, 1], np.searchsorted(centres, rows + 0.5)
    previous, following = padded[after], padded[after + 1]
    return (1 - columns[:, 0] - columns[rows, previous] - columns[rows, following] * (previous != following)).clip(0)


def _words(stretch: _Stretch, priors: list[float]) -> list[Token]:
    """Settle where a stretch's spaces are. Readings with the same spaces stay open for each word."""
    scores = np.array([reading.log_p for reading in stretch.readings]) + priors
    best = stretch.readings[int(scores.argmax())]

    def spaces(reading: Reading) -> list[int]:
        return [index for index, character in enumerate(reading.text) if character == " "]

    gaps = best.centres[spaces(best)]
    alike = np.array(
        [
            len(own := r.centres[spaces(r)]) == len(gaps) and bool((np.abs(own - gaps) < 2.5 * COLUMN).all())
            for r in stretch.readings
        ]
    )
    edges = [stretch.start * COLUMN, *gaps.tolist(), stretch.stop * COLUMN]
    boundary_p = math.exp(log_sum_exp(scores[alike]) - log_sum_exp(scores))
    kept = [reading for reading, same in zip(stretch.readings, alike, strict=True) if same]
    total = float(log_sum_exp(np.array([reading.log_p for reading in kept])))
    covered = float(log_sum_exp(np.array([reading.log_p for reading in stretch.readings])))
    tokens = []
    for index, (left, right) in enumerate(zip(edges, edges[1:], strict=False)):
        merged: dict[str, Reading] = {}
        for reading in kept:
            bounds = [-1, *spaces(reading), len(reading.text)]
            part = slice(bounds[index] + 1, bounds[index + 1])
            _add(merged, Reading(reading.text[part], reading.log_p - total + covered, reading.centres[part]))
        tokens.append(Token(left, right, _ranked(merged), boundary_p=boundary_p))
    for p, reading in sorted(
        zip(softmax(scores)[~alike].tolist(), itertools.compress(stretch.readings, ~alike), strict=True),
        key=lambda pair: -pair[0],
    ):
        _note_resplit(tokens, best.text.split(" "), reading.text.split(" "), p)
    return tokens


def _note_resplit(tokens: list[Token], chosen: list[str], other: list[str], p: float) -> None:
    """Give a reading with other spaces to the first word that it changes."""
    first = 0
    while min(len(chosen), len(other)) > 1 and chosen[0] == other[0]:
        chosen, other, first = chosen[1:], other[1:], first + 1
    while min(len(chosen), len(other)) > 1 and chosen[-1] == other[-1]:
        chosen, other = chosen[:-1], other[:-1]
    tokens[first].resplit.append(Alternative(" ".join(other), p, len(chosen)))
