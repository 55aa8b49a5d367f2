"""Where results go."""

from __future__ import annotations

import os
import pickle
import sys
import tempfile
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from docanalysis import formats
from docanalysis.document import Page
from docanalysis.errors import OutputError, UsageError


@dataclass(frozen=True)
class Target:
    path: Path | None  # None for standard output
    format: str

    def write(self, source: str, pages: Iterable[Page]) -> None:
        if self.path:
            formats.save(source, pages, self.path, self.format)
            return
        try:
            formats.writer(self.format)(source, pages, sys.stdout.buffer)
            sys.stdout.buffer.flush()
        except BrokenPipeError:
            raise  # click ends quietly
        except OSError as error:
            raise OutputError(f"standard output cannot be written: {(error.strerror or '').lower()}") from error


def is_folder(output: str) -> bool:
    return output.endswith(("/", os.sep)) or os.path.isdir(output)


def file_targets(outputs: Sequence[str], format: str | None) -> list[Target]:
    """With one output `format` overrules its extension. With several it serves those whose name says nothing."""
    targets = []
    for output in outputs or ["-"]:
        path = None if output == "-" else Path(output)
        named = path and formats.named_format(path)
        chosen = (format or named) if len(outputs) < 2 else (named or format)
        targets.append(Target(path, chosen or (formats.format_of(path) if path else "xml")))
    return targets


def folder_targets(folders: Sequence[str], format: str | None, name: str) -> list[Target]:
    return [
        Target(Path(folder, f"{Path(name).stem}.{formats.extension(format or 'xml')}"), format or "xml")
        for folder in folders
    ]


def refuse_clashes(inputs: Iterable[str], targets: Iterable[tuple[str, Target]]) -> None:
    """Each target comes with the name of what is to be written there."""

    def identity(path: Path) -> object:
        status = path.stat() if path.exists() else None
        # Some file systems tell neither case nor the forms of an accent apart.
        return (
            (status.st_dev, status.st_ino) if status else unicodedata.normalize("NFC", str(path.resolve())).casefold()
        )

    read = {identity(Path(name)) for name in inputs}
    written: dict[object, str] = {}
    for name, target in targets:
        try:
            key = identity(target.path) if target.path else None
        except OSError as error:
            raise OutputError(f"{target.path}: cannot be written: {(error.strerror or '').lower()}") from error
        if key in read:
            raise UsageError(f"{target.path}: this output would overwrite an input")
        if key in written:
            raise UsageError(
                f"{target.path or 'standard output'}: {written[key]} and {name} would both be written there"
            )
        written[key] = name


def write_all(source: str, pages: Iterable[Page], targets: Sequence[Target]) -> None:
    """Write one stream of pages to every target, without holding them in memory."""
    if len(targets) == 1:
        targets[0].write(source, pages)
        return
    with tempfile.TemporaryFile() as spool:

        def recorded() -> Iterator[Page]:
            for page in pages:
                pickle.dump(page, spool)
                yield page
            pickle.dump(None, spool)

        targets[0].write(source, recorded())
        for target in targets[1:]:
            spool.seek(0)
            target.write(source, iter(lambda: pickle.load(spool), None))
