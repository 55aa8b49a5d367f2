"""Reads the XML stream back."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO

from lxml import etree

from docanalysis.document import (
    Alternative,
    Block,
    Box,
    Document,
    Field,
    Font,
    FontChoice,
    Glyph,
    Line,
    Name,
    Page,
    Reference,
    Span,
    Trial,
    Word,
)
from docanalysis.errors import InputError
from docanalysis.files import open_input
from docanalysis.formats.native import FONT_FLAGS, VERSION, WORD_FLAGS


def load(path: str | os.PathLike[str]) -> Document:
    """Read a result that `Document.save` or the command wrote as XML."""
    with open_input(path) as file:
        return read(file, os.fspath(path))


def read(file: BinaryIO, name: str) -> Document:
    source, pages = stream(file, name)
    return Document(source, list(pages))


def stream(file: BinaryIO, name: str) -> tuple[str, Iterator[Page]]:
    """The document's source, and its pages one at a time."""
    events = etree.iterparse(file, ("start", "end"), resolve_entities=False, no_network=True)
    with _parsing(name):
        _, root = next(events)
    if root.tag != "document" or "version" not in root.attrib:
        raise InputError(f"{name}: not a docanalysis result")
    if root.get("version") != VERSION:
        raise InputError(f"{name}: format version {root.get('version')!r} needs a newer docanalysis")

    def pages() -> Iterator[Page]:
        with _parsing(name):
            for event, element in events:
                if event == "end" and element.tag == "page":
                    yield _page(element)
                    element.clear()

    return root.get("source", ""), pages()


@contextmanager
def _parsing(name: str) -> Iterator[None]:
    try:
        yield
    except etree.XMLSyntaxError as error:
        raise InputError(f"{name}: not well-formed XML, or cut short ({error.msg})") from error
    except (KeyError, ValueError, TypeError) as error:
        raise InputError(f"{name}: damaged result: a value is missing or wrong ({error})") from error


def _box(element: Any) -> Box:
    return Box(*map(int, element.attrib["box"].split()))


def _flags(element: Any, names: tuple[str, ...]) -> dict[str, Any]:
    return {name: element.get(name) in ("true", "1") for name in names}


def _font(element: Any) -> Font:
    values = element.attrib
    size = float(values["size"]) if "size" in values else None
    return Font(
        values["face"], values["family"], values["match"], size, int(values["x-height"]), **_flags(element, FONT_FLAGS)
    )


def _page(element: Any) -> Page:
    values = element.attrib
    fonts = {font.attrib["id"]: _font(font) for font in element.iterfind("font")}
    return Page(
        number=int(values["number"]),
        width=int(values["width"]),
        height=int(values["height"]),
        dpi=int(values["dpi"]) if "dpi" in values else None,
        rotation=int(values["rotation"]),
        skew=float(values["skew"]),
        blocks=[_block(block, fonts) for block in element.iterfind("block")],
        warnings=[warning.attrib["message"] for warning in element.iterfind("warning")],
        label=values.get("label"),
        source=values.get("source"),
        error=values.get("error"),
    )


def _block(element: Any, fonts: dict[str, Font]) -> Block:
    lines = [
        Line(_box(line), [_word(word, fonts) for word in line.iterfind("run/word")])
        for line in element.iterfind("line")
    ]
    values, reference = element.attrib, element.find("reference")
    level = int(values["level"]) if "level" in values else None
    block = Block(
        _box(element),
        lines,
        values["role"],
        float(values["p"]),
        level,
        values.get("id"),
        **_flags(element, ("continues",)),
    )
    block.reference = None if reference is None else _reference(reference)
    return block


def _field(values: Any) -> Field:
    words = None
    if "words" in values:
        first, last = map(int, values["words"].split())
        words = first, last
    return Field(values["label"], values["text"], int(values["start"]), int(values["end"]), float(values["p"]), words)


def _reference(element: Any) -> Reference:
    fields = [_field(field.attrib) for field in element.iterfind("field")]
    authors, editors = ([Name(**name.attrib) for name in element.iterfind(tag)] for tag in ("author", "editor"))
    return Reference(element.attrib["text"], fields, element.attrib["type"], authors, editors)


def _reading(element: Any) -> Alternative:
    return Alternative(element.attrib["text"], float(element.attrib["p"]), int(element.get("words", 1)))


def _word(element: Any, fonts: dict[str, Font]) -> Word:
    run = element.getparent().attrib
    word = Word(
        *_reading(element)[:2], _box(element), fonts[run["font"]], float(run["p"]), **_flags(element, WORD_FLAGS)
    )
    word.joined = element.get("joined")
    for child in element:
        values = child.attrib
        if child.tag == "span":
            word.spans.append(
                Span(
                    int(values["start"]),
                    int(values["end"]),
                    fonts[values["font"]],
                    values["position"],
                    values.get("note"),
                )
            )
        elif child.tag == "alternative":
            word.alternatives.append(_reading(child))
        elif child.tag == "candidate":
            word.fonts.append(FontChoice(fonts[values["font"]], float(values["p"])))
        elif child.tag == "glyph":
            word.glyphs.append(
                Glyph(*_reading(child)[:2], _box(child), [_reading(other) for other in child.iterfind("alternative")])
            )
        elif child.tag == "trial":
            numbers = float(values["p"]), float(values["likelihood"])
            word.trials.append(Trial(int(values["round"]), values["face"], *numbers, values["verdict"]))
    return word
