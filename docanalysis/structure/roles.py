"""Gives each chunk a role. Cues from type, place and wording add up to a score for each role, in reading order."""

from __future__ import annotations

import math

from docanalysis.structure import phrases
from docanalysis.structure.cues import cues_of
from docanalysis.structure.front import find_title, with_front_matter
from docanalysis.structure.rows import Chunk
from docanalysis.structure.view import PageView, is_named

# Log odds against "paragraph": a role's first number, plus the weight of each cue that holds.
WEIGHTS: dict[str, tuple[float, dict[str, float]]] = {
    "heading": (-5, {
        "short": 2.5, "bold": 4, "larger": 4, "distinct": 2.8, "numbered": 2, "named": 6, "set_off": 1, "centred": 1,
        "long": -8, "sentence": -2.5, "lower_start": -4, "smaller": -1.5, "in_front": -2, "caption": -9, "wordless": -9,
        "tabular": -4, "publishing": -4, "at_foot": -4, "aside": -5, "bullet": -5,
    }),
    "abstract": (-7, {"abstract_start": 14, "in_abstract": 9.5, "unlabelled_abstract": 9, "short": -1.5,
    "publishing_start": -6}),
    "keywords": (-7, {"keywords": 16}),
    "caption": (-6, {"caption": 12}),
    "list-item": (-5, {"bullet": 8, "enumerated": 4.2, "hanging": 1.5, "after_list": 1.5, "inset": 0.9, "in_front": -4,
    "code": -5}),
    "footnote": (-7, {"at_foot": 7.5, "note_mark": 4, "after_footnote": 3, "caption": -6, "tabular": -4, "aside": -6,
    "code": -3, "in_references": -4}),
    "code": (-5, {"code": 9}),
    "table": (-5, {"tabular": 8.5, "after_table": 3, "in_front": -5, "long_lines": -3}),
    "formula": (-5, {"formula": 9}),
    "reference": (-7, {"in_references": 9, "among_citations": 9.5, "citation": 2, "prose": -4, "note_mark_raised": -8}),
    "other": (-5, {"aside": 9, "publishing_start": 6, "in_front": 3.5, "short": 1.8, "wordless": 3.5, "named": -4}),
}  # fmt: skip
LEAD_ROLES = ("title", "author", "affiliation", "email", "other")


def assign_roles(page: PageView) -> list[Chunk]:
    """The page's chunks with their roles. The page's context moves on past it."""
    context, state = page.context, "text"
    if title := find_title(page):
        title.role, title.p, state, context.titled = "title", 0.9, "front", True
        page.chunks = list(with_front_matter(page, title))
    citations = [phrases.citation_marks(chunk.text) >= 3 and chunk.words < 90 for chunk in page.chunks]
    if not title and (context.in_references or (sum(citations[:6]) >= 4 and not any(map(is_named, page.chunks[:3])))):
        state = "references"
    for index, chunk in enumerate(page.chunks):
        if chunk.role in LEAD_ROLES:
            continue
        cues = cues_of(page, citations, index, state)
        scores = {
            role: base + sum(weight for cue, weight in weights.items() if cues[cue])
            for role, (base, weights) in WEIGHTS.items()
        }
        scores["paragraph"] = 0
        chunk.role = max(scores, key=scores.__getitem__)
        chunk.p = 1 / sum(math.exp(score - scores[chunk.role]) for score in scores.values())
        # What directly follows the heading "Abstract" may be a translated title.
        if not (state == "abstract" and page.chunks[index - 1].role == "heading"):
            state = _next_state(state, chunk)
    context.first, context.in_references = False, state == "references"
    return page.chunks


def _next_state(state: str, chunk: Chunk) -> str:
    """Which part of the document follows a chunk: front, abstract, text or references."""
    if chunk.role == "heading":
        return (
            "references"
            if phrases.REFERENCES.match(chunk.text)
            else "abstract"
            if phrases.ABSTRACT_ALONE.match(chunk.text)
            else "text"
        )
    if chunk.role == "paragraph" and chunk.words > 20:
        return "text"
    return {"abstract": "abstract", "reference": "references", "keywords": "front"}.get(chunk.role, state)
