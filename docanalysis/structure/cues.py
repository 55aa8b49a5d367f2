"""The cues from type, place and wording that `roles` weighs."""

from __future__ import annotations

import re

from docanalysis.structure import phrases
from docanalysis.structure.view import PageView, is_named, is_prose


def cues_of(page: PageView, citations: list[bool], index: int, state: str) -> dict[str, object]:
    chunk, chunks = page.chunks[index], page.chunks
    text, before, after = chunk.text, chunks[index - 1] if index else None, chunks[index + 1 : index + 2]
    below = [other for other in chunks if other.top > chunk.bottom and other.in_column_of(chunk)]
    above = [other for other in chunks if other.bottom < chunk.top and other.in_column_of(chunk)]
    small, prose = chunk.size < 0.96 * page.body, is_prose(chunk)
    letters = sum(map(str.isalpha, text))
    gap = (chunk.top - max(other.bottom for other in above)) / chunk.size if above else 9
    around = citations[max(index - 2, 0) : index + 3]
    marked = chunk.rows[0].raised_start or phrases.NOTE_MARK.match(text)
    at_foot = (
        small
        and not (before and before.role == "heading")
        and chunk.bottom > 0.45 * page.height
        and all(other.size < 0.96 * page.body for other in below)
        and any(other.size > 1.04 * chunk.size and other.words > 8 for other in above)
    )
    at_foot = at_foot or (
        chunk.rows[0].raised_start
        and chunk.top > 0.6 * page.height
        and any(other.size > 1.04 * chunk.size for other in above[-2:])
    )
    # A note without a mark has to be plainly smaller than the text just above it.
    if not marked and before and before.role == "paragraph" and before.bottom < chunk.top:
        at_foot = at_foot and before.size > 1.07 * chunk.size
    cells = [
        row.gaps - (row.gaps == 1 and len(row.line.words[0].text) < 4) for row in chunk.rows
    ]  # not a line's number
    introduced = any(
        phrases.KEYWORDS.match(other.text) or (other.words < 9 and phrases.SECTION.match(other.text))
        for other in chunks[index + 1 : index + 4]
    )
    return {
        "short": len(chunk.rows) <= 2 and chunk.words <= 16,
        "long": len(chunk.rows) > 3 or chunk.words > 28,
        "long_lines": prose and not any(row.gaps for row in chunk.rows),
        "prose": prose and phrases.citation_marks(text) < 2,
        "sentence": text.endswith((".", ",", ";", ":")) and chunk.words > 3,
        "lower_start": text[0].islower(),
        "wordless": letters < 3,
        "bold": chunk.share("bold") > 0.85,
        "larger": chunk.size > 1.08 * page.body,
        "smaller": small,
        "distinct": chunk.share("italic") + chunk.share("smallcaps") > 0.8
        or text.isupper()
        or all(word.underlined for word in chunk.rows[0].line.words),
        "numbered": phrases.NUMBERED.match(text),
        "named": is_named(chunk),
        "set_off": gap > 1.7 and bool(after),
        "centred": chunk.left > page.left + 3 * chunk.size
        and abs(chunk.left + chunk.right - page.left - page.right) < 2 * chunk.size,
        "inset": any(chunk.left > other.left + chunk.size for other in above[-2:]),
        "hanging": len(chunk.rows) > 1 and chunk.rows[1].left > chunk.rows[0].left + 0.5 * chunk.size,
        "aside": page.aside(chunk) and (small or state == "front"),
        "in_front": state == "front" and not prose,
        "publishing": phrases.PUBLISHING.search(text),
        "publishing_start": phrases.PUBLISHING.match(text)
        and state in ("front", "abstract")
        or (state == "front" and phrases.PUBLISHING.search(text)),
        "abstract_start": phrases.ABSTRACT_START.match(text) and chunk.words > 8,
        "in_abstract": state == "abstract"
        and before
        and not at_foot
        and (before.role != "abstract" or (abs(before.size / chunk.size - 1) < 0.04 and gap < 3.2)),
        "unlabelled_abstract": state == "front"
        and prose
        and (introduced or small or chunk.share("italic") + chunk.share("bold") > 0.8)
        and not phrases.PUBLISHING.search(text)
        and not any(
            phrases.ABSTRACT_START.match(other.text) or phrases.ABSTRACT_ALONE.match(other.text)
            for other in chunks[index:]
        ),
        "keywords": (phrases.KEYWORDS.match(text) and chunk.words > 2)
        or (before and before.words <= 2 and phrases.KEYWORDS.match(before.text)),
        "caption": phrases.CAPTION.match(text),
        "bullet": phrases.BULLET.match(text) and not (text[0] == "*" and at_foot),
        "enumerated": phrases.ENUMERATED.match(text),
        "after_list": any(
            other.role == "list-item" or phrases.ENUMERATED.match(other.text)
            for other in (*after, *chunks[max(index - 1, 0) : index])
        ),
        "at_foot": at_foot,
        "note_mark": marked,
        "note_mark_raised": chunk.rows[0].raised_start and at_foot,
        "after_footnote": before and before.role == "footnote" and before.bottom < chunk.top,
        "code": chunk.share("mono") > 0.8
        and not page.typed
        and not phrases.EMAIL.search(text)
        and not text.startswith("http"),
        "tabular": sum(min(gaps, 2) for gaps in cells) >= max(len(chunk.rows), 2) and chunk.share("mono") < 0.8,
        "after_table": before
        and (before.role == "table" or (before.role == "caption" and before.text.lower().startswith("tab"))),
        "formula": re.search("[=≤≥∑∫≈]", text)
        and len(re.findall(r"[^\W\d_]{4,}", text)) < 2 * len(chunk.rows)
        and chunk.share("mono") < 0.5,
        "in_references": state == "references"
        and not (at_foot and before and before.size > 1.04 * chunk.size and before.role == "reference"),
        "citation": citations[index],
        "among_citations": sum(around) >= min(3, len(around)) and len(around) > 1 and not at_foot and state != "front",
    }
