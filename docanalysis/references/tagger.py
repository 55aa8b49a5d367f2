"""Labels the fields of a reference with a conditional random field."""

from __future__ import annotations

import itertools
import threading
from collections import Counter
from collections.abc import Iterable, Mapping

import pycrfsuite

from docanalysis.data import DATA
from docanalysis.document import Field
from docanalysis.references.features import features, tokenise

SHIPPED = DATA / "references.crf"
AFTER = "after-"  # what lies between fields is labelled by the field before it, so that the chain keeps their order
MAX_TOKENS = 1500


class _Tagger(threading.local):
    """A tagger holds the sequence that it is working on, so each thread has its own."""

    def __init__(self) -> None:
        self.model = pycrfsuite.Tagger()
        self.model.open_inmemory(data := SHIPPED.read_bytes())
        self._data = data  # the tagger does not copy it


_taggers: list[_Tagger] = []


def tag(text: str, styles: str = "", convention: Mapping[str, str] | None = None) -> list[Field]:
    spans = tokenise(text)
    if not 2 < len(spans) < MAX_TOKENS:
        return []
    if not _taggers:
        _taggers.append(_Tagger())
    model = _taggers[0].model
    labels = model.tag(features(text, spans, styles, convention))
    fields = []
    for label, group in itertools.groupby(range(len(spans)), labels.__getitem__):
        tokens = list(group)
        start, end = spans[tokens[0]][0], spans[tokens[-1]][1]
        if not label.startswith(AFTER):
            edges = {max(tokens[0] - 1, 0), tokens[0], tokens[-1], min(tokens[-1] + 1, len(spans) - 1)}
            p = min(model.marginal(labels[index], index) for index in edges)
            fields.append(Field(label, text[start:end], start, end, round(p, 4)))
    return fields


def convention_of(entries: Iterable[tuple[str, list[Field]]]) -> dict[str, str]:
    """Which field a list mostly sets in each style, given its entries' styles and fields."""
    counts: dict[str, Counter[str]] = {}
    for styles, fields in entries:
        for field in fields:
            style = Counter(styles[field.start : field.end]).most_common(1)
            if style and style[0][0] != "r":
                counts.setdefault(style[0][0], Counter())[field.label] += 1
    return {style: labels.most_common(1)[0][0] for style, labels in counts.items() if labels.total() >= 2}
