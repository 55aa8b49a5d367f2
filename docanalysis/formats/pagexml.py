"""PAGE 2019. A file holds one page."""

from __future__ import annotations

import datetime
from collections.abc import Iterable
from typing import BinaryIO

from lxml import etree

from docanalysis import __version__
from docanalysis.document import Alternative, Block, Box, Page, Word
from docanalysis.errors import UsageError
from docanalysis.formats.markup import DECLARATION, child, serialised, turn, xml_safe

NAMESPACE = "http://schema.primaresearch.org/PAGE/gts/pagecontent/2019-07-15"
# PAGE has no type for the other roles; every role also stands in `custom`.
_TYPES = {
    "title": "heading", "heading": "heading", "paragraph": "paragraph", "abstract": "paragraph", "caption": "caption",
    "footnote": "footnote", "page-header": "header", "page-footer": "footer", "list-item": "paragraph",
    "reference": "paragraph",
}  # fmt: skip


def coords(parent: etree._Element, box: Box) -> None:
    child(parent, "Coords", points=f"{box.x},{box.y} {box.right},{box.y} {box.right},{box.bottom} {box.x},{box.bottom}")


def text_style(word: Word) -> dict[str, object]:
    font = word.font
    marks = {
        "underlined": word.underlined,
        "strikethrough": word.struck,
        "letterSpaced": word.spaced,
        word.position: word.position != "baseline",
    }
    style = {
        "fontFamily": font.family,
        "fontSize": font.size,
        "xHeight": font.x_height,
        "serif": font.serif,
        "monospace": font.mono,
    }
    return (
        style
        | {"bold": font.bold, "italic": font.italic, "smallCaps": font.smallcaps}
        | {name: True for name, on in marks.items() if on}
    )


def _readings(parent: etree._Element, text: str, p: float, others: list[Alternative]) -> None:
    for index, reading in enumerate([Alternative(text, p), *(other for other in others if other.words == 1)], 1):
        child(child(parent, "TextEquiv", index=index, conf=reading.p), "Unicode", reading.text)


def _region(parent: etree._Element, block: Block, name: str) -> None:
    kind = {"type": _TYPES.get(block.role, "other")} if block.lines else {}
    region = child(
        parent,
        "TextRegion" if block.lines else "ImageRegion",
        id=name,
        **kind,
        custom=f"structure {{type:{block.role};}}",
    )
    coords(region, block.box)
    for number, line in enumerate(block.lines, 1):
        line_element = child(region, "TextLine", id=f"{name}_l{number}")
        coords(line_element, line.box)
        for index, word in enumerate(line.words, 1):
            element = child(line_element, "Word", id=f"{name}_l{number}_w{index}")
            coords(element, word.box)
            for place, glyph in enumerate(word.glyphs, 1):
                glyph_element = child(element, "Glyph", id=f"{element.get('id')}_g{place}")
                coords(glyph_element, glyph.box)
                _readings(glyph_element, glyph.text, glyph.p, glyph.alternatives)
            _readings(element, word.text, word.p, word.alternatives)
            child(element, "TextStyle", **text_style(word))
        child(child(line_element, "TextEquiv"), "Unicode", line.text)
    if block.lines:
        child(child(region, "TextEquiv"), "Unicode", block.text)


def write(source: str, pages: Iterable[Page], file: BinaryIO) -> None:
    pages = iter(pages)
    page = next(pages, None)
    if page is None or next(pages, None):
        raise UsageError(
            "a PAGE file holds one page: choose one with --pages, or name a file or folder/ for numbered files"
        )
    root = etree.Element(f"{{{NAMESPACE}}}PcGts", nsmap={None: NAMESPACE})
    metadata, now = child(root, "Metadata"), datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds")
    for tag, text in (
        ("Creator", f"docanalysis {__version__}"),
        ("Created", now),
        ("LastChange", now),
        ("Comments", page.error),
    ):
        if text:
            child(metadata, tag, text)
    resolution = (
        {"imageXResolution": page.dpi, "imageYResolution": page.dpi, "imageResolutionUnit": "PPI"} if page.dpi else {}
    )
    element = child(
        root,
        "Page",
        imageFilename=xml_safe(page.source or source),
        imageWidth=page.width,
        imageHeight=page.height,
        **resolution,
        orientation=turn(page),
    )
    if page.blocks:
        order = child(child(element, "ReadingOrder"), "OrderedGroup", id="order")
        for index, block in enumerate(page.blocks):
            child(order, "RegionRefIndexed", index=index, regionRef=f"b{index + 1}")
            _region(element, block, f"b{index + 1}")
    file.write(DECLARATION + serialised(root, 0))
