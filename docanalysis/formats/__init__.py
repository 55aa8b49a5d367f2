"""Result files. A writer takes the source's name and its pages, and writes each page as it arrives."""

from __future__ import annotations

import importlib
import itertools
import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import BinaryIO, TypeAlias

from docanalysis.document import Page
from docanalysis.errors import UsageError
from docanalysis.files import replacing

Writer: TypeAlias = Callable[[str, Iterable[Page], BinaryIO], None]

MODULES = {
    "xml": "native", "txt": "text", "json": "jsonfile", "hocr": "hocr", "alto": "alto", "page": "pagexml",
    "md": "markdown", "docx": "docx", "html": "report",
}  # fmt: skip


def writer(format: str) -> Writer:
    if format not in MODULES:
        raise UsageError(f"unknown format '{format}': choose from {', '.join(MODULES)}")
    return importlib.import_module(f"{__name__}.{MODULES[format]}").write


def extension(format: str) -> str:
    return f"{format}.xml" if format in ("alto", "page") else format


def named_format(path: Path) -> str | None:
    """The format that a file's name stands for, as out.txt, out.alto and out.alto.xml do."""
    *_, before, last = ["", "", *(suffix[1:] for suffix in map(str.lower, path.suffixes))]
    return before if last == "xml" and before in ("alto", "page") else last if last in MODULES else None


def format_of(path: Path) -> str:
    if not (format := named_format(path)):
        raise UsageError(
            f"{path}: the extension is none of {', '.join(MODULES)}: give the format, or end a folder's name with /"
        )
    return format


def numbered(path: Path, number: int) -> Path:
    """The file for one page of several: book-0007.page.xml for book.page.xml."""
    suffix = "".join(path.suffixes[-2:]) if path.name.lower().endswith(".page.xml") else path.suffix
    return path.with_name(f"{path.name.removesuffix(suffix)}-{number:04}{suffix}")


def save(source: str, pages: Iterable[Page], path: str | os.PathLike[str], format: str | None = None) -> None:
    path = Path(path)
    write = writer(format := format or format_of(path))
    parts: Iterable[tuple[Path, Iterable[Page]]] = [(path, pages)]
    if format == "page":
        first = list(itertools.islice(pages := iter(pages), 2))
        parts = (
            ((numbered(path, page.number), [page]) for page in itertools.chain(first, pages))
            if len(first) > 1
            else [(path, first)]
        )
    for name, own in parts:
        with replacing(name) as file:
            write(source, own, file)
