"""Which pages the inputs hold."""

from __future__ import annotations

import os
import re
from collections.abc import Container, Iterable
from dataclasses import dataclass
from pathlib import Path

from docanalysis.batch.tasks import PageRef
from docanalysis.errors import InputError, UsageError
from docanalysis.sources import Source, is_page_file, open_pages

MAX_PAGES = 100_000  # in one document


@dataclass(frozen=True)
class PageRanges:
    """Page numbers from 1, as in "3-10,15,20-"."""

    ranges: tuple[range, ...]

    @classmethod
    def parse(cls, text: str) -> PageRanges:
        ranges = []
        for part in text.strip(" ,").split(","):
            match = re.fullmatch(r"\s*(\d{1,9})\s*(?:([-–])\s*(\d{0,9})\s*)?", part)
            if not match or not 0 < int(match[1]) <= int(match[3] or MAX_PAGES):
                raise UsageError(f"'{text}' is no choice of pages: write it like 3-10,15")
            ranges.append(range(int(match[1]), int(match[3] or (MAX_PAGES if match[2] else match[1])) + 1))
        return cls(tuple(ranges))

    def __contains__(self, number: object) -> bool:
        return any(number in pages for pages in self.ranges)


def natural_key(path: Path) -> list[tuple[int, str]]:
    """Sorts page2 before page10."""
    parts = re.split(r"(\d+)", path.stem.casefold())
    return [(int(part), "") if index % 2 else (-1, part) for index, part in enumerate(parts)] + [(-2, path.name)]


def expand(source: Source) -> list[Source]:
    """A folder's images and PDFs in natural order; anything else as it is."""
    if not isinstance(source, str | os.PathLike) or not os.path.isdir(source):
        return [source]
    try:
        files = [path for path in Path(source).iterdir() if path.is_file() and not path.name.startswith(".")]
    except OSError as error:
        raise InputError(f"{os.fspath(source)}: the folder cannot be read") from error
    if not (found := [path for path in sorted(files, key=natural_key) if is_page_file(path)]):
        raise InputError(f"{os.fspath(source)}: no images or PDFs in this folder")
    return list(found)


def _count(source: Source) -> int:
    try:
        with open_pages(source) as pages:
            return len(pages)
    except InputError:
        return 1  # it fails again in its turn, and is reported there


def page_refs(sources: Iterable[Source], chosen: Container[int] | None = None) -> list[PageRef]:
    """The sources' pages as those of one document."""
    refs: list[PageRef] = []
    for source in sources:
        count = _count(source)
        if len(refs) + count > MAX_PAGES:
            raise InputError(f"{PageRef(source, 0, 0).name}: a document is limited to {MAX_PAGES:,} pages")
        refs += [PageRef(source, index, len(refs) + index + 1) for index in range(count)]
    return refs if chosen is None else [ref for ref in refs if ref.number in chosen]
