"""CommonMark, with footnotes and tables as GitHub and Pandoc have them."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterable
from typing import BinaryIO

from docanalysis.document import Page, Styled
from docanalysis.formats.flow import Paragraph, paragraphs
from docanalysis.formats.hocr import tags
from docanalysis.formats.markup import level_text

_SPECIAL = re.compile(r"[\\`*_\[\]<>&~|^$@#{}]|(?<=\W):(?=\w+:)")
_BLOCK_START = re.compile(r"^(\(?\w{1,9})([.)])(?= |$)|^()([-+=:%])")


def _escaped(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", re.sub(r"\s", " ", text))


def _inline(runs: list[Styled], plain: tuple[str, ...] = ()) -> str:
    """`plain` names the tags that the paragraph's role makes needless."""

    def style(run: Styled) -> tuple[list[str], str | None]:
        return [tag for tag in tags(run) if tag not in plain], run.note

    groups = [(key, "".join(map(level_text, group))) for key, group in itertools.groupby(runs, style)]
    text = ""
    for index, ((own, note), content) in enumerate(groups):
        core = _escaped(content.strip())
        if note:
            # A bracket or colon after it would make the mark a link or a definition.
            text += f"[^{note}]" + "&#8203;" * (index + 1 < len(groups) and groups[index + 1][1][0] in "(:")
            continue
        lead, trail = " " * content[0].isspace(), " " * (content[-1].isspace() and bool(core))
        # Asterisks only work as emphasis between spaces, or next to the punctuation around a word.
        before, after = (text + lead)[-1:], trail or (groups[index + 1][1][0] if index + 1 < len(groups) else "")
        free = before in " " and (
            after in " " or (after in ",.;:)" and core[-1:].isalnum() and not groups[index + 1][0][0])
        )
        for tag in reversed(own) if core else ():
            stars = {"strong": "**", "em": "*"}.get(tag)
            core = (
                stars + core + stars
                if stars and free and "<" not in core[:1] + core[-1:]
                else f'<span style="font-variant:small-caps">{core}</span>'
                if tag == "sc"
                else f"<{tag}>{core}</{tag}>"
            )
        text += lead + core + trail
    return text.strip()


def _table(paragraph: Paragraph) -> str:
    rows = [[_inline(cell) for cell in row] for row in paragraph.cells]
    width = max(map(len, rows))
    rows.insert(1, ["---"] * width)
    return "\n".join("| " + " | ".join(row + [""] * (width - len(row))) + " |" for row in rows)


def _block(paragraph: Paragraph) -> str:
    if paragraph.role in ("title", "heading"):
        return "#" * min((paragraph.level or 0) + 1, 6) + " " + _inline(paragraph.runs, ("strong",))
    if paragraph.role == "code":
        code = "\n".join(line.text for line in paragraph.lines)
        fence = "`" * max([3, *(len(ticks) + 1 for ticks in re.findall("`+", code))])
        return f"{fence}\n{code}\n{fence}"
    if paragraph.role == "table":
        return _table(paragraph)
    text = _inline(paragraph.runs)
    number = re.match(r"\d{1,9}[.)] ", text) if paragraph.role == "list-item" else None
    body = _BLOCK_START.sub(
        lambda start: f"{start[1] or ''}\\{start[2] or start[4]}", text[number.end() if number else 0 :]
    )
    return (
        number[0]
        if number
        else "- "
        if paragraph.role == "list-item"
        else f"[^{paragraph.note}]: "
        if paragraph.note
        else ""
    ) + body


def write(source: str, pages: Iterable[Page], file: BinaryIO) -> None:
    for index, paragraph in enumerate(paragraphs(pages)):
        file.write(("\n" * bool(index) + _block(paragraph) + "\n").encode(errors="replace"))
