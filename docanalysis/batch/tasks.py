"""The unit of work: one page of a source."""

from __future__ import annotations

import os
import threading
from contextlib import ExitStack
from dataclasses import dataclass, field

from docanalysis.cooperation.memory import Memory
from docanalysis.document import Page
from docanalysis.page import Settings, analyze_page
from docanalysis.sources import PageImage, Source, open_pages, source_name
from docanalysis.sources.raster import PageSource

PAGES_PER_OPENING = 50  # a PDF reader keeps all that it has parsed until it is closed


@dataclass(frozen=True)
class PageRef:
    source: Source = field(repr=False)
    index: int  # in the source, from 0
    number: int  # in the document, from 1

    @property
    def name(self) -> str:
        return source_name(self.source)


class _OpenFile(threading.local):
    """Keeps a file open from one page to the next, since finding a TIFF's page takes reading all before it."""

    def __init__(self) -> None:
        self._stack = ExitStack()
        self._open: tuple[object, PageSource] | None = None
        self._uses = 0

    def read(self, ref: PageRef) -> PageImage:
        if not ref.index or not isinstance(ref.source, str | os.PathLike) or not os.path.isfile(ref.source):
            with open_pages(ref.source) as pages:
                return pages[ref.index]
        status = os.stat(ref.source)
        identity = ref.name, status.st_ino, status.st_mtime_ns, status.st_size
        if self._open is None or self._open[0] != identity or self._uses >= PAGES_PER_OPENING:
            self.close()
            self._open = identity, self._stack.enter_context(open_pages(ref.source))
        self._uses += 1
        return self._open[1][ref.index]

    def close(self) -> None:
        self._open, self._uses = None, 0
        self._stack.close()


open_file = _OpenFile()


def work(ref: PageRef, settings: Settings, memory: Memory) -> tuple[Page, Memory]:
    return analyze_page(open_file.read(ref), ref.number, settings, memory)
