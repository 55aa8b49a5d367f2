"""Writes the XML stream that schemas/docanalysis.xsd describes."""

from __future__ import annotations

from collections.abc import Iterable
from typing import BinaryIO

from lxml import etree

from docanalysis.document import Alternative, Box, Font, Page, Reference, Word
from docanalysis.formats.markup import DECLARATION, child, serialised, xml_safe

VERSION = "1"
FONT_FLAGS = ("bold", "italic", "smallcaps", "serif", "mono")
WORD_FLAGS = ("underlined", "struck", "spaced")


def _box(box: Box) -> str:
    return "{} {} {} {}".format(*box)


def write(source: str, pages: Iterable[Page], file: BinaryIO) -> None:
    ids: dict[Font, str] = {}
    root = etree.tostring(etree.Element("document", version=VERSION, source=xml_safe(source)), encoding="utf-8")
    # Nothing is written until a page is ready, so that a failure leaves a stream empty.
    pending = DECLARATION + root.removesuffix(b"/>") + b">\n"
    for page in pages:
        file.write(pending + serialised(_page(page, ids), 1))
        file.flush()
        pending = b""
    file.write(pending + b"</document>\n")


def _page(page: Page, ids: dict[Font, str]) -> etree._Element:
    names = "number", "width", "height", "dpi", "rotation", "skew", "label", "source", "error"
    element = child(etree.Element("document"), "page", **{name: getattr(page, name) for name in names})
    for message in page.warnings:
        child(element, "warning", message=message)
    for font in page.fonts:
        naming = {
            "id": ids.setdefault(font, f"f{len(ids) + 1}"),
            "face": font.face,
            "family": font.family,
            "match": font.match,
        }
        child(
            element,
            "font",
            **naming,
            size=font.size,
            **{"x-height": font.x_height},
            **{flag: getattr(font, flag) for flag in FONT_FLAGS},
        )
    for block in page.blocks:
        parent = child(
            element, "block", role=block.role, p=block.p, box=_box(block.box), **_set(block, "level", "id", "continues")
        )
        for line in block.lines:
            line_element = child(parent, "line", box=_box(line.box))
            for run in line.runs:
                run_element = child(line_element, "run", font=ids[run.font], p=run.p)
                for word in run.words:
                    _word(run_element, word, ids)
        if block.reference:
            _reference(parent, block.reference)
    return element


def _word(parent: etree._Element, word: Word, ids: dict[Font, str]) -> None:
    element = child(parent, "word", text=word.text, p=word.p, box=_box(word.box), **_set(word, *WORD_FLAGS, "joined"))
    for span in word.spans:
        child(element, "span", **span._asdict() | {"font": ids[span.font]})
    _alternatives(element, word.alternatives)
    for choice in word.fonts:
        child(element, "candidate", font=ids[choice.font], p=choice.p)
    for glyph in word.glyphs:
        _alternatives(child(element, "glyph", text=glyph.text, p=glyph.p, box=_box(glyph.box)), glyph.alternatives)
    for trial in word.trials:
        child(element, "trial", **trial._asdict())


def _alternatives(parent: etree._Element, alternatives: list[Alternative]) -> None:
    for other in alternatives:
        child(parent, "alternative", text=other.text, p=other.p, words=None if other.words == 1 else other.words)


def _reference(parent: etree._Element, reference: Reference) -> None:
    element = child(parent, "reference", text=reference.text, type=reference.type)
    for field in reference.fields:
        child(element, "field", **field._asdict() | {"words": field.words and "{} {}".format(*field.words)})
    for tag, names in (("author", reference.authors), ("editor", reference.editors)):
        for name in names:
            child(element, tag, **_set(name, *name._fields))


def _set(source: object, *names: str) -> dict[str, object]:
    """The values that are neither empty nor false."""
    return {name: value for name in names if (value := getattr(source, name))}
