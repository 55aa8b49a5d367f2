"""References as RIS, in UTF-8."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any, BinaryIO

from docanalysis.document import Reference
from docanalysis.formats.csl import items

_TYPES = {
    "article-journal": "JOUR",
    "book": "BOOK",
    "chapter": "CHAP",
    "paper-conference": "CPAPER",
    "thesis": "THES",
    "report": "RPRT",
    "webpage": "ELEC",
}
_TAGS = {
    "id": "ID",
    "title": "TI",
    "container-title": "T2",
    "volume": "VL",
    "issue": "IS",
    "publisher": "PB",
    "publisher-place": "CY",
    "DOI": "DO",
    "URL": "UR",
    "note": "N1",
}


def _name(name: dict[str, str]) -> str:
    family = " ".join(filter(None, (name.get("non-dropping-particle"), name.get("family"))))
    return name.get("literal") or ", ".join(filter(None, (family, name.get("given"), name.get("suffix"))))


def _lines(item: dict[str, Any]) -> Iterator[tuple[str, str]]:
    yield "TY", _TYPES.get(item["type"], "GEN")
    for role, tag in (("author", "AU"), ("editor", "A2")):
        yield from ((tag, _name(name)) for name in item.get(role, ()) if name.get("literal") != "others")
    yield from ((tag, item[label]) for label, tag in _TAGS.items() if label in item)
    if issued := item.get("issued"):
        yield "PY", issued.get("literal") or str(issued["date-parts"][0][0])
    if "page" in item:
        yield from zip(("SP", "EP"), item["page"].split("-", 1), strict=False)
    yield "ER", ""


def write(references: Iterable[Reference], file: BinaryIO) -> None:
    for item in items(references):
        file.write("".join(f"{tag}  - {' '.join(value.split())}\r\n" for tag, value in _lines(item)).encode() + b"\r\n")
