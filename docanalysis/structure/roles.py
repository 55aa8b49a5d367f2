"""Gives each chunk a role. Cues from type, place and wording add up to a score for each role, in reading order."""

from __future__ import annotations

import itertools
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass

from docanalysis.structure import phrases
from docanalysis.structure.rows import Chunk

# Log odds against "paragraph": a role's first number, plus the weight of each cue that holds.
WEIGHTS: dict[str, tuple[float, dict[str, float]]] = {
    "heading": (-5, {
        "short": 2.5, "bold": 4, "larger": 4, "distinct": 2.8, "numbered": 2, "named": 6, "set_off": 1, "centred": 1,
        "long": -8, "sentence": -2.5, "lower_start": -4, "smaller": -1.5, "in_front": -2, "caption": -9, "wordless": -9,
        "tabular": -4, "publishing": -4, "at_foot": -4, "aside": -5, "bullet": -5,
    }),
    "abstract": (-7, {"abstract_start": 14, "in_abstract": 9.5, "unlabelled_abstract": 9, "short": -1.5, "publishing_start": -6}),
    "keywords": (-7, {"keywords": 16}),
    "caption": (-6, {"caption": 12}),
    "list-item": (-5, {"bullet": 8, "enumerated": 4.2, "hanging": 1.5, "after_list": 1.5, "inset": 0.9, "in_front": -4, "code": -5}),
    "footnote": (-7, {"at_foot": 7.5, "note_mark": 4, "after_footnote": 3, "caption": -6, "tabular": -4, "aside": -6, "code": -3, "in_references": -4}),
    "code": (-5, {"code": 9}),
    "table": (-5, {"tabular": 8.5, "after_table": 3, "in_front": -5, "long_lines": -3}),
    "formula": (-5, {"formula": 9}),
    "reference": (-7, {"in_references": 9, "among_citations": 9.5, "citation": 2, "prose": -4, "note_mark_raised": -8}),
    "other": (-5, {"aside": 9, "publishing_start": 6, "in_front": 3.5, "short": 1.8, "wordless": 3.5, "named": -4}),
}  # fmt: skip
LEAD_ROLES = ("title", "author", "affiliation", "email", "other")


@dataclass
class Context:
    """What earlier pages say about this one."""

    first: bool = True
    in_references: bool = False
    titled: bool = False


def _is_label(chunk: Chunk) -> bool:
    return any(
        pattern.match(chunk.text) for pattern in (phrases.ABSTRACT_ALONE, phrases.ABSTRACT_START, phrases.KEYWORDS)
    )


def _is_named(chunk: Chunk) -> bool:
    patterns = phrases.REFERENCES, phrases.SECTION, phrases.ABSTRACT_ALONE, phrases.DIVISION
    alone = phrases.KEYWORDS.match(chunk.text) and chunk.words <= 2
    return (
        chunk.words < 9
        and not chunk.text[0].islower()
        and bool(alone or any(pattern.match(chunk.text) for pattern in patterns))
    )


def _is_prose(chunk: Chunk) -> bool:
    words = re.findall(r"[^\W\d_]{2,}", chunk.text)
    return len(words) >= 22 and sum(word.islower() for word in words) > 0.55 * len(words)


class RoleFinder:
    def __init__(self, chunks: list[Chunk], body: float, height: float, context: Context) -> None:
        self.chunks, self.body, self.height, self.context = chunks, body, height, context
        letters = sum(len(chunk.text) for chunk in chunks)
        self.typed = sum(chunk.share("mono") * len(chunk.text) for chunk in chunks if _is_prose(chunk)) > 0.5 * letters
        self.left, self.right = min(chunk.left for chunk in chunks), max(chunk.right for chunk in chunks)
        self.widest = max(chunk.right - chunk.left for chunk in chunks)
        self.citations = [phrases.citation_marks(chunk.text) >= 3 and chunk.words < 90 for chunk in chunks]

    def _aside(self, chunk: Chunk) -> bool:
        """In a narrow margin beside the text."""
        main = [other for other in self.chunks if other.right - other.left > 0.8 * self.widest]
        return (
            self.widest > 0.55 * (self.right - self.left)
            and chunk.right - chunk.left < 0.4 * self.widest
            and not any(map(chunk.in_column_of, main))
        )

    def find_title(self) -> Chunk | None:
        above = itertools.takewhile(
            lambda chunk: not _is_prose(chunk) or chunk.size > 1.15 * self.body or self._aside(chunk), self.chunks
        )
        candidates = [
            chunk
            for chunk in above
            if chunk.top < 0.6 * self.height and 2 <= chunk.words <= 45 and not self._aside(chunk) and not _is_named(chunk) and not _is_label(chunk)
            and not phrases.NUMBERED.match(chunk.text.replace("A ", "a ", 1).replace("I ", "i ", 1)) and not phrases.IMPRINT.match(chunk.text) and not phrases.CAPTION.match(chunk.text)
        ]  # fmt: skip

        def prominence(chunk: Chunk) -> float:
            return (
                chunk.size
                / self.body
                * (1 + 0.12 * chunk.share("bold") + 0.1 * chunk.text.isupper())
                * (0.85 if chunk.words < 4 else 1)
            )

        if not candidates:
            return None
        title = max(candidates, key=prominence)
        announced = any(map(_is_label, self.chunks)) or any(
            phrases.EMAIL.search(chunk.text) for chunk in self.chunks[:8]
        )
        signed = any(phrases.is_names(chunk.text) and chunk.words < 40 for chunk in candidates if chunk is not title)
        twins = [
            c
            for c in self.chunks
            if c.top > title.bottom + 6 * title.size
            and abs(c.size / title.size - 1) < 0.04
            and abs(c.share("bold") - title.share("bold")) < 0.5
        ]
        if announced:
            first = next((chunk for chunk in candidates if chunk.words > 3), None)
            labelled = any(_is_label(chunk) and not phrases.KEYWORDS.match(chunk.text) for chunk in self.chunks)
            return (
                title
                if prominence(title) > 1.15 or (prominence(title) > 1.04 and title.words > 3)
                else first
                if labelled
                else None
            )
        fresh = (self.context.first and not self.context.titled) or signed
        return title if fresh and prominence(title) > 1.25 and not twins else None

    def _lead(self, title: Chunk) -> Iterator[Chunk]:
        """The chunks around the title, up to the first text, with authors, addresses and e-mail parted by lines."""
        for index, chunk in enumerate(self.chunks):
            if chunk is title or self._aside(chunk):
                yield chunk
                continue
            placed = len(phrases.AFFILIATION.findall(chunk.text)) * 14 >= chunk.words
            if index > self.chunks.index(title) and (
                _is_label(chunk) or _is_named(chunk) or (_is_prose(chunk) and not placed) or self._heads_text(index)
            ):
                yield from self.chunks[index:]
                return
            groups = itertools.groupby(
                zip(self._lead_roles(chunk, title), chunk.rows, strict=True), lambda pair: pair[0]
            )
            for role, pairs in groups:
                yield Chunk([row for _, row in pairs], role, 0.6 if role == "other" else 0.85)

    def _heads_text(self, index: int) -> bool:
        chunk, following = self.chunks[index], self.chunks[index + 1 : index + 2]
        numbered = (
            phrases.NUMBERED.match(chunk.text)
            and not phrases.AFFILIATION.search(chunk.text)
            and not re.match(r"[A-Z]\. ", chunk.text)
        )
        return bool(numbered and following and _is_prose(following[0]))

    def _lead_roles(self, chunk: Chunk, title: Chunk) -> Iterator[str]:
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
                and row.size > 1.15 * self.body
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
            elif named and not phrases.IMPRINT.search(text) and (row.y > title.top or not self._signed_below(title)):
                role = "author"
            else:
                role = "affiliation" if role == "author" else "other"
            yield role

    def _signed_below(self, title: Chunk) -> bool:
        return any(
            phrases.is_names(chunk.rows[0].text) and not _is_named(chunk)
            for chunk in self.chunks[self.chunks.index(title) + 1 :][:2]
        )

    def _cues(self, index: int, state: str) -> dict[str, object]:
        chunk, chunks = self.chunks[index], self.chunks
        text, before, after = chunk.text, chunks[index - 1] if index else None, chunks[index + 1 : index + 2]
        below = [other for other in chunks if other.top > chunk.bottom and other.in_column_of(chunk)]
        above = [other for other in chunks if other.bottom < chunk.top and other.in_column_of(chunk)]
        small, prose = chunk.size < 0.96 * self.body, _is_prose(chunk)
        letters = sum(map(str.isalpha, text))
        gap = (chunk.top - max(other.bottom for other in above)) / chunk.size if above else 9
        around = self.citations[max(index - 2, 0) : index + 3]
        marked = chunk.rows[0].raised_start or phrases.NOTE_MARK.match(text)
        at_foot = (
            small
            and not (before and before.role == "heading")
            and chunk.bottom > 0.45 * self.height
            and all(other.size < 0.96 * self.body for other in below)
            and any(other.size > 1.04 * chunk.size and other.words > 8 for other in above)
        )
        at_foot = at_foot or (
            chunk.rows[0].raised_start
            and chunk.top > 0.6 * self.height
            and any(other.size > 1.04 * chunk.size for other in above[-2:])
        )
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
            "larger": chunk.size > 1.08 * self.body,
            "smaller": small,
            "distinct": chunk.share("italic") + chunk.share("smallcaps") > 0.8 or text.isupper() or all(word.underlined for word in chunk.rows[0].line.words),
            "numbered": phrases.NUMBERED.match(text),
            "named": _is_named(chunk),
            "set_off": gap > 1.7 and bool(after),
            "centred": chunk.left > self.left + 3 * chunk.size and abs(chunk.left + chunk.right - self.left - self.right) < 2 * chunk.size,
            "inset": any(chunk.left > other.left + chunk.size for other in above[-2:]),
            "hanging": len(chunk.rows) > 1 and chunk.rows[1].left > chunk.rows[0].left + 0.5 * chunk.size,
            "aside": self._aside(chunk) and (small or state == "front"),
            "in_front": state == "front" and not prose,
            "publishing": phrases.PUBLISHING.search(text),
            "publishing_start": phrases.PUBLISHING.match(text) and state in ("front", "abstract") or (state == "front" and phrases.PUBLISHING.search(text)),
            "abstract_start": phrases.ABSTRACT_START.match(text) and chunk.words > 8,
            "in_abstract": state == "abstract" and before and not at_foot and (before.role != "abstract" or (abs(before.size / chunk.size - 1) < 0.04 and gap < 3.2)),
            "unlabelled_abstract": state == "front" and prose and (introduced or small or chunk.share("italic") + chunk.share("bold") > 0.8) and not phrases.PUBLISHING.search(text) and not any(phrases.ABSTRACT_START.match(other.text) or phrases.ABSTRACT_ALONE.match(other.text) for other in chunks[index:]),
            "keywords": (phrases.KEYWORDS.match(text) and chunk.words > 2) or (before and before.words <= 2 and phrases.KEYWORDS.match(before.text)),
            "caption": phrases.CAPTION.match(text),
            "bullet": phrases.BULLET.match(text) and not (text[0] == "*" and at_foot),
            "enumerated": phrases.ENUMERATED.match(text),
            "after_list": any(other.role == "list-item" or phrases.ENUMERATED.match(other.text) for other in (*after, *chunks[max(index - 1, 0) : index])),
            "at_foot": at_foot,
            "note_mark": marked,
            "note_mark_raised": chunk.rows[0].raised_start and at_foot,
            "after_footnote": before and before.role == "footnote" and before.bottom < chunk.top,
            "code": chunk.share("mono") > 0.8 and not self.typed and not phrases.EMAIL.search(text) and not text.startswith("http"),
            "tabular": sum(min(row.gaps, 2) for row in chunk.rows) >= max(len(chunk.rows), 2) and chunk.share("mono") < 0.8,
            "after_table": before and (before.role == "table" or (before.role == "caption" and before.text.lower().startswith("tab"))),
            "formula": re.search("[=≤≥∑∫≈]", text) and len(re.findall(r"[^\W\d_]{4,}", text)) < 2 * len(chunk.rows) and chunk.share("mono") < 0.5,
            "in_references": state == "references" and not (at_foot and before and before.size > 1.04 * chunk.size and before.role == "reference"),
            "citation": self.citations[index],
            "among_citations": sum(around) >= min(3, len(around)) and len(around) > 1 and not at_foot and state != "front",
        }  # fmt: skip

    def _opens_with_references(self) -> bool:
        return sum(self.citations[:6]) >= 4 and not any(map(_is_named, self.chunks[:3]))

    def assign(self) -> list[Chunk]:
        state = "references" if self.context.in_references or self._opens_with_references() else "text"
        if title := self.find_title():
            title.role, title.p, state, self.context.titled = "title", 0.9, "front", True
            self.chunks = list(self._lead(title))
            self.citations = [phrases.citation_marks(chunk.text) >= 3 and chunk.words < 90 for chunk in self.chunks]
        for index, chunk in enumerate(self.chunks):
            if chunk.role in LEAD_ROLES:
                continue
            cues = self._cues(index, state)
            scores = {
                role: base + sum(weight for cue, weight in weights.items() if cues[cue])
                for role, (base, weights) in WEIGHTS.items()
            }
            scores["paragraph"] = 0
            chunk.role = max(scores, key=scores.__getitem__)
            chunk.p = 1 / sum(math.exp(score - scores[chunk.role]) for score in scores.values())
            state = (
                state if state == "abstract" and self.chunks[index - 1].role == "heading" else _next_state(state, chunk)
            )
        self.context.first, self.context.in_references = False, state == "references"
        return self.chunks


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
