"""Remembers what a run has finished, so that the same command can go on after an interruption."""

from __future__ import annotations

import hashlib
import io
import json
import os
import sqlite3
import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from docanalysis import __version__
from docanalysis.batch.schedule import Result
from docanalysis.batch.tasks import PageRef
from docanalysis.cooperation.memory import LearntFont, Memory
from docanalysis.errors import OutputError
from docanalysis.formats import native, native_reader
from docanalysis.page import Settings


def digest(*parts: object) -> str:
    hashed = hashlib.sha256()
    for part in parts:
        hashed.update(part if isinstance(part, bytes) else ascii(part).encode())
    return hashed.hexdigest()[:24]


def _stamp(path: Path) -> tuple[str, int, int]:
    status = path.stat() if path.exists() else None
    return os.path.abspath(path), status.st_size if status else -1, status.st_mtime_ns if status else -1


def document_key(refs: Sequence[PageRef], settings: Settings) -> str:
    """Changes with any input, setting or release that the document's pages depend on."""
    sources = dict.fromkeys(ref.source if isinstance(ref.source, bytes) else Path(ref.name) for ref in refs)
    values = settings.__getstate__() | {
        "user_fonts": settings.user_fonts and digest(settings.user_fonts.entries, settings.user_fonts.models.tobytes())
    }
    stamps = (source if isinstance(source, bytes) else _stamp(source) for source in sources)
    return digest(__version__, values, [(ref.index, ref.number) for ref in refs], *stamps)


def _packed(result: Result) -> tuple[bytes, bytes, bytes]:
    page, memory = result
    xml, arrays = io.BytesIO(), io.BytesIO()
    native.write("", [page], xml)
    fonts = memory.fonts.values()
    np.savez(
        arrays, faces=list(memory.fonts), sums=[font.sums for font in fonts], counts=[font.counts for font in fonts]
    )
    return zlib.compress(xml.getvalue(), 1), zlib.compress(arrays.getvalue(), 1), json.dumps(memory.words).encode()


def _unpacked(xml: bytes, arrays: bytes, words: bytes) -> Result:
    (page,) = native_reader.read(io.BytesIO(zlib.decompress(xml)), "journal").pages
    with np.load(io.BytesIO(zlib.decompress(arrays))) as file:
        fonts = dict(zip(file["faces"].tolist(), map(LearntFont, file["sums"], file["counts"]), strict=True))
    return page, Memory(fonts, Counter(json.loads(words)))


class Journal:
    """A SQLite file with the pages of unfinished documents, and the outputs of finished ones."""

    def __init__(self, path: Path) -> None:
        self.path, self.resumed = path, path.exists()
        self.keys: list[str | None] = []  # of the documents being run; None for those of one page
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            self._database = sqlite3.connect(path, isolation_level=None)
        except (OSError, sqlite3.Error) as error:
            raise OutputError(f"{path.parent}: cannot be written") from error
        self._run("PRAGMA synchronous = NORMAL")
        self._run("PRAGMA journal_mode = TRUNCATE")
        self._run("CREATE TABLE IF NOT EXISTS pages (key, position, xml, arrays, words, PRIMARY KEY (key, position))")
        self._run("CREATE TABLE IF NOT EXISTS finished (key PRIMARY KEY, outputs)")

    def _run(self, statement: str, *values: object) -> sqlite3.Cursor:
        try:
            return self._database.execute(statement, values)
        except sqlite3.Error as error:
            raise OutputError(f"{self.path}: progress cannot be recorded: {error}") from error

    def get(self, document: int, position: int) -> Result | None:
        row = self._run(
            "SELECT xml, arrays, words FROM pages WHERE key = ? AND position = ?", self.keys[document], position
        ).fetchone()
        return _unpacked(*row) if row else None

    def put(self, document: int, position: int, result: Result) -> None:
        if key := self.keys[document]:
            self._run("INSERT OR REPLACE INTO pages VALUES (?, ?, ?, ?, ?)", key, position, *_packed(result))

    def is_finished(self, key: str, outputs: Iterable[Path]) -> bool:
        return bool(
            self._run(
                "SELECT 1 FROM finished WHERE key = ? AND outputs = ?", key, digest(*map(_stamp, outputs))
            ).fetchone()
        )

    def finish(self, key: str, outputs: Iterable[Path]) -> None:
        self._run("INSERT OR REPLACE INTO finished VALUES (?, ?)", key, digest(*map(_stamp, outputs)))
        self._run("DELETE FROM pages WHERE key = ?", key)

    def remove(self) -> None:
        self._database.close()
        for path in (self.path, self.path.with_name(self.path.name + "-journal")):
            path.unlink(missing_ok=True)
