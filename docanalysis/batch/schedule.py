"""Runs pages on an executor and hands them back in order.

Each page knows what a fixed number of its document's first pages taught, whichever worker finishes first.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future
from dataclasses import dataclass, field
from typing import Protocol, TypeAlias

from docanalysis.batch import tasks
from docanalysis.batch.tasks import PageRef
from docanalysis.cooperation.memory import Memory
from docanalysis.document import Page
from docanalysis.errors import DocanalysisError
from docanalysis.page import Settings
from docanalysis.sources import Scan

Result: TypeAlias = tuple[Page, Memory]
Work: TypeAlias = Callable[[PageRef, Settings, Memory], Result]
BATCH = 64  # pages between snapshots of a long document


def pages_known(position: int) -> int:
    """How many pages the page at `position` (from 0) has learnt from: enough behind it to keep workers busy."""
    if position >= 4 * BATCH:
        return (position // BATCH - 1) * BATCH
    return 0 if position < 2 else 1 << (position.bit_length() - 2)


class Store(Protocol):
    """Pages that an earlier run finished."""

    def get(self, document: int, position: int) -> Result | None: ...

    def put(self, document: int, position: int, result: Result) -> None: ...


@dataclass
class _Learning:
    """One document's memory, and the snapshots of it that pages still to come will need."""

    merged: Memory = field(default_factory=Memory)
    snapshots: dict[int, Memory] = field(default_factory=lambda: {0: Memory()})

    def add(self, position: int, learnt: Memory) -> None:
        self.merged += learnt
        count = position + 1
        if count % BATCH == 0 or count.bit_count() == 1:
            self.snapshots = {known: memory for known, memory in self.snapshots.items() if known >= pages_known(count)}
            self.snapshots[count] = self.merged


@dataclass
class _Task:
    document: int
    position: int
    ref: PageRef
    learning: _Learning
    stored: Result | None = None
    future: Future[Result] | None = None

    @property
    def memory(self) -> Memory | None:
        return self.learning.snapshots.get(pages_known(self.position))


@dataclass
class Schedule:
    settings: Settings
    executor: Executor | None = None  # None works in this thread
    ahead: int = 1  # pages under way at once
    store: Store | None = None
    work: Work = tasks.work

    def run(self, documents: Iterable[Sequence[PageRef]]) -> Generator[tuple[int, Page], None, None]:
        """(number of the document, page) in order. A page that fails is handed back with its `error`."""
        pending: deque[_Task] = deque()
        try:
            for document, refs in enumerate(documents):
                learning = _Learning()
                for position, ref in enumerate(refs):
                    task = _Task(document, position, ref, learning)
                    while len(pending) >= self.ahead or task.memory is None:
                        yield self._finish(pending)
                    self._start(task)
                    pending.append(task)
            while pending:
                yield self._finish(pending)
        finally:
            for task in pending:
                if task.future:
                    task.future.cancel()
            tasks.open_file.close()

    def _start(self, task: _Task) -> None:
        task.stored = self.store and self.store.get(task.document, task.position)  # type: ignore[assignment]
        if self.executor and not task.stored:
            task.future = self.executor.submit(self.work, task.ref, self.settings, task.memory or Memory())

    def _result(self, task: _Task, others: Iterable[_Task]) -> Result:
        if task.future is None:
            return self.work(task.ref, self.settings, task.memory or Memory())
        try:
            return task.future.result()
        except BrokenExecutor:
            # A dying worker takes all pages under way with it. Trying each alone finds the one to blame.
            for other in others:
                if other.future:
                    other.future.exception()
            self._start(task)
            return task.future.result()

    def _finish(self, pending: deque[_Task]) -> tuple[int, Page]:
        task = pending.popleft()
        try:
            page, learnt = task.stored or self._result(task, pending)
        except Exception as error:
            page, learnt = Page(task.ref.number, 0, 0, error=_describe(error, task.ref)), Memory()
        if not page.error:
            if self.store and not task.stored:
                self.store.put(task.document, task.position, (page, learnt))
            page.scan = Scan(task.ref.source, task.ref.index)
        task.learning.add(task.position, learnt)
        return task.document, page


def _describe(error: Exception, ref: PageRef) -> str:
    if isinstance(error, DocanalysisError):
        return str(error)
    cause = (
        "its worker died" if isinstance(error, BrokenExecutor) else " ".join(f"{type(error).__name__}: {error}".split())
    )
    return f"{ref.name}: page {ref.index + 1} could not be analysed: {cause}"
