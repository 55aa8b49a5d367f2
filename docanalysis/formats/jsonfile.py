"""JSON with the names of the library's classes. Fonts are listed for each page and referred to by id."""

from __future__ import annotations

import dataclasses
import json
from collections.abc import Iterable
from typing import Any, BinaryIO

from docanalysis.document import Box, Font, Page
from docanalysis.formats.markup import xml_safe

VERSION = 1


def _plain(value: Any, ids: dict[Font, str]) -> Any:
    if isinstance(value, str | int | float | Box):
        return value
    if isinstance(value, Font):
        return ids[value]
    if dataclasses.is_dataclass(value):
        names: Iterable[str] = (field.name for field in dataclasses.fields(value) if field.compare)
    elif not (names := getattr(value, "_fields", ())):
        return [_plain(item, ids) for item in value]
    return {
        name: _plain(item, ids)
        for name in names
        if (item := getattr(value, name)) is not None
        and item is not False
        and (item != [] or name in ("blocks", "lines"))
    }


def page_object(page: Page, ids: dict[Font, str]) -> dict[str, Any]:
    """`ids` grows with the page's new fonts."""
    fonts = [{"id": ids.setdefault(font, f"f{len(ids) + 1}"), **dataclasses.asdict(font)} for font in page.fonts]
    return {"fonts": fonts, **_plain(page, ids)}


def dumps(value: object) -> str:
    return xml_safe(json.dumps(value, ensure_ascii=False, separators=(",", ":")))


def write(source: str, pages: Iterable[Page], file: BinaryIO) -> None:
    ids: dict[Font, str] = {}
    opening = f'{{"version":{VERSION},"source":{dumps(source)},"pages":['
    for page in pages:
        file.write(f"{opening or ','}\n{dumps(page_object(page, ids))}".encode())
        opening = ""
    file.write(f"{opening}\n]}}\n".encode())
