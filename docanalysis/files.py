"""Opening inputs, and writing files so that a reader sees the old one or the whole new one."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from docanalysis.errors import InputError, OutputError


def open_input(path: str | os.PathLike[str]) -> BinaryIO:
    try:
        return Path(path).open("rb")
    except OSError as error:
        raise InputError(f"{os.fspath(path)}: {(error.strerror or 'cannot be read').lower()}") from error


def remove_partials(paths: Iterable[Path]) -> None:
    """Remove what a killed process had begun to write in place of these files."""
    begun = {(target.parent, f".{target.name[:50]}") for target in map(Path.resolve, paths)}
    for folder in {folder for folder, _ in begun}:
        for partial in folder.glob(".*.part"):
            if (folder, partial.name.rsplit(".", 2)[0]) in begun:
                partial.unlink(missing_ok=True)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` if the block ends well. Missing folders are made."""
    try:
        if path.exists() and not path.is_file():  # a device or a pipe can't be replaced
            with path.open("wb") as file:
                yield file
            return
        target = path.resolve()  # a link stays a link
        target.parent.mkdir(parents=True, exist_ok=True)
        partial = target.with_name(f".{target.name[:50]}.{os.urandom(4).hex()}.part")
        try:
            with partial.open("xb") as file:
                if target.exists():
                    shutil.copymode(target, partial)
                yield file
                file.flush()
                os.fsync(file.fileno())
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise OutputError(f"{path}: cannot be written: {(error.strerror or str(error)).lower()}") from error
