"""Where results go."""

from __future__ import annotations

import os
import pickle
import sys
import tempfile
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from docanalysis import formats
from docanalysis.document import Page
from docanalysis.errors import OutputError, UsageError
from docanalysis.files import replacing


@contextmanager
def writing(path: Path | None) -> Iterator[BinaryIO]:
    """A file that is replaced when done, or standard output for None."""
    if path:
        with replacing(path) as file:
            yield file
        return
    try:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        raise  # click ends quietly
    except OSError as error:
        raise OutputError(f"standard output cannot be written: {(error.strerror or '').lower()}") from error


@dataclass(frozen=True)
class Target:
    path: Path | None  # None for standard output
    format: str
    dropped: tuple[str, ...] = ()  # lists of each word that were made only for another target

    def paths(self, numbers: Sequence[int]) -> list[Path | None]:
        """The files that pages with these numbers are written to."""
        numbered = self.path and self.format == "page" and len(numbers) > 1
        return [formats.numbered(self.path, number) for number in numbers] if self.path and numbered else [self.path]

    def write(self, source: str, pages: Iterable[Page]) -> None:
        pages = map(self._trimmed, pages) if self.dropped else pages
        if self.path:
            formats.save(source, pages, self.path, self.format)
            return
        with writing(None) as file:
            formats.writer(self.format)(source, pages, file)

    def _trimmed(self, page: Page) -> Page:
        for word in page.words:
            for name in self.dropped:
                setattr(word, name, [])
        return page


def is_folder(output: str) -> bool:
    return output.endswith(("/", os.sep)) or os.path.isdir(output)


def targets_for(outputs: Sequence[str], format: str | None, name: str) -> list[Target]:
    """Where the input `name` goes. With one output `format` overrules its extension; with several it fills in."""
    targets = []
    for output in outputs or ["-"]:
        path = None if output == "-" else Path(output)
        if path and is_folder(output):
            targets.append(Target(path / f"{Path(name).stem}.{formats.extension(format or 'xml')}", format or "xml"))
            continue
        named = formats.named_format(path) if path else None
        chosen = (format or named) if len(outputs) < 2 else (named or format)
        targets.append(Target(path, chosen or (formats.format_of(path) if path else "xml")))
    return targets


def refuse_clashes(inputs: Iterable[str], outputs: Iterable[tuple[str, Path | None]]) -> None:
    """Each output comes with the name of what is to be written there."""

    def identity(path: Path) -> object:
        status = path.stat() if os.path.exists(path) else None
        # Some file systems tell neither case nor the forms of an accent apart.
        return (
            (status.st_dev, status.st_ino)
            if status
            else unicodedata.normalize("NFC", os.path.realpath(path)).casefold()
        )

    read = {identity(Path(name)) for name in inputs}
    written: dict[object, str] = {}
    for name, path in outputs:
        key = path and identity(path)
        if key in read:
            raise UsageError(f"{path}: this output would overwrite an input")
        if key in written:
            raise UsageError(f"{path or 'standard output'}: {written[key]} and {name} would both be written there")
        written[key] = name


def write_all(source: str, pages: Iterable[Page], targets: Sequence[Target]) -> None:
    """Write one stream of pages to every target, without holding them in memory."""
    if len(targets) == 1:
        targets[0].write(source, pages)
        return
    with tempfile.TemporaryFile() as spool:

        def recorded() -> Iterator[Page]:
            for page in pages:
                spool.write(copy := pickle.dumps(page))
                yield pickle.loads(copy) if targets[0].dropped else page
            pickle.dump(None, spool)

        targets[0].write(source, recorded())
        for target in targets[1:]:
            spool.seek(0)
            target.write(source, iter(lambda: pickle.load(spool), None))
