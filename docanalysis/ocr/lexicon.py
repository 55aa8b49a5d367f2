"""How common words are. It only chooses among readings that the pixels leave open, so it never respells."""

from __future__ import annotations

import math
import re
import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np

from docanalysis.arrays import Floats, Indices, softmax
from docanalysis.data import DATA

SHIPPED = DATA / "words.npz"
WEIGHT = 0.52  # of a word's log frequency, against the network's log probability
TOKEN = re.compile(r"[^\W_]+(?:['’](?:s|t|d|ll|re|ve|m)\b)?")
_ROMAN = re.compile(r"(?=.)M{0,3}(C[MD]|D?C{0,3})(X[CL]|L?X{0,3})(I[XV]|V?I{0,3})")
_NOTE_MARK = re.compile(r"^(?:\d{1,3}|[†‡§])(?=[A-Z][^\W\d_]{2})|(?<=[^\W\d_]{4})(?:\d{1,3}|[†‡])(?=\W*$)")
MARK_COST = 2.0
_INNER_MARK = re.compile(r"[^\W\d_]{2}[^\w\s'’/–—-]+[^\W\d_]|[^\W\d_][^\w\s'’./–—-]+[^\W\d_]")


def key(word: str) -> int:
    return zlib.crc32(word.casefold().replace("’", "'").encode())


def language_salts(count: int) -> Indices:
    return (np.arange(count) * 0x9E3779B1 % 2**32).astype(np.uint32)


@cache
def _table() -> tuple[Indices, Indices, list[str]]:
    """Sorted hashes of (word, language), ten times each word's negative log frequency, and the languages."""
    with np.load(SHIPPED) as file:
        return file["keys"], file["rarity"], file["languages"].tolist()


def _frequencies(words: Sequence[str]) -> Floats:
    """Words x languages."""
    keys, rarity, languages = _table()
    wanted = np.array([key(word) for word in words], np.uint32)[:, None] ^ language_salts(len(languages))
    order, places = np.argsort(wanted, axis=None), np.zeros(wanted.shape, int)
    places.flat[order] = np.searchsorted(keys, wanted.flat[order]).clip(max=len(keys) - 1)  # in order for the cache
    return np.where(keys[places] == wanted, np.exp(rarity[places] / -10), 0)


def commonness(word: str) -> int:
    """From 0 for an unlisted word to 5 for the most frequent of any language."""
    share = _frequencies([word]).max()
    return min(max(int(math.log10(share) + 7.5), 1), 5) if share else 0


class Lexicon:
    """The words to expect on a page, given those that were read on it without doubt."""

    def __init__(self, sure: Iterable[str]) -> None:
        words = TOKEN.findall(" ".join(sure))
        found = _frequencies([word for word in words if word.isalpha() and len(word) > 1][:120]) + 1e-8
        self._mixture = np.full(found.shape[1], 1 / found.shape[1])
        for _ in range(4):
            self._mixture = softmax(np.log(found * self._mixture)).sum(0) + 0.03
            self._mixture /= self._mixture.sum()
        self._mixture[0] += 0.03  # English turns up everywhere

    def shares(self, words: Sequence[str]) -> Floats:
        """How much of running text in the page's languages each word makes up; 0 if it is not listed."""
        return _frequencies(words) @ self._mixture

    @property
    def language(self) -> str:
        return _table()[2][int(self._mixture.argmax())]

    def log_priors(self, texts: Sequence[str], seen: Sequence[Counter[str]] = ()) -> Floats:
        """Weighted, to add to log likelihoods. `seen` counts a document's own words, in folded case."""
        unmarked = [_NOTE_MARK.subn("", text) for text in texts]
        tokens = [TOKEN.findall(text) for text, _ in unmarked]
        distinct = list({token for own in tokens for token in own})
        shares = self.shares(distinct)
        for counts in seen:
            shares += 0.3 * np.array([counts.get(token.casefold(), 0) for token in distinct]) / (counts.total() + 500)
        logs = {token: _log_prior(token, share) for token, share in zip(distinct, shares.tolist(), strict=True)}
        # The network has already paid for each further token, so only its rarity counts.
        totals = [sum(logs[token] + 5 for token in own) if own else -3 for own in tokens]
        oddities = [2.5 * bool(_INNER_MARK.search(text)) + MARK_COST * marks for text, marks in unmarked]
        return WEIGHT * (np.array(totals) - oddities)


def _log_prior(token: str, share: float) -> float:
    if token.isdigit():
        return -6.5 - 0.5 * min(len(token), 5)
    unlisted = -15.5 - 0.35 * min(len(token), 12)
    if len(token) == 1:
        unlisted = -9 if token.isascii() else -12
    elif _ROMAN.fullmatch(token):
        unlisted = -10
    odd_case = not (token[1:].islower() or token.isupper() or len(token) == 1)
    return max(math.log(share) if share else -99, unlisted) - 4 * odd_case
