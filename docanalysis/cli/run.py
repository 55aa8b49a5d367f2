"""Carries out the main job: plans the documents, runs their pages, writes them and reports."""

from __future__ import annotations

import itertools
import os
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from pathlib import Path

import click

from docanalysis.analyzer import choose_pages, finished
from docanalysis.batch.inputs import PageRanges, expand
from docanalysis.batch.journal import Journal, digest, document_key
from docanalysis.batch.pools import own_process, usable_cores, work_in_own_process, workers
from docanalysis.batch.schedule import Schedule
from docanalysis.batch.tasks import PageRef
from docanalysis.cli import say
from docanalysis.cli.targets import Target, is_folder, refuse_clashes, targets_for, write_all
from docanalysis.document import Page
from docanalysis.errors import InputError, UsageError
from docanalysis.files import remove_partials
from docanalysis.page import Settings
from docanalysis.sources import source_name

PARTIAL_FAILURE = 5
STDIN = "stdin"


@dataclass(frozen=True)
class Job:
    name: str
    refs: list[PageRef]
    targets: list[Target]

    @property
    def outputs(self) -> list[Path | None]:
        return [path for target in self.targets for path in target.paths([ref.number for ref in self.refs])]

    @property
    def paths(self) -> list[Path]:
        return list(filter(None, self.outputs))


class Run:
    def __init__(self, inputs: Sequence[str], outputs: Sequence[str], format: str | None, pages: str | None) -> None:
        own_process()
        self._stack = ExitStack()
        self._failures: set[str] = set()
        self._written, self._explain = 0, False
        self._aliases: dict[str, str] = {}
        self._chosen = PageRanges.parse(pages) if pages is not None else None
        folders = [output for output in outputs if is_folder(output)]
        if folders and len(folders) < len(outputs):
            raise UsageError("outputs are either all files or all folders")
        files = [file for name in inputs for file in self._files(name)]
        whole = self._named(files[0]) if inputs == ("-",) else ", ".join(inputs)
        plans = [(self._named(file), [file]) for file in files] if folders else [(whole, files)] * bool(files)
        self._jobs = [job for name, own in plans for job in self._job(name, own, targets_for(outputs, format, name))]
        refuse_clashes(files, ((job.name, path) for job in self._jobs for path in job.outputs))
        self._signature = digest(sorted(map(os.path.abspath, outputs)), inputs if folders else None)

    def _files(self, name: str) -> list[str]:
        if name == "-" or (os.path.exists(name) and not os.path.isfile(name) and not os.path.isdir(name)):
            # Decoders seek, and workers open a page's file for themselves.
            copy = Path(self._stack.enter_context(tempfile.TemporaryDirectory()), STDIN)
            copy.write_bytes(sys.stdin.buffer.read() if name == "-" else Path(name).read_bytes())
            self._aliases[str(copy)] = STDIN if name == "-" else name
            return [str(copy)]
        try:
            return [source_name(file) for file in expand(name)]
        except InputError as error:
            self._fail(str(error))
            return []

    def _named(self, text: str) -> str:
        for copy, name in self._aliases.items():
            text = text.replace(copy, name)
        return text

    def _job(self, name: str, files: list[str], targets: list[Target]) -> Iterator[Job]:
        try:
            refs = choose_pages(files, self._chosen)
        except InputError as error:
            self._fail(str(error))
            return
        yield Job(name, refs, targets)

    def _fail(self, message: str) -> None:
        if message not in self._failures:
            self._failures.add(message)
            say(self._named(message))

    def execute(self, settings: Settings, jobs: int | None, scheduler: str | None) -> int:
        self._explain = settings.explained
        settings = self._for_report(settings)
        with self._stack:
            journal, keys, todo = self._resume(settings)
            if scheduler:  # its workers have working folders of their own
                runs = [[replace(ref, source=os.path.abspath(ref.name)) for ref in job.refs] for job in todo]
            else:
                runs = [job.refs for job in todo]
            total = sum(map(len, runs))
            executor, ahead = self._stack.enter_context(workers(min(jobs or usable_cores(), total), scheduler))
            results = self._stack.enter_context(
                closing(Schedule(settings, executor, ahead, journal, work_in_own_process).run(runs))
            )
            hidden = total < 2 or self._explain or not sys.stderr.isatty()
            bar = self._stack.enter_context(
                click.progressbar(length=total, label="pages", show_pos=True, file=sys.stderr, hidden=hidden)
            )
            for index, group in itertools.groupby(results, lambda result: result[0]):
                job, failures = todo[index], len(self._failures)
                pages = self._reported(job, (page for _, page in group), bar.update)
                try:
                    write_all(job.name, finished(job.refs, pages), job.targets)
                except InputError as error:
                    self._fail(str(error))
                    continue
                self._written += 1
                if journal and len(self._failures) == failures:
                    journal.finish(keys[index], job.paths)
        if journal:
            journal.remove()
        return 0 if not self._failures else PARTIAL_FAILURE if self._written else InputError.exit_status

    def _for_report(self, settings: Settings) -> Settings:
        """The HTML report shows alternatives and rounds; the other outputs get them only if they were asked for."""
        if not any(target.format == "html" for job in self._jobs[:1] for target in job.targets):
            return settings
        dropped = ("alternatives", "fonts", "glyphs") * (not settings.detailed) + ("trials",) * (not settings.explained)
        for job in self._jobs:
            job.targets[:] = [
                target if target.format == "html" else replace(target, dropped=dropped) for target in job.targets
            ]
        return replace(settings, detailed=True, explained=True)

    def _resume(self, settings: Settings) -> tuple[Journal | None, list[str], list[Job]]:
        """The run's journal if it needs one, and the jobs that an earlier run did not finish, with their keys."""
        paths = [path for job in self._jobs[:1] for path in job.paths if path.is_file() or not path.exists()]
        if not paths or sum(len(job.refs) for job in self._jobs) < 2:
            return None, [], self._jobs
        journal = Journal(paths[0].with_name(f".docanalyze-{self._signature[:10]}.resume"))
        if journal.resumed:
            remove_partials(path for job in self._jobs for path in job.paths)
        keyed = [(digest(document_key(job.refs, settings), job.targets), job) for job in self._jobs]
        keyed = [(key, job) for key, job in keyed if not journal.is_finished(key, job.paths)]
        self._written += len(self._jobs) - len(keyed)
        journal.keys = [key if len(job.refs) > 1 else None for key, job in keyed]
        return journal, [key for key, _ in keyed], [job for _, job in keyed]

    def _reported(self, job: Job, pages: Iterable[Page], advance: Callable[[int], None]) -> Iterator[Page]:
        for page in pages:
            advance(1)
            where = f"{job.name}: page {page.number}"
            if page.error:
                self._fail(page.error)
            for warning in page.warnings:
                say(f"{where}: {warning}")
            for line in _explanation(page) if self._explain else ():
                click.echo(f"{where}, {line}", err=True)
            yield page


def _explanation(page: Page) -> Iterator[str]:
    trials = sorted(((trial, word) for word in page.words for trial in word.trials), key=lambda pair: pair[0].round)
    for trial, word in trials:
        yield (
            f"round {trial.round}: '{word.text}' proposed {trial.face} (p {trial.p:.2f}), {trial.verdict} "
            f"(likelihood {trial.likelihood:.2f})"
        )
