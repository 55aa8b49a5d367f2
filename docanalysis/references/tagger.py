"""Labels the fields of a reference: a recurrent network scores each token, and the usual order of fields decides."""

from __future__ import annotations

import itertools
import json
import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cache

import numpy as np

from docanalysis.arrays import Floats, Indices
from docanalysis.data import DATA
from docanalysis.document import Field
from docanalysis.ocr.network import open_session
from docanalysis.references.features import features, tokenise

SHIPPED = DATA / "references.onnx"
AFTER = "after-"  # what lies between fields is labelled by the field before it, so that the chain keeps their order
MAX_TOKENS = 1500
WORTH_TRYING = -6.0  # log probability of a token's label
ORDER_WEIGHT = 0.45  # the network has seen the neighbours already


def numbered(rows: Sequence[Sequence[str]], numbers: Mapping[str, int]) -> Indices:
    """Tokens x features, with 0 for a feature that is unknown or absent."""
    width = max(map(len, rows))
    return np.array([[numbers.get(name, 0) for name in row] + [0] * (width - len(row)) for row in rows], np.int64)


class _Model:
    def __init__(self) -> None:
        self._session = open_session(SHIPPED)
        about = json.loads(self._session.get_modelmeta().custom_metadata_map["about"])
        self._numbers = {name: number for number, name in enumerate(about["features"], 1)}
        self.labels: list[str] = about["labels"]
        self._steps: list[list[float]] = (ORDER_WEIGHT * np.array(about["transitions"])).tolist()

    def log_p(self, rows: Sequence[Sequence[str]]) -> Floats:
        """Tokens x labels."""
        return self._session.run(None, {"features": numbered(rows, self._numbers)})[0]

    def best_path(self, log_p: Floats) -> list[int]:
        """Viterbi's search. Most tokens have only one label worth trying."""
        tokens, labels = np.nonzero(log_p > WORTH_TRYING)
        options = zip(tokens.tolist(), labels.tolist(), log_p[tokens, labels].tolist(), strict=True)
        paths: list[tuple[float, list[int]]] = [(0, [0])]  # label 0 stands before the first field
        for _, own in itertools.groupby(options, lambda option: option[0]):
            paths = [
                max([(total + self._steps[path[-1]][label] + value, [*path, label]) for total, path in paths])
                for _, label, value in own
            ]
        return max(paths)[1][1:]


_model = cache(_Model)


def tag(text: str, styles: str = "", convention: Mapping[str, str] | None = None) -> list[Field]:
    spans = tokenise(text)
    if not 2 < len(spans) < MAX_TOKENS:
        return []
    model = _model()
    log_p = model.log_p(features(text, spans, styles, convention))
    path = model.best_path(log_p)
    chosen = log_p[np.arange(len(path)), path].tolist()
    fields = []
    for label, group in itertools.groupby(range(len(spans)), lambda token: model.labels[path[token]]):
        tokens = list(group)
        if not label.startswith(AFTER):
            start, end = _balanced(text, spans[tokens[0]][0], spans[tokens[-1]][1])
            p = math.exp(min(chosen[max(tokens[0] - 1, 0) : tokens[-1] + 2]))
            if any(map(str.isalnum, text[start:end])):
                fields.append(Field(label, text[start:end], start, end, round(p, 4)))
    return fields


def _balanced(text: str, start: int, end: int) -> tuple[int, int]:
    """A span that neither ends on a bracket or quote that it didn't open, nor stops just short of closing one."""
    for opening, closing in ("()", "[]", "“”", "«»"):
        unclosed = text.count(opening, start, end) - text.count(closing, start, end)
        if unclosed < 0 and text[end - 1] == closing:
            end -= 1
        elif unclosed > 0 and text[start] == opening:
            start += 1
        elif unclosed > 0 and text[end : end + 1] == closing:
            end += 1
    return start, start + len(text[start:end].rstrip(" .,;:"))


def convention_of(entries: Iterable[tuple[str, list[Field]]]) -> dict[str, str]:
    """Which field a list mostly sets in each style, given its entries' styles and fields."""
    counts: dict[str, Counter[str]] = {}
    for styles, fields in entries:
        for field in fields:
            style = Counter(styles[field.start : field.end]).most_common(1)
            if style and style[0][0] != "r":
                counts.setdefault(style[0][0], Counter())[field.label] += 1
    return {style: labels.most_common(1)[0][0] for style, labels in counts.items() if labels.total() >= 2}
