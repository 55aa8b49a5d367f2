"""Running heads, running feet and printed page numbers."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator

from docanalysis.structure import phrases
from docanalysis.structure.rows import Chunk, Row

EDGE_ROWS = 3


def signature(row: Row) -> str:
    """What stays the same in a running head from page to page."""
    return re.sub(r"[\W\d_]+", "", row.text.casefold())


def edge_signatures(rows: list[Row]) -> set[str]:
    ordered = sorted(rows, key=lambda row: row.y)
    return {text for row in ordered[:2] + ordered[-2:] if len(text := signature(row)) > 3}


def page_number(row: Row) -> str | None:
    """The number that a row is, or that stands apart at one of its ends."""
    if match := phrases.PAGE_NUMBER.match(row.text):
        return match[1]
    words = row.text.split()
    return next(
        (word for word in (words[0], words[-1]) if re.fullmatch(r"\d{1,4}|[ivx]{1,6}", word) and row.gaps), None
    )


def _bands(rows: list[Row], side: int) -> Iterator[tuple[list[Row], float]]:
    """Ever more of the outermost rows, each time with the distance to the rest in ems. `side` 1 is the top."""
    ordered = sorted(rows, key=lambda row: side * row.y)
    for count in range(1, min(EDGE_ROWS + 3, len(ordered))):
        last, following = ordered[count - 1], ordered[count]
        if (distance := side * (following.y - last.y) / min(last.size, following.size)) > 0.7:
            yield ordered[:count], distance


def _evidence(band: list[Row], side: int, body: float, height: float, repeated: Container[str], titled: bool) -> float:
    """Log odds that the band's innermost row, with those close to it, is furniture."""
    inner = band[-1]
    near = [row for row in band if abs(row.y - inner.y) < 3.2 * row.size]
    first, text = min(near, key=lambda row: row.y), " ".join(row.text for row in near)
    outward = (inner.y if side > 0 else height - inner.y) / height
    if all(phrases.PAGE_NUMBER.match(row.text) for row in near) or any(
        signature(row) in repeated for row in near if row.size < 1.3 * body
    ):
        return 5 if outward < 0.3 else -1
    score = -0.5 + 3 * any(map(page_number, near)) + 2 * bool(phrases.IMPRINT.search(text))
    score += 1.2 * (inner.size < 0.95 * body) + 0.7 * (
        inner.share("italic") + inner.share("smallcaps") > 0.7 or text.isupper()
    )
    score -= (
        3 * (outward > 0.14)
        + 3 * (outward > 0.22)
        + 4 * (inner.size > (1.4 if score > 1 else 1.15) * body and not titled)
        + 1.5 * (len(near) > 2)
    )
    score -= 2 * (inner.share("bold") > 0.8 and inner.size > 0.97 * body) + 3 * first.text[0].islower() * (
        "http" not in text and "doi" not in text
    )
    score -= (
        4 * bool(phrases.CAPTION.match(first.text))
        + 2 * (len(text) > 220)
        + 3 * (inner.share("mono") > 0.8 and side > 0 and "(" in text)
    )
    if side > 0:
        return (
            score
            + 1.2 * titled
            + 0.7 * (outward < 0.09)
            - 2 * (text.endswith((".", ":")) and len(text) > 60)
            - 4 * bool(phrases.REFERENCES.match(text) or phrases.SECTION.match(text))
        )
    noted = (
        first.raised_start
        or (phrases.NOTE_MARK.match(first.text) and not page_number(first))
        or text.lower().startswith("correspond")
    )
    return (
        score
        - 6 * bool(noted)
        + 1.5 * bool(phrases.PUBLISHING.search(text))
        - 1.5 * (text.endswith(".") and "©" not in text)
    )


def find_furniture(rows: list[Row], body: float, height: float, repeated: Container[str]) -> list[Chunk]:
    """`repeated` has the signatures of the edge rows of the pages around this one."""
    found = []
    largest = max(rows, key=lambda row: row.size * (len(row.text) > 12))
    for side, role in ((1, "page-header"), (-1, "page-footer")):
        taken = 0
        for band, distance in _bands(rows, side):
            titled = (
                side > 0
                and largest.size > 1.3 * body
                and largest.size > 1.1 * band[-1].size
                and band[-1].y < largest.y < height / 2
            )
            certain = len(band) == taken + 1 and (page_number(band[-1]) or signature(band[-1]) in repeated)
            if distance < (1.3 if certain else 1.85) or abs(band[-1].y - band[taken].y) > 4.5 * body:
                continue
            odds = _evidence(band[taken:], side, body, height, repeated, titled) - bool(taken) * (
                1.2 + 2 * (len(band) - taken > 1 and phrases.starts_with_author(min(band[taken:], key=rows.index).text))
            )
            if odds <= 0:
                break
            found.append(Chunk(sorted(band[taken:], key=rows.index), role, 1 / (1 + 2 ** (-1 - odds))))
            taken = len(band)
    return (
        found
        if len({id(row) for chunk in found for row in chunk.rows}) == sum(len(chunk.rows) for chunk in found)
        else found[:1]
    )
