"""Hands the entries of a scanned bibliography, with their fonts, to the reference parser."""

from __future__ import annotations

import bisect
import itertools
from collections.abc import Sequence

from docanalysis.document import Block, Font, Reference, Word, styled
from docanalysis.references import parse_list


def _letter(font: Font) -> str:
    return "i" if font.italic else "b" if font.bold else "c" if font.smallcaps else "r"


def parse_entries(
    entries: Sequence[Sequence[Block]], previous: Reference | None, fonts: bool = True
) -> Reference | None:
    """Set `reference` on the first block of each entry, and return the last."""
    words = [[word for block in entry for word in block.words] for entry in entries]
    runs = [styled(own) for own in words]
    texts = ["".join(run.text for run in own) for own in runs]
    styles = ["".join((_letter(run.font) if fonts else "r") * len(run.text) for run in own) for own in runs]
    for entry, own, reference in zip(entries, words, parse_list(texts, styles, previous), strict=True):
        _tie_to_words(reference, own)
        entry[0].reference = previous = reference
    return previous


def _tie_to_words(reference: Reference, words: Sequence[Word]) -> None:
    starts = [0, *itertools.accumulate(len(word.stem) + (not word.joined) for word in words[:-1])]
    reference.fields = [
        field._replace(words=(bisect.bisect_right(starts, field.start) - 1, bisect.bisect_left(starts, field.end) - 1))
        for field in reference.fields
    ]
