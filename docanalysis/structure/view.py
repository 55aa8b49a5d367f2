"""What the rules for roles know of a page as a whole."""

from __future__ import annotations

import re
from dataclasses import dataclass

from docanalysis.structure import phrases
from docanalysis.structure.rows import Chunk


@dataclass
class Context:
    """What earlier pages say about this one."""

    first: bool = True
    in_references: bool = False
    titled: bool = False


def is_label(chunk: Chunk) -> bool:
    return any(
        pattern.match(chunk.text) for pattern in (phrases.ABSTRACT_ALONE, phrases.ABSTRACT_START, phrases.KEYWORDS)
    )


def opens_chapter(chunk: Chunk) -> bool:
    first = chunk.rows[0].text
    return chunk.words < 22 and len(first.split()) == 2 and first[0].isupper() and bool(phrases.DIVISION.match(first))


def is_named(chunk: Chunk) -> bool:
    patterns = phrases.REFERENCES, phrases.SECTION, phrases.ABSTRACT_ALONE, phrases.DIVISION
    alone = phrases.KEYWORDS.match(chunk.text) and chunk.words <= 2
    return opens_chapter(chunk) or (
        chunk.words < 9
        and not chunk.text[0].islower()
        and bool(alone or any(pattern.match(chunk.text) for pattern in patterns))
    )


def is_prose(chunk: Chunk) -> bool:
    words = re.findall(r"[^\W\d_]{2,}", chunk.text)
    return len(words) >= 22 and sum(word.islower() for word in words) > 0.55 * len(words)


class PageView:
    def __init__(self, chunks: list[Chunk], body: float, height: float, context: Context) -> None:
        self.chunks, self.body, self.height, self.context = chunks, body, height, context
        letters = sum(len(chunk.text) for chunk in chunks)
        self.typed = sum(chunk.share("mono") * len(chunk.text) for chunk in chunks if is_prose(chunk)) > 0.5 * letters
        self.left, self.right = min(chunk.left for chunk in chunks), max(chunk.right for chunk in chunks)
        self.widest = max(chunk.right - chunk.left for chunk in chunks)

    def aside(self, chunk: Chunk) -> bool:
        """In a narrow margin beside the text."""
        main = [other for other in self.chunks if other.right - other.left > 0.8 * self.widest]
        return (
            self.widest > 0.55 * (self.right - self.left)
            and chunk.right - chunk.left < 0.4 * self.widest
            and not any(map(chunk.in_column_of, main))
        )
