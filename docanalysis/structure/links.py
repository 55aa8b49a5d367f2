"""What ties blocks together: broken words, paragraphs that run on, and note marks."""

from __future__ import annotations

import itertools
import unicodedata
from collections.abc import Sequence

from docanalysis.document import Block, Line, Span, Word
from docanalysis.structure import phrases
from docanalysis.structure.hyphens import Joiner
from docanalysis.structure.rows import Chunk

FLOWING = ("paragraph", "abstract", "footnote", "list-item")


def runs_on(last: Chunk, chunk: Chunk) -> bool:
    """Whether a chunk at the top of a column carries on the one at the foot of the column before."""
    first, end = chunk.rows[0], last.rows[-1]
    if abs(last.size / chunk.size - 1) > 0.1 or (chunk.role == "footnote" and mark_of(chunk)):
        return False
    if first.text[0].islower() or end.text.endswith(("-", ",")):
        return not phrases.ENUMERATED.match(first.text)
    flush = len(chunk.rows) < 2 or abs(first.left - chunk.rows[1].left) < 0.5 * chunk.size
    full = len(last.rows) > 1 and end.right > last.right - 1.5 * last.size
    return (
        flush
        and full
        and chunk.role != "list-item"
        and not (phrases.SENTENCE_END.search(end.text) and end.right < last.right - 0.4 * last.size)
    )


def mark_of(footnote: Chunk) -> str | None:
    row = footnote.rows[0]
    if row.raised_start:
        return row.text[: row.line.words[0].spans[0].end].strip("().")
    return match[1] if (match := phrases.NOTE_MARK.match(row.text)) else None


def join(line: Line, following: Line, joiner: Joiner) -> None:
    line.words[-1].joined = joiner.whole(line.words[-1].text, following.words[0].text)


def join_words(block: Block, joiner: Joiner) -> None:
    for line, following in itertools.pairwise(block.lines):
        join(line, following, joiner)


def guess_marks(blocks: Sequence[Block], ids: dict[str, str]) -> list[tuple[str, Block]]:
    """Marks for the footnotes whose own were too small to read, if the text has just as many left over."""
    raised = (
        _mark(word, span)
        for block in blocks
        if block.role in FLOWING and block.role != "footnote"
        for word in block.words
        for span in word.spans
    )
    spare = [mark for mark in dict.fromkeys(raised) if mark.isdigit() and mark not in ids]
    unmarked = [
        block
        for block in blocks
        if block.role == "footnote" and not (block.id or block.continues or block.text[0].islower())
    ]
    return list(zip(spare, unmarked, strict=True)) if len(spare) == len(unmarked) else []


def _mark(word: Word, span: Span) -> str:
    return (
        unicodedata.normalize("NFKC", word.text[span.start : span.end]).strip("().,")
        if span.position == "superscript"
        else ""
    )


def link_notes(blocks: Sequence[Block], ids: dict[str, str]) -> None:
    """Point the raised marks of a page's text at the footnotes that have them. `ids` is keyed by mark."""
    for block in blocks:
        for word in block.words if block.role not in ("footnote", "formula", "code") else ():
            for index, span in enumerate(word.spans):
                if (mark := _mark(word, span)) in ids:
                    word.spans[index] = span._replace(note=ids[mark])
            stem = word.text.rstrip(".,;:")
            signs = stem[len(stem.rstrip("*†‡")) :]  # these stand high by design, so they are not found as raised
            if signs in ids and not any(span.end > len(stem) - len(signs) for span in word.spans):
                word.spans.append(Span(len(stem) - len(signs), len(stem), word.font, "superscript", ids[signs]))
