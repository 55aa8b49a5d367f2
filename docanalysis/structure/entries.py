"""Parts a bibliography's lines into entries, by their numbers, their indents or the space between them."""

from __future__ import annotations

import re
from collections.abc import Sequence

from docanalysis.structure import phrases
from docanalysis.structure.rows import Chunk, Row, columns


def _numbered(lines: list[str]) -> list[bool] | None:
    """Lines that start with a label, if the list has labels. A number in the running text is out of sequence."""
    labels = [phrases.ENTRY_NUMBER.match(line) for line in lines]
    if sum(bool(label) and line[0] == "[" for label, line in zip(labels, lines, strict=True)) >= max(len(lines) / 8, 1):
        return [bool(re.match(r"\[\S{1,10}[\]1lJ)] |\S{1,4}\] ", line)) for line in lines]
    numbers = [int(digits[0]) if label and (digits := re.search(r"\d+", label[0])) else -9 for label in labels]
    present = set(numbers)
    starts = [
        number > 0 and not present.isdisjoint((number - 2, number - 1, number + 1, number + 2)) for number in numbers
    ]
    return starts if sum(starts) >= max(len(lines) / 8, 2) else None


def _could_start(row: Row, before: Row | None) -> bool:
    opens = row.text[0].isupper() or bool(re.match(r"[—–_-]|(?:van|von|de|del|di|da) [A-Z]", row.text))
    return opens and (before is None or not before.text.endswith((",", "-", ":", "&", " and")))


def _entry_starts(rows: list[Row]) -> list[bool]:
    if starts := _numbered([row.text for row in rows]):
        return starts
    indented: list[bool | None] = []  # None in a column whose lines are all flush
    full: list[bool] = []
    spaced: list[bool] = []
    for column in columns(rows):
        margin, measure, size = min(row.left for row in column), max(row.right for row in column), column[0].size
        own = [row.left > margin + 0.55 * size for row in column]
        indented += own if any(own) else [None] * len(column)
        full += [row.right > measure - 4 * size for row in column]
        pitches = [after.y - before.y for before, after in zip(column, column[1:], strict=False)]
        tight = sorted(pitches)[len(pitches) // 5] if pitches else 0
        spaced += [False, *(pitch > tight + 0.28 * size for pitch in pitches)]
    pairs = list(zip(indented, indented[1:], full, strict=False))
    # After a full line a hanging list steps in, and a list with indented first lines steps out.
    hanging = sum(
        (1 if is_full else -1) * (after - before)
        for before, after, is_full in pairs
        if before is not None and after is not None
    )
    by_space = sum(spaced) >= len(rows) / 9
    starts = []
    for index, row in enumerate(rows):
        before = rows[index - 1] if index else None
        if indented[index] is not None and sum(filter(None, indented)) >= len(rows) / 8:
            starts.append(indented[index] == (hanging < 0))
        elif before is None or row.y < before.y:
            starts.append(
                _could_start(row, before) and (before is None or before.text.endswith(".") or not full[index - 1])
            )
        elif by_space:
            starts.append(spaced[index])
        else:
            ended = not full[index - 1] or (before.text.endswith(".") and phrases.starts_with_author(row.text))
            starts.append(_could_start(row, before) and ended)
    return starts


def split_entries(chunks: Sequence[Chunk]) -> list[Chunk]:
    """One chunk for each entry, and another that `continues` it where it runs on into the next column."""
    rows = [row for chunk in chunks for row in chunk.rows]
    sureness = [chunk.p for chunk in chunks for _ in chunk.rows]
    entries: list[Chunk] = []
    for row, p, starts in zip(rows, sureness, _entry_starts(rows), strict=True):
        if starts or not entries or row.y < entries[-1].bottom - row.size:
            entries.append(Chunk([row], "reference", p, continues=not starts))
        else:
            entries[-1].rows.append(row)
    return entries


def split_text(text: str) -> list[str]:
    """The entries of a text file: parted by blank lines, labels or indents, or else one on each line."""
    lines = [line.expandtabs().rstrip() for line in text.strip("\r\n").splitlines()]
    lines = lines[1:] if lines and phrases.REFERENCES.match(lines[0].strip()) else lines
    written = [line for line in lines if line]
    margins = [len(line) - len(line.lstrip()) for line in written]
    if labelled := _numbered([line.lstrip() for line in written]):
        starts = labelled
    elif len(set(margins)) > 1 and max(margins) - min(margins) > 1:
        starts = [abs(margin - margins[0]) < 2 for margin in margins]
    else:
        after_blank = [not before for before, line in zip(["", *lines], lines, strict=False) if line]
        whole = sum(phrases.citation_marks(line) >= 3 for line in written) > 0.7 * len(written)
        starts = (
            after_blank
            if sum(after_blank) > 1 and not whole
            else [
                whole
                or not index
                or (written[index - 1].endswith(".") and phrases.starts_with_author(line.lstrip()))
                or len(written[index - 1]) > 110
                for index, line in enumerate(written)
            ]
        )
    entries: list[list[str]] = []
    for line, start in zip(written, starts, strict=True):
        entries += [[]] if start or not entries else []
        entries[-1].append(" ".join(line.split()))
    return ["\n".join(entry) for entry in entries]
