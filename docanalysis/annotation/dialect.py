"""What annotating needs of a format. Boxes are in the file's own unit."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass

from lxml import etree

from docanalysis.document import Box, Word


@dataclass
class GivenWord:
    element: etree._Element
    text: str
    box: Box | None


@dataclass
class GivenLine:
    """Either it has words, or `text` has those that still need places within `box`."""

    element: etree._Element
    box: Box | None
    words: list[GivenWord]
    text: str = ""


@dataclass
class GivenPage:
    size: tuple[float, float] | None
    lines: list[GivenLine]
    units_per_inch: float | None = None  # None for pixels


class Dialect(ABC):
    def __init__(self, tree: etree._ElementTree) -> None:
        self.tree, self.root = tree, tree.getroot()
        self._ids = set(tree.xpath("//@ID | //@id"))

    def fresh_id(self, wanted: str) -> str:
        while wanted in self._ids:
            wanted += "_"
        self._ids.add(wanted)
        return wanted

    @abstractmethod
    def pages(self) -> list[GivenPage]: ...

    @abstractmethod
    def split(self, line: GivenLine, words: list[tuple[str, Box]]) -> list[GivenWord]:
        """Give a line elements for its words."""

    @abstractmethod
    def style(self, word: GivenWord, found: Word) -> None:
        """Add the style of the word that we found in its place. Doing so twice changes nothing."""


def number(text: str) -> int:
    """Positions may have fractions, which are too small to matter."""
    value = float(text)
    if not abs(value) < 1e8:
        raise ValueError(text)
    return round(value)
