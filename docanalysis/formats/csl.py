"""References as CSL-JSON. The other bibliography formats are written from its items."""

from __future__ import annotations

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, BinaryIO

from docanalysis.document import Name, Reference

_COPIED = ("title", "container-title", "volume", "issue", "publisher", "publisher-place", "citation-number")
_NAME_PARTS = ("family", "given", "non-dropping-particle", "suffix", "literal")
_DOI = re.compile(r"10\.\d{4,9}/\S+")


def _name(name: Name) -> dict[str, str]:
    return {part: value for part, value in zip(_NAME_PARTS, name, strict=True) if value}


def _restored(reference: Reference, label: str) -> str | None:
    """A field's text, with the last full stop given back to an abbreviated title such as J. Chem. Phys."""
    field = next((field for field in reference.fields if field.label == label), None)
    cut = (
        field and label == "container-title" and "." in field.text and reference.text[field.end : field.end + 1] == "."
    )
    return field and field.text + "." * bool(cut)


def item(reference: Reference, key: str) -> dict[str, Any]:
    values: dict[str, Any] = {"id": key, "type": reference.type}
    values |= {"author": list(map(_name, reference.authors)), "editor": list(map(_name, reference.editors))}
    values |= {label: _restored(reference, label) for label in _COPIED}
    if issued := reference.get("issued"):
        year = re.search(r"\d{4}", issued)
        values["issued"] = {"date-parts": [[int(year[0])]]} if year else {"literal": issued}
    values["page"] = re.sub(r"\s*[-–—]+\s*", "-", reference.get("page") or "")
    values["URL"], doi = (re.sub(r"\s", "", reference.get(label) or "") for label in ("URL", "DOI"))
    found = _DOI.search(doi or (values["URL"] if "doi.org/" in values["URL"] else ""))
    values["DOI"] = found[0] if found else doi
    notes = [field.text for field in reference.fields if field.label == "note"]
    values["note"] = "; ".join(notes) if reference.fields else reference.text
    return {name: value for name, value in values.items() if value}


def _key(reference: Reference) -> str:
    """Author, year and first long word of the title, so that a key doesn't change when other entries do."""
    names = reference.authors or reference.editors
    year = re.search(r"\d{4}", reference.get("issued") or "")
    words = re.findall(r"[^\W\d_]{4,}", reference.get("title") or ("" if reference.fields else reference.text))
    parts = names[0].family or names[0].literal if names else "", year[0] if year else "", words[0] if words else ""
    return re.sub(r"[^a-z0-9]", "", unicodedata.normalize("NFKD", "".join(parts).casefold()))[:48] or "ref"


def items(references: Iterable[Reference]) -> Iterator[dict[str, Any]]:
    used: Counter[str] = Counter()
    for reference in references:
        used[key := _key(reference)] += 1
        yield item(reference, key if used[key] == 1 else f"{key}-{used[key]}")


def write(references: Iterable[Reference], file: BinaryIO) -> None:
    file.write(json.dumps(list(items(references)), ensure_ascii=False, indent=2).encode() + b"\n")
