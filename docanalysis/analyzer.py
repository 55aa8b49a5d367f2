"""The library's front."""

from __future__ import annotations

import os
from collections.abc import Container, Iterable, Iterator, Sequence
from concurrent.futures import Executor
from pathlib import Path
from typing import Any, Literal

from docanalysis.batch.inputs import PageRanges, expand, page_refs
from docanalysis.batch.schedule import Schedule
from docanalysis.batch.tasks import PageRef, open_file
from docanalysis.cooperation.loop import STRATEGIES, Strategy
from docanalysis.cooperation.memory import Memory
from docanalysis.document import Box, Document, Page
from docanalysis.errors import InputError, UsageError
from docanalysis.fonts.catalogue import Catalogue
from docanalysis.page import LaidOut, Settings, finish_page, lay_out
from docanalysis.scoring import RecentPages, score
from docanalysis.sources import Source, source_name
from docanalysis.structure import with_structure

AHEAD = 64  # pages under way on a caller's executor


class Analyzer:
    """Analyses documents with one set of options. Documents share no state, and threads may share an analyzer."""

    def __init__(
        self,
        fonts: Iterable[str | os.PathLike[str]] = (),
        *,
        strategy: Strategy = "cooperative",
        reader: Literal["network", "tesseract"] = "network",
        lang: str | None = None,
        dpi: float | None = None,
        detail: Literal["words", "glyphs"] = "glyphs",
        explain: bool = False,
    ) -> None:
        for name, value, choices in (
            ("strategy", strategy, STRATEGIES),
            ("reader", reader, ("network", "tesseract")),
            ("detail", detail, ("words", "glyphs")),
        ):
            if value not in choices:
                raise UsageError(f"unknown {name} '{value}': choose from {', '.join(choices)}")
        if dpi is not None and not 20 <= dpi <= 10_000:
            raise UsageError(f"a resolution of {dpi:g} dpi is not between 20 and 10,000")
        user_fonts = None
        if paths := [Path(path) for path in ([fonts] if isinstance(fonts, str | os.PathLike) else fonts)]:
            from docanalysis.fonts.library import open_fonts

            user_fonts = Catalogue.joined([library.catalogue for library in open_fonts(paths)])
        tesseract_lang = (lang or "eng") if reader == "tesseract" else None
        self.settings = Settings(strategy, tesseract_lang, dpi, user_fonts, detail == "glyphs", explain)
        self._recent = RecentPages()
        if tesseract_lang:
            self.settings.reader()  # says now if it is missing

    def pages(
        self, source: Source, pages: str | Container[int] | None = None, executor: Executor | None = None
    ) -> Iterator[Page]:
        """The pages of a file, a folder or an image, as they are finished. `pages` chooses, as in "3-10,15".

        A page that can't be read comes with its `error`; if none can, that error is raised.
        """
        refs = choose_pages(expand(source), PageRanges.parse(pages) if isinstance(pages, str) else pages)
        results = (
            Schedule(self.settings, executor, AHEAD) if executor else Schedule(self.settings, work=self._work)
        ).run([refs])
        return finished(refs, (page for _, page in results))

    def analyze(
        self, source: Source, pages: str | Container[int] | None = None, executor: Executor | None = None
    ) -> Document:
        return Document(source_name(source), list(self.pages(source, pages, executor)))

    def _lay_out(self, ref: PageRef) -> LaidOut:
        laid = lay_out(open_file.read(ref), self.settings)
        self._recent.put(ref.source, ref.index, laid)
        return laid

    def _work(self, ref: PageRef, settings: Settings, memory: Memory) -> tuple[Page, Memory]:
        return finish_page(self._lay_out(ref), ref.number, settings, memory)

    def score(self, image: Source, box: Sequence[int], candidates: Sequence[str], page: int = 1) -> list[float]:
        """For each string, the probability that it is what the pixels in `box` (x, y, width, height) say.

        No word list takes part. The first call reads the page, unless it is among the last two that were analysed.
        """
        laid = self._recent.get(image, page - 1) or self._lay_out(choose_pages([image], [page])[0])
        return score(laid, Box(*box), [candidates] if isinstance(candidates, str) else candidates)


def analyze(source: Source, pages: str | Container[int] | None = None, **options: Any) -> Document:
    """Analyse a path, a file's bytes, a PIL image or an array. The options are those of `Analyzer`."""
    return Analyzer(**options).analyze(source, pages)


def choose_pages(sources: Sequence[Source], chosen: Container[int] | None) -> list[PageRef]:
    refs = page_refs(sources, chosen)
    if not refs:
        raise InputError(
            f"{source_name(sources[0])}: none of the pages asked for is among its {len(page_refs(sources))}"
        )
    return refs


def finished(refs: Sequence[PageRef], pages: Iterable[Page]) -> Iterator[Page]:
    """A document's pages as users get them."""
    return with_structure(_unless_all_failed(refs, pages))


def _unless_all_failed(refs: Sequence[PageRef], pages: Iterable[Page]) -> Iterator[Page]:
    several = refs[0].source is not refs[-1].source
    failed: list[Page] | None = []  # held back until some page has been read
    for ref, page in zip(refs, pages, strict=False):
        page.source = ref.name if several else None
        if failed is not None and page.error:
            failed.append(page)
            continue
        yield from failed or ()
        yield page
        failed = None
    if failed:
        raise InputError(failed[0].error)
