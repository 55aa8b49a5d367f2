"""Styles for hOCR."""

from __future__ import annotations

import re

from lxml import etree

from docanalysis.annotation.dialect import Dialect, GivenLine, GivenPage, GivenWord, number
from docanalysis.document import Box, Styled, Word
from docanalysis.formats import hocr
from docanalysis.formats.markup import child

_LINES = {"ocr_line", "ocrx_line", "ocr_header", "ocr_footer", "ocr_caption", "ocr_textfloat"}
_SAME = {"strong": "{*}b", "em": "{*}i"}


def _having(element: etree._Element, classes: set[str]) -> list[etree._Element]:
    return [found for found in element.iter(etree.Element) if not classes.isdisjoint(found.get("class", "").split())]


def _box(element: etree._Element) -> Box | None:
    found = re.search(r"\bbbox\s+([^\s;]+)\s+([^\s;]+)\s+([^\s;]+)\s+([^\s;]+)", element.get("title", ""))
    return Box.between(*map(number, found.groups())) if found else None


def _lines(page: etree._Element) -> list[GivenLine]:
    lines = [GivenLine(line, _box(line), [], line.text or "") for line in _having(page, _LINES) if not len(line)]
    words = [GivenWord(word, "".join(word.itertext()).strip(), _box(word)) for word in _having(page, {"ocrx_word"})]
    return lines + [GivenLine(word.element, word.box, [word]) for word in words]


class Hocr(Dialect):
    def pages(self) -> list[GivenPage]:
        return [
            GivenPage((box.right, box.bottom) if (box := _box(page)) else None, _lines(page))
            for page in _having(self.root, {"ocr_page"})
        ]

    def _declare(self, capability: str) -> None:
        for head in self.root.iterfind("{*}head"):
            for meta in head.iterfind("{*}meta[@name='ocr-capabilities']"):
                if capability not in meta.get("content", "").split():
                    meta.set("content", f"{meta.get('content', '')} {capability}".strip())

    def split(self, line: GivenLine, words: list[tuple[str, Box]]) -> list[GivenWord]:
        self._declare("ocrx_word")
        line.element.text, *spaces = re.split(r"\S+", line.text)
        made = [
            GivenWord(child(line.element, "span", text, class_="ocrx_word", title=hocr.bbox(box)), text, box)
            for text, box in words
        ]
        for word, space in zip(made, spaces, strict=True):
            word.element.tail = space
        return made

    def style(self, word: GivenWord, found: Word) -> None:
        self._declare("ocrp_font")
        element = word.element
        for name, value in hocr.font_properties(found.font).items():
            if not re.search(rf"\b{name}\s", title := element.get("title", "")):
                element.set("title", f"{title.rstrip('; ')}; {name} {value}")
        for tag in reversed(hocr.tags(Styled("", found.font, found.position, found.underlined, found.struck))):
            present = (
                element.iterfind(".//*[@style='font-variant:small-caps']")
                if tag == "sc"
                else element.iter(f"{{*}}{tag}", _SAME.get(tag, f"{{*}}{tag}"))
            )
            if next(present, None) is None:
                contents = list(element)
                wrapper = hocr.wrapper(element, tag)
                wrapper.text, element.text = element.text, None
                wrapper.extend(contents)
