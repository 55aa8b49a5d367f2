"""A first page's title, authors, affiliations and addresses."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator

from docanalysis.structure import phrases
from docanalysis.structure.rows import Chunk
from docanalysis.structure.view import PageView, is_label, is_named, is_prose


def find_title(page: PageView) -> Chunk | None:
    above = itertools.takewhile(
        lambda chunk: not is_prose(chunk) or chunk.size > 1.15 * page.body or page.aside(chunk), page.chunks
    )
    candidates = [
        chunk
        for chunk in above
        if chunk.top < 0.6 * page.height
        and 2 <= chunk.words <= 45
        and not page.aside(chunk)
        and not is_named(chunk)
        and not is_label(chunk)
        and not phrases.NUMBERED.match(chunk.text.replace("A ", "a ", 1).replace("I ", "i ", 1))
        and not phrases.IMPRINT.match(chunk.text)
        and not phrases.CAPTION.match(chunk.text)
    ]

    def prominence(chunk: Chunk) -> float:
        return (
            chunk.size
            / page.body
            * (1 + 0.12 * chunk.share("bold") + 0.1 * chunk.text.isupper())
            * (0.85 if chunk.words < 4 else 1)
        )

    if not candidates:
        return None
    title = max(candidates, key=prominence)
    announced = any(map(is_label, page.chunks)) or any(phrases.EMAIL.search(chunk.text) for chunk in page.chunks[:8])
    signed = any(phrases.is_names(chunk.text) and chunk.words < 40 for chunk in candidates if chunk is not title)
    twins = [
        c
        for c in page.chunks
        if c.top > title.bottom + 6 * title.size
        and abs(c.size / title.size - 1) < 0.04
        and abs(c.share("bold") - title.share("bold")) < 0.5
    ]
    if announced:
        first = next((chunk for chunk in candidates if chunk.words > 3), None)
        labelled = any(is_label(chunk) and not phrases.KEYWORDS.match(chunk.text) for chunk in page.chunks)
        return (
            title
            if prominence(title) > 1.15 or (prominence(title) > 1.04 and title.words > 3)
            else first
            if labelled
            else None
        )
    fresh = (page.context.first and not page.context.titled) or signed
    return title if fresh and prominence(title) > 1.25 and not twins else None


def with_front_matter(page: PageView, title: Chunk) -> Iterator[Chunk]:
    """The chunks around the title, up to the first text, with authors, addresses and e-mail parted by lines."""
    for index, chunk in enumerate(page.chunks):
        if chunk is title or page.aside(chunk):
            yield chunk
            continue
        placed = len(phrases.AFFILIATION.findall(chunk.text)) * 14 >= chunk.words
        if index > page.chunks.index(title) and (
            is_label(chunk) or is_named(chunk) or (is_prose(chunk) and not placed) or _heads_text(page, index)
        ):
            yield from page.chunks[index:]
            return
        groups = itertools.groupby(zip(_lead_roles(page, chunk, title), chunk.rows, strict=True), lambda pair: pair[0])
        for role, pairs in groups:
            yield Chunk([row for _, row in pairs], role, 0.6 if role == "other" else 0.85)


def _heads_text(page: PageView, index: int) -> bool:
    chunk, following = page.chunks[index], page.chunks[index + 1 : index + 2]
    numbered = (
        phrases.NUMBERED.match(chunk.text)
        and not phrases.AFFILIATION.search(chunk.text)
        and not re.match(r"[A-Z]\. ", chunk.text)
    )
    return bool(numbered and following and is_prose(following[0]))


def _lead_roles(page: PageView, chunk: Chunk, title: Chunk) -> Iterator[str]:
    role = "other"
    for index, row in enumerate(chunk.rows):
        text, affiliated = row.text, phrases.AFFILIATION.search(row.text)
        named = phrases.is_names(text.split(",")[0] if affiliated else text) and not (
            affiliated and affiliated.start() < text.find(",") % 999
        )
        if phrases.EMAIL.search(text) and len(text.split()) < 6 * text.count("@") + 2:
            role = "email"
        elif phrases.PUBLISHING.search(text) or (index and role == "other" and not affiliated):
            role = "other"
        elif (
            0 < row.y - title.bottom < 5 * title.size
            and row.size > 0.8 * title.size
            and row.size > 1.15 * page.body
            and not named
            and not affiliated
        ):
            role = "title"
        elif affiliated and not (named and row.share("bold") > 0.5):
            role = "affiliation"
        elif role == "affiliation" or (row.raised_start and row.y > title.top):
            role = (
                "affiliation"
                if not named or row.raised_start or row.size <= chunk.rows[index - 1].size * 1.03
                else "author"
            )
        elif named and not phrases.IMPRINT.search(text) and (row.y > title.top or not _signed_below(page, title)):
            role = "author"
        else:
            role = "affiliation" if role == "author" else "other"
        yield role


def _signed_below(page: PageView, title: Chunk) -> bool:
    return any(
        phrases.is_names(chunk.rows[0].text) and not is_named(chunk)
        for chunk in page.chunks[page.chunks.index(title) + 1 :][:2]
    )
