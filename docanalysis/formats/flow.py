"""A document as running text: without page furniture, and with what runs over columns and pages joined."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from docanalysis.document import FURNITURE, Line, Page, Styled, Word, styled

_MARK = re.compile(r"\(?(?:[⁰¹²³⁴-⁹]{1,3}|\d{1,3}(?!\d)|[*†‡§]{1,3})[.)]?\s*")
_BULLET = re.compile(r"[•·▪◦*–-]\s+")


@dataclass
class Paragraph:
    role: str
    level: int | None
    note: str | None  # the id of a footnote to which some mark refers
    lines: list[Line]

    @property
    def bulleted(self) -> bool:
        return self.role == "list-item" and bool(_BULLET.match(self.lines[0].text))

    @property
    def runs(self) -> list[Styled]:
        """Without a linked footnote's own mark or a list's bullet, which the formats supply themselves."""
        runs = styled([word for line in self.lines for word in line.words])
        label = (_MARK if self.note else _BULLET).match(self.lines[0].text) if self.note or self.bulleted else None
        surplus = label.end() if label else 0
        while surplus and runs:
            first = runs.pop(0)
            runs[:0] = [first._replace(text=first.text[surplus:])] if len(first.text) > surplus else []
            surplus = max(surplus - len(first.text), 0)
        return runs

    @property
    def cells(self) -> list[list[list[Styled]]]:
        """A table's rows, each parted at its wide gaps."""
        rows = []
        for line in self.lines:
            cells: list[list[Word]] = [line.words[:1]]
            for before, word in itertools.pairwise(line.words):
                gap = max(
                    word.box.x - before.box.right,
                    before.box.x - word.box.right,
                    word.box.y - before.box.bottom,
                    before.box.y - word.box.bottom,
                )
                cells += [[]] if gap > 3 * word.font.x_height else []
                cells[-1].append(word)
            rows.append([styled(cell) for cell in cells])
        return rows


def paragraphs(pages: Iterable[Page]) -> Iterator[Paragraph]:
    held: list[Paragraph] = []  # the next page may continue these
    for page in pages:
        linked = {span.note for word in page.words for span in word.spans}
        settled = len(held)
        for block in page.blocks:
            if block.role in FURNITURE or not block.lines:
                continue
            earlier = [index for index, paragraph in enumerate(held) if paragraph.role == block.role][-1:]
            if earlier and (block.continues or (block.role in ("table", "code") and earlier == [len(held) - 1])):
                held[earlier[0]].lines += block.lines
                settled = min(settled, earlier[0])
            else:
                held.append(
                    Paragraph(block.role, block.level, block.id if block.id in linked else None, list(block.lines))
                )
        yield from held[:settled]
        del held[:settled]
    yield from held
