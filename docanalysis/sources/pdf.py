"""PDF pages, through PDFium."""

from __future__ import annotations

import math
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

import numpy as np
import pypdfium2 as pdfium

from docanalysis.errors import InputError
from docanalysis.sources.raster import PageImage, check_size

DRAWN_DPI = 300  # for pages that are not one scan
_PDFIUM = threading.RLock()  # the library allows one call at a time in a process


class PdfPages:
    def __init__(self, file: BinaryIO, name: str) -> None:
        self._name = name
        with self._calling():
            self._document = pdfium.PdfDocument(file)

    @contextmanager
    def _calling(self) -> Iterator[None]:
        try:
            with _PDFIUM:
                yield
        except pdfium.PdfiumError as error:
            locked = "password" in str(error).lower()
            cause = "is protected by a password" if locked else "is damaged or cut short"
            raise InputError(f"{self._name}: the PDF {cause}") from error

    def __enter__(self) -> PdfPages:
        return self

    def __exit__(self, *_: object) -> None:
        with self._calling():
            self._document.close()

    def __len__(self) -> int:
        with self._calling():
            return len(self._document)

    def __getitem__(self, index: int) -> PageImage:
        with self._calling():
            page = self._document[index]
            try:
                dpi = _scan_resolution(page) or DRAWN_DPI
                check_size(math.prod(page.get_size()) * (dpi / 72) ** 2, self._name)
                # PDFium rounds the size up, and one pixel too many would resample the whole scan.
                bitmap = page.render(scale=dpi / 72 * (1 - 1e-5), grayscale=True)
                grey = np.array(bitmap.to_numpy()).reshape(bitmap.height, bitmap.width)
                bitmap.close()
            finally:
                page.close()
        return PageImage(grey, dpi)


def _scan_resolution(page: pdfium.PdfPage) -> float | None:
    """The finest resolution among images that cover most of the page, unless visible text is drawn over them."""
    found: list[tuple[float, bool]] = []
    for item in page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE, pdfium.raw.FPDF_PAGEOBJ_TEXT]):
        if item.type == pdfium.raw.FPDF_PAGEOBJ_TEXT:
            if pdfium.raw.FPDFTextObj_GetTextRenderMode(item.raw) != pdfium.raw.FPDF_TEXTRENDERMODE_INVISIBLE:
                found.append((DRAWN_DPI, False))
            continue
        left, bottom, right, top = item.get_bounds()
        area = (right - left) * (top - bottom)
        if area > 0.5 * math.prod(page.get_size()):
            found.append((72 * math.sqrt(math.prod(item.get_px_size()) / area), True))
    return max(found)[0] if any(is_scan for _, is_scan in found) else None
