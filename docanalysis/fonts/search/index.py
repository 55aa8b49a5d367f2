"""The search index: for each face its letters' descriptors and places, and its snippet histogram."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, NamedTuple

import cv2
import numpy as np

from docanalysis.arrays import Floats, Pixels
from docanalysis.data import DATA
from docanalysis.fonts.faces import Raster
from docanalysis.fonts.search.cutting import Marks
from docanalysis.fonts.search.letters import LETTERS, Projection, normalised
from docanalysis.fonts.search.silhouette import blot
from docanalysis.fonts.search.snippets import histogram, take_snippets

SHIPPED = DATA / "search.index"
BASIS = DATA / "search.basis"
DAMPING = 0.7  # this power of the counts keeps one long stem from outvoting the rarer shapes
HISTOGRAM_STEP = 2600  # a stored count is about one snippet of an alphabet


class Listing(NamedTuple):
    face: str
    family: str
    aliases: Sequence[str]  # of the faces that look the same
    source: str  # the Debian package, or the user's file
    file: str  # from the root of the file system
    bold: bool
    italic: bool
    serif: bool
    mono: bool
    x_height: float  # ems


def _pieces(glyph: Pixels) -> list[Pixels]:
    """A stencilled or segmented letter in the pieces that a query would be cut into."""
    if cv2.connectedComponents((glyph > 0.45 * glyph.max()).view(np.uint8))[0] < 3:
        return [glyph]
    return Marks(glyph).letter_sized()[:5]


@dataclass(frozen=True)
class Basis:
    """What is fitted once to Debian's faces, and then serves any others."""

    projection: Projection
    vocabulary: Floats

    def record(self, rasters: Mapping[str, Raster]) -> dict[str, Floats]:
        """A face's part of an index, from its rasters of LETTERS."""
        glyphs = {letter: raster.ink for letter, raster in rasters.items()}
        patches = [normalised(glyphs.get(letter, np.zeros((1, 1), np.uint8)))[0] for letter in LETTERS]
        snippets = take_snippets(piece for letter in glyphs if letter.isalpha() for piece in _pieces(glyphs[letter]))
        counts = histogram(snippets.features(placed=True), self.vocabulary) * HISTOGRAM_STEP
        return {
            "models": np.array([self.projection.describe(index, patch) for index, patch in enumerate(patches)])
            .round()
            .astype(np.int8),
            "blots": np.array([blot(rasters.get(letter)) for letter in LETTERS], np.float16),
            "counts": np.ceil(counts - 0.3).clip(0, 255).astype(np.uint8),
            "weights": np.array([snippets.weights.min(initial=1), snippets.weights.max(initial=0)], np.float32),
        }


@cache
def shipped_basis() -> Basis:
    with np.load(BASIS) as file:
        return Basis(
            Projection(file["axes"].astype(np.float32), file["centres"], file["noise"], file["drift"]),
            file["vocabulary"].astype(np.float32),
        )


@dataclass(frozen=True)
class SearchIndex:
    """Faces run along the second axis of every array."""

    listings: list[Listing]
    models: Floats
    blots: Floats
    counts: Floats
    weights: Floats

    @classmethod
    def of(cls, listings: list[Listing], records: Sequence[dict[str, Floats]]) -> SearchIndex:
        return cls(listings, **{name: np.stack([record[name] for record in records], 1) for name in _ARRAYS})

    @classmethod
    def joined(cls, parts: Sequence[SearchIndex]) -> SearchIndex:
        arrays = (np.hstack([getattr(part, name) for part in parts]) for name in _ARRAYS)
        return cls([listing for part in parts for listing in part.listings], *arrays)

    @cached_property
    def heights(self) -> Floats:
        """The log of each letter's vertical spread."""
        return np.log(self.blots[..., 3], dtype=np.float32)

    @cached_property
    def histograms(self) -> Floats:
        damped = np.power(self.counts, DAMPING, dtype=np.float32)
        return np.divide(damped, damped.sum(0).clip(1), out=damped)

    @cached_property
    def rarity(self) -> Floats:
        """A weight for each visual word."""
        return (self.histograms.mean(1) + 1e-5) ** -0.3

    def arrays(self) -> dict[str, Any]:
        return {"listings": np.frombuffer(json.dumps(self.listings).encode(), np.uint8)} | {
            name: getattr(self, name) for name in _ARRAYS
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any]) -> SearchIndex:
        return cls(
            [Listing(*values) for values in json.loads(arrays["listings"].tobytes())],
            *(arrays[name] for name in _ARRAYS),
        )


_ARRAYS = ("models", "blots", "counts", "weights")


@cache
def shipped_index() -> SearchIndex:
    with np.load(SHIPPED) as file:
        return SearchIndex.from_arrays(file)
