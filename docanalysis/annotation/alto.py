"""Styles for ALTO 2, 3 and 4."""

from __future__ import annotations

from lxml import etree

from docanalysis.annotation.dialect import Dialect, GivenLine, GivenPage, GivenWord, number
from docanalysis.document import Box, Word
from docanalysis.formats import alto
from docanalysis.formats.markup import child

UNITS_PER_INCH = {"pixel": None, "mm10": 254.0, "inch1200": 1200.0}
OURS = "docanalysis_"  # begins the ids of our text styles


def _box(element: etree._Element) -> Box | None:
    values = [value for name in ("HPOS", "VPOS", "WIDTH", "HEIGHT") if (value := element.get(name))]
    return Box(*map(number, values)) if len(values) == 4 else None


def _line(element: etree._Element) -> GivenLine:
    words = [GivenWord(string, string.get("CONTENT", ""), _box(string)) for string in element.iterfind("{*}String")]
    if len(words) == 1 and " " in words[0].text.strip() and not len(words[0].element):
        return GivenLine(element, words[0].box or _box(element), words, words[0].text)
    unplaced = words and not any(word.box for word in words)
    return GivenLine(element, _box(element), words, " ".join(word.text for word in words) if unplaced else "")


class Alto(Dialect):
    def pages(self) -> list[GivenPage]:
        unit = UNITS_PER_INCH[(self.root.findtext("{*}Description/{*}MeasurementUnit") or "mm10").strip().lower()]
        pages = []
        for page in self.root.iter("{*}Page"):
            size = (
                (number(page.attrib["WIDTH"]), number(page.attrib["HEIGHT"]))
                if page.get("WIDTH") and page.get("HEIGHT")
                else None
            )
            pages.append(GivenPage(size, list(map(_line, page.iter("{*}TextLine"))), unit))
        return pages

    def split(self, line: GivenLine, words: list[tuple[str, Box]]) -> list[GivenWord]:
        if len(line.words) > 1:  # they only lack places
            boxes = iter(box for _, box in words)
            return [
                GivenWord(word.element, word.text, Box.around(own))
                for word in line.words
                if (own := [next(boxes) for _ in word.text.split()])
            ]
        last = first = line.words[0].element
        made, tail = [], first.tail
        for index, (text, box) in enumerate(words):
            string = first
            if index:
                string = child(line.element, "String", **{name: value for name, value in first.items() if name != "ID"})
                last.addnext(string)
                string.addprevious(child(line.element, "SP"))
            string.attrib.update({"CONTENT": text, **{name: str(value) for name, value in alto.place(box).items()}})
            string.tail, last = None, string
            made.append(GivenWord(string, text, box))
        last.tail = tail
        return made

    def _style_id(self, found: Word) -> str | None:
        if found.font.size is None and "ns-v4" not in str(self.root.tag):
            return None  # before ALTO 4 a text style must have a size
        if (styles := self.root.find("{*}Styles")) is None:
            self.root.insert(
                sum(self.root.index(part) + 1 for part in self.root.findall("{*}Description")[:1]),
                styles := child(self.root, "Styles"),
            )
        new = alto.text_style(styles, "", found.font)
        styles.remove(new)
        known = [style for style in styles.iterfind("{*}TextStyle") if style.get("ID", "").startswith(OURS)]
        for style in known:
            if {**style.attrib, "ID": ""} == dict(new.attrib):
                return style.get("ID")
        new.set("ID", self.fresh_id(f"{OURS}f{len(known) + 1}"))
        styles.insert(max((styles.index(style) + 1 for style in styles.iterfind("{*}TextStyle")), default=0), new)
        return new.get("ID")

    def style(self, word: GivenWord, found: Word) -> None:
        # Only ALTO 4.2 and later know struck text.
        styles = [style for style in alto.word_style(found) if style != "strikethrough"]
        references = [name for name in word.element.get("STYLEREFS", "").split() if not name.startswith(OURS)]
        for name, values in (
            ("STYLEREFS", [*references, self._style_id(found)]),
            ("STYLE", word.element.get("STYLE", "").split() + styles),
        ):
            if value := " ".join(dict.fromkeys(filter(None, values))):
                word.element.set(name, value)
