"""Result files. A writer takes the source's name and its pages, and writes each page as it arrives."""

from __future__ import annotations

import importlib
import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import BinaryIO, TypeAlias

from docanalysis.document import Page
from docanalysis.errors import UsageError
from docanalysis.files import replacing

Writer: TypeAlias = Callable[[str, Iterable[Page], BinaryIO], None]

MODULES = {"xml": "native", "txt": "text"}  # by format name, which is also the extension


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


def check_page_count(format: str, pages: int) -> None:
    if format == "page" and pages > 1:
        raise UsageError("a PAGE file holds one page: choose one, or write to a folder/")


def save(source: str, pages: Iterable[Page], path: str | os.PathLike[str], format: str | None = None) -> None:
    write = writer(format or format_of(Path(path)))
    with replacing(Path(path)) as file:
        write(source, pages, file)
