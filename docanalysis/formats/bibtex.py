"""References as BibTeX, in UTF-8."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any, BinaryIO
from urllib.parse import quote

from docanalysis.document import Reference
from docanalysis.formats.csl import items

# CSL's type: the entry's type, and the fields for its container and publisher.
_TYPES = {
    "article-journal": ("article", "journal", "publisher"),
    "book": ("book", "booktitle", "publisher"),
    "chapter": ("incollection", "booktitle", "publisher"),
    "paper-conference": ("inproceedings", "booktitle", "publisher"),
    "thesis": ("phdthesis", "booktitle", "school"),
    "report": ("techreport", "booktitle", "institution"),
}
# BibTeX counts braces even behind a backslash, so they become commands.
_ESCAPES = str.maketrans(
    {sign: "\\" + sign for sign in "&%$#_"}
    | {
        sign: f"\\text{name}{{}}"
        for sign, name in zip(
            "\\{}~^<>",
            ("backslash", "braceleft", "braceright", "asciitilde", "asciicircum", "less", "greater"),
            strict=True,
        )
    }
)


def _escaped(text: str) -> str:
    return " ".join(text.split()).translate(_ESCAPES)


def _protected(title: str) -> str:
    """With braces around words whose capitals a style must not lower."""
    words = []
    for index, word in enumerate(title.split()):
        capitals = any(map(str.isupper, word[0 if index else 1 :]))
        words.append(
            ("{{%s}}" if _escaped(word)[0] == "\\" else "{%s}") % _escaped(word) if capitals else _escaped(word)
        )
    return " ".join(words)


def _name(name: dict[str, str]) -> str:
    if "literal" in name:
        return "others" if name["literal"] == "others" else "{" + _escaped(name["literal"]) + "}"
    family = " ".join(filter(None, (name.get("non-dropping-particle"), name.get("family"))))
    parts = [_escaped(part) for part in (family, name.get("suffix"), name.get("given")) if part]
    return ", ".join("{" + part + "}" if re.search(r",|\band\b", part, re.IGNORECASE) else part for part in parts)


def _entry(item: dict[str, Any]) -> str:
    kind, container, publisher = _TYPES.get(item["type"], ("misc", "howpublished", "publisher"))
    if kind == "phdthesis" and re.search(r"master|\bm\.? ?(?:sc?|a)\b", item.get("note", ""), re.IGNORECASE):
        kind = "mastersthesis"
    issued = item.get("issued", {})
    plain = {
        "container-title": container,
        "volume": "volume",
        "issue": "number",
        "publisher": publisher,
        "publisher-place": "address",
        "note": "note",
    }
    fields = {role: " and ".join(map(_name, item.get(role, ()))) for role in ("author", "editor")}
    fields["title"] = _protected(item.get("title", ""))
    fields |= {name: _escaped(item.get(label, "")) for label, name in plain.items()}
    fields["pages"] = _escaped(item.get("page", "")).replace("-", "--")
    fields["year"] = _escaped(issued.get("literal") or str(issued.get("date-parts", [[""]])[0][0]))
    # These two are read verbatim, so what would end the field is percent-encoded.
    fields |= {
        label.lower(): re.sub(r"[{}\\]", lambda sign: quote(sign[0]), item.get(label, "")) for label in ("DOI", "URL")
    }
    return (
        f"@{kind}{{{item['id']},\n"
        + "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
        + "}\n"
    )


def write(references: Iterable[Reference], file: BinaryIO) -> None:
    file.write("\n".join(map(_entry, items(references))).encode())
