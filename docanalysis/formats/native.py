"""Writes the XML stream that schemas/docanalysis.xsd describes."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import BinaryIO

from lxml import etree

from docanalysis.document import Alternative, Box, Font, Page, Word

VERSION = "1"
FONT_FLAGS = ("bold", "italic", "smallcaps", "serif", "mono")
WORD_FLAGS = ("underlined", "struck", "spaced")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def xml_safe(text: str) -> str:
    """With U+FFFD for what XML can't hold, as a file name or a user's correction may have."""
    return _NOT_XML.sub("\ufffd", text)


def _box(box: Box) -> str:
    return "{} {} {} {}".format(*box)


def write(source: str, pages: Iterable[Page], file: BinaryIO) -> None:
    ids: dict[Font, str] = {}
    root = etree.tostring(etree.Element("document", version=VERSION, source=xml_safe(source)), encoding="utf-8")
    # Nothing is written until a page is ready, so that a failure leaves a stream empty.
    pending = b'<?xml version="1.0" encoding="UTF-8"?>\n' + root.removesuffix(b"/>") + b">\n"
    for page in pages:
        element = _page(page, ids)
        etree.indent(element, level=1)
        file.write(pending + b"  " + etree.tostring(element, encoding="utf-8") + b"\n")
        file.flush()
        pending = b""
    file.write(pending + b"</document>\n")


def _page(page: Page, ids: dict[Font, str]) -> etree._Element:
    element = etree.Element("page", number=str(page.number), width=str(page.width), height=str(page.height))
    if page.dpi:
        element.set("dpi", str(page.dpi))
    element.attrib.update({"rotation": str(page.rotation), "skew": str(page.skew)})
    element.attrib.update(
        {name: xml_safe(text) for name in ("source", "error") if (text := getattr(page, name)) is not None}
    )
    for message in page.warnings:
        etree.SubElement(element, "warning", message=xml_safe(message))
    for font in page.fonts:
        names = {
            "id": ids.setdefault(font, f"f{len(ids) + 1}"),
            "face": xml_safe(font.face),
            "family": xml_safe(font.family),
        }
        size = {} if font.size is None else {"size": str(font.size).removesuffix(".0")}
        flags = {flag: "true" if getattr(font, flag) else "false" for flag in FONT_FLAGS}
        etree.SubElement(
            element, "font", {**names, "match": font.match, **size, "x-height": str(font.x_height), **flags}
        )
    for block in page.blocks:
        block_element = etree.SubElement(element, "block", role=block.role, box=_box(block.box))
        for line in block.lines:
            line_element = etree.SubElement(block_element, "line", box=_box(line.box))
            for run in line.runs:
                run_element = etree.SubElement(line_element, "run", font=ids[run.font], p=str(run.p))
                for word in run.words:
                    _word(run_element, word, ids)
    return element


def _word(parent: etree._Element, word: Word, ids: dict[Font, str]) -> None:
    element = etree.SubElement(parent, "word", text=xml_safe(word.text), p=str(word.p), box=_box(word.box))
    for flag in WORD_FLAGS:
        if getattr(word, flag):
            element.set(flag, "true")
    for span in word.spans:
        etree.SubElement(
            element, "span", start=str(span.start), end=str(span.end), font=ids[span.font], position=span.position
        )
    _alternatives(element, word.alternatives)
    for choice in word.fonts:
        etree.SubElement(element, "candidate", font=ids[choice.font], p=str(choice.p))
    for glyph in word.glyphs:
        glyph_element = etree.SubElement(
            element, "glyph", text=xml_safe(glyph.text), p=str(glyph.p), box=_box(glyph.box)
        )
        _alternatives(glyph_element, glyph.alternatives)
    for trial in word.trials:
        etree.SubElement(element, "trial", {name: xml_safe(str(value)) for name, value in trial._asdict().items()})


def _alternatives(parent: etree._Element, alternatives: list[Alternative]) -> None:
    for alternative in alternatives:
        etree.SubElement(parent, "alternative", text=xml_safe(alternative.text), p=str(alternative.p))
