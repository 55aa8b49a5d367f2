"""Files, bytes and arrays as grey page images with a resolution. Pages are decoded one at a time."""

from __future__ import annotations

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TypeAlias

import numpy as np
from PIL import Image

from docanalysis.errors import InputError, UnknownFormatError
from docanalysis.files import open_input
from docanalysis.sources.raster import PageImage, PageSource, RasterPages

Source: TypeAlias = str | os.PathLike[str] | bytes | Image.Image | np.ndarray | PageImage

__all__ = ["PageImage", "Scan", "Source", "is_page_file", "open_pages", "read_image", "source_name"]


def source_name(source: Source) -> str:
    return os.fspath(source) if isinstance(source, str | os.PathLike) else "image"


@contextmanager
def open_pages(source: Source) -> Iterator[PageSource]:
    """The pages of a path, a file's bytes, a PIL image or an array (grey, RGB or RGBA). Content decides the format."""
    name = source_name(source)
    if isinstance(source, PageImage):
        yield [source]
        return
    if isinstance(source, np.ndarray):
        source = _from_array(source)
    if isinstance(source, Image.Image):
        yield RasterPages(source, name)
        return
    with io.BytesIO(source) if isinstance(source, bytes) else open_input(source) as file:
        head = file.read(1024)
        file.seek(0)
        if not head:
            raise UnknownFormatError(f"{name}: the file is empty")
        if head.lstrip().startswith(b"%PDF-"):
            from docanalysis.sources.pdf import PdfPages

            with PdfPages(file, name) as pages:
                yield pages
        else:
            yield RasterPages.open(file, name)


def read_image(source: Source) -> PageImage:
    """The first page of a source."""
    with open_pages(source) as pages:
        return pages[0]


@dataclass(frozen=True)
class Scan:
    """Loads a page's image when it is wanted for display."""

    source: Source = field(repr=False)
    index: int

    def __call__(self) -> Image.Image:
        with open_pages(self.source) as pages:
            if not 0 <= self.index < len(pages):
                raise InputError(f"{source_name(self.source)}: it has no page {self.index + 1}")
            return Image.fromarray(pages[self.index].grey)


def is_page_file(source: str | os.PathLike[str] | bytes) -> bool:
    """Content decides. A file named like an image counts even so, in order that its damage is reported."""
    try:
        with open_pages(source):
            return True
    except InputError as error:
        if not isinstance(error, UnknownFormatError):
            return True
    return os.path.splitext(source_name(source))[1].lower() in {*Image.registered_extensions(), ".pdf", ".heic"}


def _from_array(array: np.ndarray) -> Image.Image:
    if not array.size or array.ndim not in (2, 3):
        raise InputError(f"image: an array of shape {array.shape} is no image")
    if array.dtype not in (np.uint8, np.bool_):
        array = (array.clip(0) * (255 / (array.max() or 1))).round().astype(np.uint8)
    try:
        return Image.fromarray(array[..., 0] if array.shape[2:] == (1,) else array)
    except TypeError as error:
        raise InputError(f"image: an array of shape {array.shape} is no image") from error
