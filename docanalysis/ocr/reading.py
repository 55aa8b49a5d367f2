"""What a reader hands to the loop: words with the readings that are still open."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from docanalysis.arrays import Floats
from docanalysis.document import Alternative
from docanalysis.ocr.sight import Sight


class Reading(NamedTuple):
    text: str
    log_p: float  # of the pixels alone
    centres: Floats  # of the characters, in fine pixels of the sight
    cuts: Floats | None = None  # between and around them, if the reader knows better than the network


@dataclass(slots=True)
class Token:
    """A word in a sight. x is in fine pixels."""

    left: float  # no glyph reaches beyond these, which lie in the spaces
    right: float
    readings: list[Reading]  # best first
    resplit: list[Alternative] = field(default_factory=list)  # readings with other spaces, best first
    boundary_p: float = 1.0  # that the word begins and ends here

    @property
    def text(self) -> str:
        return self.readings[0].text


class Reader(Protocol):
    def read(self, sights: list[Sight]) -> list[list[Token]]:
        """The words of each sight; none where it holds no text."""
        ...
