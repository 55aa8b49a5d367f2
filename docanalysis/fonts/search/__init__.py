"""Names the font of a word or a few lines among thousands."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeAlias

import numpy as np

from docanalysis.arrays import Floats, Indices, Pixels, softmax
from docanalysis.errors import InputError, UsageError
from docanalysis.fonts.search import silhouette
from docanalysis.fonts.search.cutting import Marks
from docanalysis.fonts.search.index import DAMPING, SearchIndex, shipped_basis, shipped_index
from docanalysis.fonts.search.letters import LETTERS
from docanalysis.fonts.search.query import Query
from docanalysis.fonts.search.snippets import DISTANCES, histogram, of_fitting_weight, take_snippets
from docanalysis.sources import Source, read_image, source_name

# How far letters lie from the best face's, as a squared deviation along each axis.
SURE_READING = 0.2  # below this they can't have been misread
CLOSE_FIT = 1.5  # below this no other way of cutting them is tried
GOOD_FIT = 4.0  # beyond this they were probably badly cut
POOR_FIT = 15.0  # beyond this snippets are asked too
NO_FIT = 40.0  # beyond this they were probably misread
LETTER_WEIGHT, SNIPPETS_WITH_TEXT, SNIPPETS_WITHOUT = 0.5, 0.15, 1.3  # the silhouette's weight is 1
SHORTLIST = 200  # faces whose silhouettes are compared, if the letters fit well
MOST_LETTERS = 40
LONGEST_WORD = 20
Method: TypeAlias = Literal["letters", "snippets"]


@dataclass(frozen=True)
class Match:
    face: str
    aliases: tuple[str, ...]  # other names of what looks the same
    family: str
    p: float  # among the indexed faces: the real one may be none of them
    source: str  # the Debian package, or the user's file
    file: Path | None  # if it is on this machine
    serif: bool
    method: Method


def by_letters(index: SearchIndex, glyphs: Iterable[tuple[str, Pixels, bool]]) -> tuple[Floats, float]:
    """Log odds of the faces, and how well the best fits. A glyph is (character, image, whether it stood free)."""
    known = [(LETTERS.index(character), image, free) for character, image, free in glyphs if character in LETTERS][
        :MOST_LETTERS
    ]
    misfits, fit = shipped_basis().projection.misfits(index.models, index.heights, known)
    return -misfits / (2 + 0.6 * len(known)), fit  # letters share their faults, so they are not independent evidence


def by_snippets(index: SearchIndex, lines: Sequence[Marks]) -> Floats:
    glyphs = [image for marks in lines for image in marks.letter_sized()][:MOST_LETTERS]
    snippets = take_snippets(glyphs, points=80)
    if not len(snippets.weights):
        return np.zeros(len(index.listings))
    shares = histogram(snippets.features(placed=True), shipped_basis().vocabulary) ** DAMPING * index.rarity
    distances = DISTANCES["kullback-leibler"](shares / shares.sum(), index.histograms)
    return np.where(of_fitting_weight(snippets.weights, index.weights.T), -25 * distances, -np.inf)


def by_silhouette(index: SearchIndex, query: Query, faces: Indices) -> Floats:
    """Log odds of all faces, of which only some are tried. Only a single word of plain letters has a silhouette."""
    scores = np.zeros(len(index.listings))
    if 1 < len(word := query.word()) <= LONGEST_WORD and set(word) <= set(LETTERS):
        misfits = silhouette.misfit(query.lines[0], index.blots[list(map(LETTERS.index, word))][:, faces])
        scores[faces] = misfits.max() - misfits
    return scores


def _scores(index: SearchIndex, query: Query) -> tuple[Floats, Method]:
    scores, fit = np.zeros(len(index.listings)), np.inf
    for glyphs in query.cuttings():
        scores, fit = min((scores, fit), by_letters(index, glyphs), key=lambda result: result[1])
        if fit < CLOSE_FIT:
            break
    scores = LETTER_WEIGHT * scores
    if query.given or fit < SURE_READING or (query.legible and fit < POOR_FIT):
        scores += by_silhouette(index, query, np.argsort(-scores)[: SHORTLIST if fit < GOOD_FIT else None])
        if fit < POOR_FIT:
            return scores, "letters"
    # Snippets are coarser, so they prevail only where the letters may be misread or are missing.
    known = bool(query.given and np.ptp(scores))
    coarse = by_snippets(index, query.marks)
    scores += (SNIPPETS_WITH_TEXT if known else SNIPPETS_WITHOUT) * np.maximum(coarse - coarse.max(), -60)
    return scores, "letters" if known or fit < NO_FIT else "snippets"


def search(index: SearchIndex, query: Query, top: int) -> list[Match]:
    scores, method = _scores(index, query)
    p = softmax(scores)
    matches = []
    for best in np.argsort(-scores)[:top]:
        listing, path = index.listings[best], Path("/", index.listings[best].file)
        found = path if path.is_file() else None
        matches.append(
            Match(
                listing.face,
                tuple(listing.aliases),
                listing.family,
                round(float(p[best]), 4),
                listing.source,
                found,
                listing.serif,
                method,
            )
        )
    return matches


def identify_font(
    image: Source, text: str | None = None, top: int = 5, fonts: Iterable[str | os.PathLike[str]] | SearchIndex = ()
) -> list[Match]:
    """The faces most like the type in an image, best first. `text` is what it says, if that is known.

    `fonts` adds font files, folders and catalogues to the built-in index; a `SearchIndex` replaces it.
    """
    if top < 1:
        raise UsageError("at least one match has to be asked for")
    query = Query(read_image(image).grey, text)
    if not any(map(len, query.marks)):
        raise InputError(f"{source_name(image)}: there are no letters in this image")
    return search(_index_with(fonts), query, top)


def _index_with(fonts: Iterable[str | os.PathLike[str]] | SearchIndex) -> SearchIndex:
    if isinstance(fonts, SearchIndex):
        return fonts
    if not (paths := [Path(path) for path in ([fonts] if isinstance(fonts, str | os.PathLike) else fonts)]):
        return shipped_index()
    from docanalysis.fonts.library import open_fonts

    return SearchIndex.joined([*(library.index for library in open_fonts(paths)), shipped_index()])
