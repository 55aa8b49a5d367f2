"""The font catalogue: for each face its names, style, metrics, look and a dictionary of glyph models."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cache, cached_property
from os.path import commonprefix
from typing import Any

import numpy as np

from docanalysis.arrays import Floats, Indices, squared_distances
from docanalysis.data import DATA
from docanalysis.fonts.designs import commonness

SHIPPED = DATA / "text.catalogue"
STYLES = ("bold", "italic", "mono", "serif")
_BY_CHARACTER = ("models", "spreads", "advances")
QUANTUM = 1 / 12  # of a stored glyph model, in descriptor units


@dataclass(frozen=True)
class Entry:
    face: str
    family: str  # the design's common name
    weight: int
    italic: bool
    mono: bool
    serif: bool
    smallcaps: bool
    x_height: float  # ems
    source: str  # the package or file that it came from

    @property
    def bold(self) -> bool:
        return self.weight >= 600


@dataclass(frozen=True)
class Catalogue:
    entries: list[Entry]
    looks: Floats  # faces x LOOK_SIZE
    models: Floats  # CHARACTERS x faces x descriptor, int8 in steps of QUANTUM
    spreads: Floats  # CHARACTERS x faces: a glyph's vertical spread in ems; 0 where the face lacks it
    advances: Floats  # CHARACTERS x faces, in ems
    preferred: int = 0  # the last faces, which a user added

    def __len__(self) -> int:
        return len(self.entries)

    def index(self, face: str) -> int:
        return [entry.face for entry in self.entries].index(face)

    def sibling(self, entry: Entry, bold: bool, italic: bool) -> Entry:
        """The face of the same design in another style, or this one if there is none, marked with that style."""
        kin = [
            other for other in self.entries if (other.family, other.bold, other.italic) == (entry.family, bold, italic)
        ]
        restyled = replace(entry, weight=700 if bold else 400, italic=italic)
        return max(kin, key=lambda other: len(commonprefix([other.face, entry.face])), default=restyled)

    def dictionary(self, face: int) -> Floats:
        """CHARACTERS x descriptor; NaN where the face lacks a glyph."""
        return np.where(self.spreads[:, face, None] > 0, self.models[:, face] * np.float32(QUANTUM), np.float32("nan"))

    def squared_distances(self, character: int, descriptors: Floats) -> Floats:
        """Glyphs x faces. A face that lacks the character is as far as the average one."""
        squares = squared_distances(descriptors, self.models[character] * np.float32(QUANTUM))
        if not (present := self.spreads[character] > 0).all():
            squares[:, ~present] = squares[:, present].mean(1, keepdims=True)
        return squares

    @cached_property
    def families(self) -> Indices:
        return np.array([entry.family for entry in self.entries])

    @cached_property
    def styles(self) -> Floats:
        """Faces x STYLES, from 0 to 1."""
        return np.array([[getattr(entry, name) for name in STYLES] for entry in self.entries], np.float32)

    @cached_property
    def log_priors(self) -> Floats:
        """0 for the faces most common in print."""
        priors = np.log([commonness(entry.family) for entry in self.entries])
        priors[len(self) - self.preferred :] = priors.max()
        return priors - priors.max()

    def extended(self, other: Catalogue) -> Catalogue:
        """With a user's faces, which replace those of the same name."""
        replaced = {entry.face for entry in other.entries}
        kept = [index for index, entry in enumerate(self.entries) if entry.face not in replaced]
        own = Catalogue(
            [self.entries[index] for index in kept],
            self.looks[kept],
            **{name: getattr(self, name)[:, kept] for name in _BY_CHARACTER},
        )
        return replace(Catalogue.joined([own, other]), preferred=len(other))

    @classmethod
    def joined(cls, parts: Sequence[Catalogue]) -> Catalogue:
        arrays: dict[str, Any] = {name: np.hstack([getattr(part, name) for part in parts]) for name in _BY_CHARACTER}
        return cls(
            [entry for part in parts for entry in part.entries], np.vstack([part.looks for part in parts]), **arrays
        )

    def arrays(self) -> dict[str, Any]:
        entries = json.dumps([asdict(entry) for entry in self.entries]).encode()
        return {"entries": np.frombuffer(entries, np.uint8)} | {
            name: getattr(self, name) for name in ("looks", *_BY_CHARACTER)
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any]) -> Catalogue:
        entries = [Entry(**entry) for entry in json.loads(arrays["entries"].tobytes())]
        return cls(entries, arrays["looks"], **{name: arrays[name] for name in _BY_CHARACTER})


@cache
def shipped_catalogue() -> Catalogue:
    with np.load(SHIPPED) as file:
        return Catalogue.from_arrays(file)
