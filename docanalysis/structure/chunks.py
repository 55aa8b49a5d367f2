"""Parts the page analyzer's blocks where the type or the wording says that something new begins."""

from __future__ import annotations

import itertools

from docanalysis.structure import phrases
from docanalysis.structure.rows import Chunk, Row


def _starts_anew(rows: list[Row], row: Row, measure: float, body: float) -> bool:
    """`rows` are those of the chunk so far, and `measure` is where the block's longest line ends."""
    last = rows[-1]
    if last.block != row.block:
        return True
    first_word = row.size * 0.55 * (len(row.line.words[0].text) + 1)
    ended = last.right < measure - max(first_word, 1.5 * row.size)
    closed = bool(phrases.SENTENCE_END.search(last.text))
    if abs(row.size / last.size - 1) > (0.07 if ended else 0.15) and min(len(row.text), len(last.text)) > 6:
        return True
    for flag in ("bold", "mono"):
        before, after = last.share(flag), row.share(flag)
        if (
            before > 0.9
            and after < 0.6
            and ended
            and len(rows) < 4 + 99 * (flag == "mono")
            and not last.text.endswith(",")
        ) or (after > 0.9 > 0.6 > before and (ended or closed) and (" " in row.text or row.text.istitle())):
            return True
    if (
        phrases.KEYWORDS.match(row.text)
        or phrases.ABSTRACT_START.match(row.text)
        or (phrases.CAPTION.match(row.text) and ended)
    ):
        return row.text[0].isupper()
    if any(
        pattern.match(text)
        for pattern in (phrases.ABSTRACT_ALONE, phrases.REFERENCES)
        for text in (last.text, row.text)
        if text[0].isupper()
    ):
        return True
    if phrases.BULLET.match(row.text) and (ended or closed or phrases.BULLET.match(rows[0].text)):
        return not row.share("mono")
    if (phrases.ENUMERATED.match(row.text) and ended) or (
        row.size < 0.95 * body and row.raised_start and (ended or closed)
    ):
        return True
    return (
        ended and closed and not row.text[0].islower() and last.right < measure - 4 * row.size and not row.share("mono")
    )


def _joins(chunk: Chunk, row: Row, body: float) -> bool:
    """The page analyzer may part the lines of large or widely leaded type."""
    last = chunk.rows[-1]
    alike = abs(row.size / last.size - 1) < 0.06 and abs(row.share("bold") - last.share("bold")) < 0.7
    large = row.size > 1.2 * body and not phrases.NUMBERED.match(row.text)
    unfinished = (
        last.block != row.block
        and row.text[0].islower()
        and last.right - last.left > 15 * last.size
        and last.text[-1] not in ".:"
        and not row.share("mono")
    )
    return (
        alike
        and 0 < (row.y - last.y) / row.size < (2.3 if unfinished else 1.75 * large)
        and row.left < last.right
        and last.left < row.right
    )


def _with_chapter_titles(chunks: list[Chunk], body: float) -> list[Chunk]:
    """The words "Chapter 3" and the title below them are one heading."""
    joined = chunks[:1]
    for chunk in chunks[1:]:
        last = joined[-1]
        displayed = chunk.size > 1.15 * body or chunk.share("bold") > 0.8 or chunk.text.isupper()
        if (
            last.words == 2
            and phrases.DIVISION.match(last.text)
            and displayed
            and chunk.words < 20
            and 0 < chunk.top - last.bottom < 8 * body
            and not (phrases.DIVISION.match(chunk.text) or phrases.NUMBERED.match(chunk.text.replace("A ", "a ", 1)))
        ):
            joined[-1] = Chunk(last.rows + chunk.rows)
        else:
            joined.append(chunk)
    return joined


def find_chunks(rows: list[Row], body: float) -> list[Chunk]:
    blocks = [Chunk(list(own)) for _, own in itertools.groupby(rows, lambda row: row.block)]
    measures = {}
    for block, following in zip(blocks, blocks[1:] + blocks[-1:], strict=True):
        # Two short lines don't show how wide their column is.
        borrows = len(block.rows) == 2 and abs(block.left - following.left) < block.size / 2
        measures[block.rows[0].block] = max(block.right, following.right * borrows)
    chunks = [Chunk(rows[:1])]
    for row in rows[1:]:
        if _joins(chunks[-1], row, body) or not _starts_anew(chunks[-1].rows, row, measures[row.block], body):
            chunks[-1].rows.append(row)
        else:
            chunks.append(Chunk([row]))
    return _with_chapter_titles(chunks, body)
