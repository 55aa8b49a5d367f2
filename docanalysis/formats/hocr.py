"""hOCR 1.2, as XHTML. Alternatives are left out, since consumers take all text within a word for the word."""

from __future__ import annotations

from collections.abc import Iterable
from typing import BinaryIO

from lxml import etree

from docanalysis import __version__
from docanalysis.document import Box, Font, Page, Styled, Word, styled
from docanalysis.formats.markup import DECLARATION, child

CAPABILITIES = "ocr_page ocr_carea ocr_par ocr_line ocrx_word ocr_photo ocrp_font ocrp_wconf"


def bbox(box: Box) -> str:
    return f"bbox {box.x} {box.y} {box.right} {box.bottom}"


def _quoted(text: str) -> str:
    return '"' + text.replace('"', "'").replace(";", ",") + '"'


def font_properties(font: Font) -> dict[str, str]:
    return {"x_font": _quoted(font.family)} | ({"x_fsize": str(int(font.size + 0.5))} if font.size else {})


def tags(run: Styled) -> list[str]:
    """The HTML elements for a style, outermost first. "sc" stands for a span in small capitals."""
    flags = {
        "strong": run.font.bold,
        "em": run.font.italic,
        "sc": run.font.smallcaps,
        "u": run.underlined,
        "s": run.struck,
    }
    return [
        tag
        for tag, on in (flags | {"sup": run.position == "superscript", "sub": run.position == "subscript"}).items()
        if on
    ]


def wrapper(parent: etree._Element, tag: str) -> etree._Element:
    return child(parent, "span", style="font-variant:small-caps") if tag == "sc" else child(parent, tag)


def _word(parent: etree._Element, word: Word, name: str) -> None:
    properties = [bbox(word.box), f"x_wconf {round(word.p * 100)}", *map(" ".join, font_properties(word.font).items())]
    if word.glyphs:
        properties.append("x_bboxes " + " ".join(bbox(glyph.box).removeprefix("bbox ") for glyph in word.glyphs))
    element = child(
        parent, "span", class_="ocrx_word", id=name, title="; ".join(properties), **{"data-font-p": word.font_p}
    )
    element.tail = " "
    for run in styled([word]):
        inner = element
        for tag in tags(run):
            inner = wrapper(inner, tag)
        child(inner, "text", run.text)
    etree.strip_tags(element, "text")


def _page(page: Page, source: str, name: str) -> etree._Element:
    properties = [
        f"image {_quoted(page.source or source)}",
        bbox(Box(0, 0, page.width, page.height)),
        f"ppageno {page.number - 1}",
    ]
    properties += [f"scan_res {page.dpi} {page.dpi}"] if page.dpi else []
    element = child(
        etree.Element("body"),
        "div",
        "\n",
        class_="ocr_page",
        id=name,
        title="; ".join(properties),
        **{"data-error": page.error},
    )
    for number, block in enumerate(page.blocks, 1):
        area = child(
            element,
            "div",
            "\n",
            class_="ocr_carea" if block.lines else "ocr_photo",
            id=f"{name}_b{number}",
            title=bbox(block.box),
            **{"data-role": block.role},
        )
        area.tail = "\n"
        paragraph = child(area, "p", "\n", class_="ocr_par", title=bbox(block.box)) if block.lines else area
        for row, line in enumerate(block.lines, 1):
            title = bbox(line.box) + (f"; textangle {page.rotation}" if page.rotation else "")
            line_element = child(paragraph, "span", class_="ocr_line", id=f"{name}_b{number}_l{row}", title=title)
            line_element.tail = "\n"
            for index, word in enumerate(line.words, 1):
                _word(line_element, word, f"{line_element.get('id')}_w{index}")
    return element


def write(source: str, pages: Iterable[Page], file: BinaryIO) -> None:
    head = etree.Element("head")
    child(head, "meta", content="text/html;charset=utf-8", **{"http-equiv": "Content-Type"})
    child(head, "title", source or " ")
    child(head, "meta", name="ocr-system", content=f"docanalysis {__version__}")
    child(head, "meta", name="ocr-capabilities", content=CAPABILITIES)
    pending = (
        DECLARATION
        + b'<!DOCTYPE html>\n<html xmlns="http://www.w3.org/1999/xhtml">\n'
        + etree.tostring(head, encoding="utf-8")
        + b"\n<body>\n"
    )
    for number, page in enumerate(pages, 1):
        file.write(pending + etree.tostring(_page(page, source, f"p{number}"), encoding="utf-8") + b"\n")
        pending = b""
    file.write(pending + b"</body>\n</html>\n")
