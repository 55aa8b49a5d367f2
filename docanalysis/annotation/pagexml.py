"""Styles for PAGE 2013 and 2019."""

from __future__ import annotations

from lxml import etree

from docanalysis.annotation.dialect import Dialect, GivenLine, GivenPage, GivenWord, number
from docanalysis.document import Box, Word
from docanalysis.formats import pagexml
from docanalysis.formats.markup import attribute, child


def _box(element: etree._Element) -> Box | None:
    coords = element.find("{*}Coords")
    points = [] if coords is None else coords.get("points", "").split()
    return (
        Box.around(Box(number(x), number(y), 0, 0) for x, y in (point.split(",") for point in points))
        if points
        else None
    )


def _text(element: etree._Element) -> str:
    readings = sorted(element.iterfind("{*}TextEquiv"), key=lambda reading: number(reading.get("index", "0")))
    return (readings[0].findtext("{*}Unicode") or "") if readings else ""


def _line(element: etree._Element) -> GivenLine:
    words = [GivenWord(word, _text(word), _box(word)) for word in element.iterfind("{*}Word")]
    return GivenLine(element, _box(element), words, "" if words else _text(element))


def _move_before(element: etree._Element, parent: etree._Element, *later: str) -> None:
    """The schema fixes the order of children."""
    for sibling in parent.iterchildren(*(f"{{*}}{tag}" for tag in later)):
        sibling.addprevious(element)
        return


class PageXml(Dialect):
    def pages(self) -> list[GivenPage]:
        return [
            GivenPage(
                (number(page.attrib["imageWidth"]), number(page.attrib["imageHeight"])),
                list(map(_line, page.iter("{*}TextLine"))),
            )
            for page in self.root.iterfind("{*}Page")
        ]

    def split(self, line: GivenLine, words: list[tuple[str, Box]]) -> list[GivenWord]:
        made = []
        for index, (text, box) in enumerate(words, 1):
            element = child(line.element, "Word", id=self.fresh_id(f"{line.element.get('id', 'line')}_w{index}"))
            pagexml.coords(element, box)
            child(child(element, "TextEquiv"), "Unicode", text)
            _move_before(element, line.element, "TextEquiv")
            made.append(GivenWord(element, text, box))
        return made

    def style(self, word: GivenWord, found: Word) -> None:
        if (element := word.element.find("{*}TextStyle")) is None:
            _move_before(element := child(word.element, "TextStyle"), word.element, "UserDefined", "Labels")
        for name, value in pagexml.text_style(found).items():
            if (
                value is not None
                and name not in element.attrib
                and not (name == "xHeight" and "/2013-" in str(self.root.tag))
            ):
                element.set(name, attribute(value))
