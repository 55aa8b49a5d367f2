"""Plain text in UTF-8: lines as printed, a blank line between blocks, a form feed between pages."""

from __future__ import annotations

from collections.abc import Iterable
from typing import BinaryIO

from docanalysis.document import Page


def write(source: str, pages: Iterable[Page], file: BinaryIO) -> None:
    for index, page in enumerate(pages):
        file.write(("\f" * bool(index) + page.text + "\n").encode())
        file.flush()
