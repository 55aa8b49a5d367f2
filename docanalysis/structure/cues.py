"""The cues from type, wording, place and context that `roles` weighs. A cue holds if its value is true."""

from __future__ import annotations

import re
from typing import TypeAlias

from docanalysis.structure import phrases
from docanalysis.structure.rows import Chunk
from docanalysis.structure.view import PageView, is_named, is_prose

Cues: TypeAlias = dict[str, object]


def _type_cues(page: PageView, chunk: Chunk) -> Cues:
    first, mono = chunk.rows[0], chunk.share("mono") > 0.8
    underlined = all(word.underlined for word in first.line.words)
    # One gap after a short word sets off a line's number, not a cell.
    cells = sum(min(row.gaps - (row.gaps == 1 and len(row.line.words[0].text) < 4), 2) for row in chunk.rows)
    return {
        "short": len(chunk.rows) <= 2 and chunk.words <= 16,
        "long": len(chunk.rows) > 3 or chunk.words > 28,
        "long_lines": is_prose(chunk) and not any(row.gaps for row in chunk.rows),
        "bold": chunk.share("bold") > 0.85,
        "larger": chunk.size > 1.08 * page.body,
        "smaller": chunk.size < 0.96 * page.body,
        "distinct": chunk.share("italic") + chunk.share("smallcaps") > 0.8 or chunk.text.isupper() or underlined,
        "hanging": len(chunk.rows) > 1 and chunk.rows[1].left > first.left + 0.5 * chunk.size,
        "code": mono and not (page.typed or phrases.EMAIL.search(chunk.text) or chunk.text.startswith("http")),
        "tabular": cells >= max(len(chunk.rows), 2) and not mono,
        "note_mark": first.raised_start or phrases.NOTE_MARK.match(chunk.text),
    }


def _wording_cues(chunk: Chunk) -> Cues:
    text = chunk.text
    few_words = len(re.findall(r"[^\W\d_]{4,}", text)) < 2 * len(chunk.rows)
    return {
        "prose": is_prose(chunk) and phrases.citation_marks(text) < 2,
        "sentence": text.endswith((".", ",", ";", ":")) and chunk.words > 3,
        "lower_start": text[0].islower(),
        "wordless": sum(map(str.isalpha, text)) < 3,
        "numbered": phrases.NUMBERED.match(text),
        "named": is_named(chunk),
        "publishing": phrases.PUBLISHING.search(text),
        "abstract_start": phrases.ABSTRACT_START.match(text) and chunk.words > 8,
        "caption": phrases.CAPTION.match(text),
        "enumerated": phrases.ENUMERATED.match(text),
        "formula": re.search("[=≤≥∑∫≈]", text) and few_words and chunk.share("mono") < 0.5,
    }


def _at_foot(page: PageView, chunk: Chunk, before: Chunk | None, above: list[Chunk], marked: bool) -> bool:
    """Whether a chunk is small type at the foot of its column, below larger."""
    # A note without a mark has to be plainly smaller than the text just above it.
    if not marked and before in above and before and before.role == "paragraph" and before.size <= 1.07 * chunk.size:
        return False
    larger = [other for other in above if other.size > 1.04 * chunk.size]
    if chunk.rows[0].raised_start and chunk.top > 0.6 * page.height and any(other in larger for other in above[-2:]):
        return True
    from_here = [chunk, *(other for other in page.chunks if other.top > chunk.bottom and other.in_column_of(chunk))]
    return (
        not (before and before.role == "heading")
        and chunk.bottom > 0.45 * page.height
        and all(other.size < 0.96 * page.body for other in from_here)
        and any(other.words > 8 for other in larger)
    )


def _could_be_abstract(chunk: Chunk, later: list[Chunk], smaller: bool) -> bool:
    """Whether a front page's text stands out or is followed by keywords or the introduction, and no label comes."""
    introduced = any(
        phrases.KEYWORDS.match(c.text) or (c.words < 9 and phrases.SECTION.match(c.text)) for c in later[:3]
    )
    labelled = any(
        phrases.ABSTRACT_START.match(c.text) or phrases.ABSTRACT_ALONE.match(c.text) for c in (chunk, *later)
    )
    stands_out = smaller or chunk.share("italic") + chunk.share("bold") > 0.8
    return is_prose(chunk) and (introduced or stands_out) and not labelled and not phrases.PUBLISHING.search(chunk.text)


def cues_of(page: PageView, citations: list[bool], index: int, state: str) -> Cues:
    """`citations` says which chunks read like references, and `state` is the part of the document that has begun."""
    chunk, later, before = page.chunks[index], page.chunks[index + 1 :], page.chunks[index - 1] if index else None
    cues = _type_cues(page, chunk) | _wording_cues(chunk)
    text, front, role_before = chunk.text, state == "front", before.role if before else None
    above = [other for other in page.chunks if other.bottom < chunk.top and other.in_column_of(chunk)]
    gap = (chunk.top - max(other.bottom for other in above)) / chunk.size if above else 9
    shrink = before.size / chunk.size if before else 1
    at_foot = _at_foot(page, chunk, before, above, bool(cues["note_mark"]))
    off_centre = abs(chunk.left + chunk.right - page.left - page.right)
    around, beside = citations[max(index - 2, 0) : index + 3], later[:1] + page.chunks[max(index - 1, 0) : index]
    same_abstract = role_before != "abstract" or (abs(shrink - 1) < 0.04 and gap < 3.2)
    return cues | {
        "set_off": gap > 1.7 and later,
        "centred": chunk.left > page.left + 3 * chunk.size and off_centre < 2 * chunk.size,
        "inset": any(chunk.left > other.left + chunk.size for other in above[-2:]),
        "aside": (cues["smaller"] or front) and page.aside(chunk),
        "at_foot": at_foot,
        "note_mark_raised": chunk.rows[0].raised_start and at_foot,
        "bullet": phrases.BULLET.match(text) and not (text[0] == "*" and at_foot),
        "in_front": front and not is_prose(chunk),
        "publishing_start": cues["publishing"] if front else state == "abstract" and phrases.PUBLISHING.match(text),
        "in_abstract": state == "abstract" and not at_foot and same_abstract,
        "unlabelled_abstract": front and _could_be_abstract(chunk, later, bool(cues["smaller"])),
        "keywords": (phrases.KEYWORDS.match(text) and chunk.words > 2)
        or (before and before.words <= 2 and phrases.KEYWORDS.match(before.text)),
        "after_list": any(other.role == "list-item" or phrases.ENUMERATED.match(other.text) for other in beside),
        "after_footnote": before and role_before == "footnote" and before.bottom < chunk.top,
        "after_table": role_before == "table"
        or (before and role_before == "caption" and before.text.lower().startswith("tab")),
        "in_references": state == "references" and not (at_foot and shrink > 1.04 and role_before == "reference"),
        "citation": citations[index],
        "among_citations": sum(around) >= min(3, len(around)) > 1 and not at_foot and not front,
    }
