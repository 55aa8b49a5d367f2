"""Micro structure: the fields, names and type of a bibliography's entries."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence

from docanalysis.document import Field, Reference
from docanalysis.references.names import split_names
from docanalysis.references.tagger import convention_of, tag

_SAME_AUTHOR = re.compile(r"(?:\[?\d+[\].]\s*)?(?P<dash>[—–_―-]{2,}|[—―_]|– |(?:Ders|Dies|Idem|Id|Eadem)\b)")
_STAND_IN = "Smith, J"  # the model has seen names where the dash stands
_MEETING = re.compile(
    r"proc(?:eedings|\b)(?! of the (?:nat|royal|ieee\b(?! \w)))(?!\.? (?:nat|r\b|roy))|conf(?:erence|\b)|sympos|"
    r"workshop|congr[eè]s|\bactes\b|\batti\b|meeting",
    re.IGNORECASE,
)
_THESIS = re.compile(r"thesis|dissertation|\bdiss\b|ph\.? ?d\b|thèse|\btes[ei]s?\b", re.IGNORECASE)
_REPORT = re.compile(r"report|\btech\b|working paper|rapport", re.IGNORECASE)


def parse_reference(text: str) -> Reference:
    """Label the fields of one reference. Their offsets refer to `text` in NFC."""
    return parse_list([text])[0]


def parse_list(
    texts: Sequence[str], styles: Sequence[str] | None = None, previous: Reference | None = None
) -> list[Reference]:
    """Parse entries that follow each other, after `previous`.

    `styles` has for each text a letter for each character: r regular, i italic, b bold, c small capitals.
    """
    texts = texts if styles else [unicodedata.normalize("NFC", text) for text in texts]
    styles = styles or [""] * len(texts)
    tagged = [_fields(text, style, {}) for text, style in zip(texts, styles, strict=True)]
    if convention := convention_of(zip(styles, tagged, strict=True)):
        tagged = [_fields(text, style, convention) for text, style in zip(texts, styles, strict=True)]
    references = []
    for text, fields in zip(texts, tagged, strict=True):
        references.append(previous := _reference(text, fields, previous))
    return references


def _fields(text: str, styles: str, convention: dict[str, str]) -> list[Field]:
    if not (same := _SAME_AUTHOR.match(text)):
        return tag(text, styles, convention)
    start, end = same.span("dash")
    shift = end - start - len(_STAND_IN)
    stand_in = (
        text[:start] + _STAND_IN + text[end:],
        styles and styles[:start] + styles[start] * len(_STAND_IN) + styles[end:],
    )
    fields = []
    for field in tag(*stand_in, convention):
        first, last = (at if at <= start else max(at + shift, end) for at in (field.start, field.end))
        fields.append(field._replace(text=text[first:last], start=first, end=last))
    return fields


def _reference(text: str, fields: list[Field], previous: Reference | None) -> Reference:
    if len({field.label for field in fields} - {"citation-number"}) < 2 or max(field.p for field in fields) < 0.6:
        return Reference(text)
    reference = Reference(text, fields)
    for field in fields:
        if field.label in ("author", "editor"):
            names = reference.authors if field.label == "author" else reference.editors
            same = _SAME_AUTHOR.match(field.text)
            if same and previous:
                names += previous.authors or previous.editors
            names += split_names(re.sub(r"^\W*(?:and\b|&)", "", field.text[same.end() :]) if same else field.text)
    reference.type = _item_type(reference)
    return reference


def _item_type(reference: Reference) -> str:
    container, notes = (
        reference.get("container-title"),
        " ".join(field.text for field in reference.fields if field.label == "note"),
    )
    if not container:
        if _THESIS.search(notes) or _REPORT.search(notes):
            return "thesis" if _THESIS.search(notes) else "report"
        return (
            "book"
            if reference.get("publisher") or reference.get("publisher-place")
            else "webpage"
            if reference.get("URL")
            else "document"
        )
    if _MEETING.search(container):
        return "paper-conference"
    booklike = (
        reference.editors
        or reference.get("publisher")
        or (re.search(r"\b[Ii]n:? ", reference.text) and not reference.get("volume"))
    )
    return "chapter" if booklike and not reference.get("issue") else "article-journal"
