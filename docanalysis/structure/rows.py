"""Lines as the structure sees them: level, with the style that most of their letters have."""

from __future__ import annotations

import math
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from docanalysis.document import Box, Line, Page, Word

X_HEIGHT = 0.46  # ems; stands in where a font has no size


@dataclass(eq=False)
class Row:
    """Lengths are in pixels of the upright, deskewed page."""

    line: Line
    block: int  # of the page analyzer
    left: float
    right: float
    y: float  # of the middle
    size: float  # the em
    gaps: int  # as wide as those between a table's cells
    text: str  # in NFKC, so with plain digits

    def share(self, flag: str) -> float:
        """Of the letters."""
        return self._shares[flag]

    @cached_property
    def _shares(self) -> Counter[str]:
        shares: Counter[str] = Counter()
        total = sum(len(word.text) for word in self.line.words)
        for run in self.line.runs:
            for flag in ("bold", "italic", "mono", "smallcaps"):
                if getattr(run.font, flag):
                    shares[flag] += sum(len(word.text) for word in run.words) / total  # type: ignore[assignment]
        return shares

    @property
    def raised_start(self) -> bool:
        spans = self.line.words[0].spans
        return bool(spans) and spans[0].start == 0 and spans[0].position == "superscript"


class PageFrame:
    def __init__(self, page: Page) -> None:
        angle = math.radians(page.rotation + page.skew)
        self._page, self._cos, self._sin = page, math.cos(angle), math.sin(angle)
        self.sideways = page.rotation in (90, 270)
        self.width, self.height = (page.height, page.width) if self.sideways else (page.width, page.height)

    def extent(self, box: Box) -> tuple[float, float, float]:
        """Left, right and middle height."""
        x, y = box.x + (box.width - self._page.width) / 2, box.y + (box.height - self._page.height) / 2
        across, half = x * self._cos - y * self._sin + self.width / 2, (box.height if self.sideways else box.width) / 2
        return across - half, across + half, x * self._sin + y * self._cos + self.height / 2

    def _em(self, word: Word) -> float:
        font, dpi = word.font, self._page.dpi
        return font.size * dpi / 72 if font.size and dpi else max(font.x_height, 1) / X_HEIGHT

    def row(self, line: Line, block: int) -> Row:
        extents = [self.extent(word.box) for word in line.words]
        sizes = sorted(self._em(word) for word in line.words for _ in range(1 + len(word.text) // 3))
        size = sizes[len(sizes) // 2]
        gaps = sum(after[0] - before[1] > 1.7 * size for before, after in zip(extents, extents[1:], strict=False))
        y = sorted(extent[2] for extent in extents)[len(extents) // 2]
        return Row(line, block, extents[0][0], extents[-1][1], y, size, gaps, unicodedata.normalize("NFKC", line.text))

    def rows(self) -> list[Row]:
        return [self.row(line, index) for index, block in enumerate(self._page.blocks) for line in block.lines]


@dataclass(eq=False)
class Chunk:
    """Rows that will make one block."""

    rows: list[Row]
    role: str = "paragraph"
    p: float = 1.0
    continues: bool = False

    @cached_property
    def text(self) -> str:
        return " ".join(row.text for row in self.rows)

    @cached_property
    def words(self) -> int:
        return sum(len(row.line.words) for row in self.rows)

    @cached_property
    def size(self) -> float:
        return max(self.rows, key=lambda row: len(row.text)).size

    @cached_property
    def left(self) -> float:
        return min(row.left for row in self.rows)

    @cached_property
    def right(self) -> float:
        return max(row.right for row in self.rows)

    @property
    def top(self) -> float:
        return self.rows[0].y

    @property
    def bottom(self) -> float:
        return self.rows[-1].y

    def share(self, flag: str) -> float:
        return sum(row.share(flag) * len(row.text) for row in self.rows) / sum(len(row.text) for row in self.rows)

    def in_column_of(self, other: Chunk) -> bool:
        return min(self.right, other.right) > max(self.left, other.left)


def body_size(rows: Sequence[Row]) -> float:
    """The largest size that a good part of the text has. Notes may well outweigh the text that they belong to."""
    letters: Counter[float] = Counter()
    for row in rows:
        letters[row.size] += len(row.text) if len(row.text) > 25 else 1
    near = {size: sum(count for other, count in letters.items() if abs(other / size - 1) < 0.03) for size in letters}
    return max(
        (size for size, count in near.items() if count >= 0.3 * max(near.values()) and count > 250),
        default=max(near, key=near.__getitem__),
    )


def columns(rows: Sequence[Row]) -> Iterator[list[Row]]:
    """Rows in reading order, parted where the reading goes up to another column."""
    start = 0
    for index in range(1, len(rows) + 1):
        if index == len(rows) or rows[index].y < rows[index - 1].y - rows[index].size:
            yield list(rows[start:index])
            start = index
