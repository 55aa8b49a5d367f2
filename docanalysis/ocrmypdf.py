"""Searchable PDF: ocrmypdf --plugin docanalysis.ocrmypdf scan.pdf searchable.pdf"""

from __future__ import annotations

import math
from pathlib import Path
from typing import Any

import numpy as np
from ocrmypdf import OcrEngine, OrientationConfidence, hookimpl
from ocrmypdf.exceptions import BadArgsError
from ocrmypdf.models.ocr_element import Baseline, BoundingBox, OcrClass, OcrElement

from docanalysis import __version__
from docanalysis.analyzer import analyze
from docanalysis.document import Box, Document, Line, Page
from docanalysis.formats.markup import turn

# Tesseract's codes for the languages that the built-in reader knows. It needs none of them.
LANGUAGES = "cat ces dan deu eng est fin fra hrv hun isl ita lat lav lit nld nor pol por ron slk slv spa swe tur"


def _analysed(image: Path) -> Page:
    return analyze(image, detail="words").pages[0]


def _element(kind: str, box: Box, **values: Any) -> OcrElement:
    return OcrElement(kind, BoundingBox(box.x, box.y, box.right, box.bottom), **values)


def _line(line: Line, page: Page) -> OcrElement:
    words = [_element(OcrClass.WORD, word.box, text=word.text, confidence=word.p) for word in line.words]
    if page.rotation:
        return _element(OcrClass.LINE, line.box, children=words, textangle=turn(page))
    slope = -math.tan(math.radians(page.skew))
    feet = [
        word.box.bottom - line.box.bottom - slope * (word.box.x + word.box.width / 2 - line.box.x)
        for word in line.words
    ]
    return _element(OcrClass.LINE, line.box, children=words, baseline=Baseline(slope, float(np.percentile(feet, 30))))


class Engine(OcrEngine):
    @staticmethod
    def version() -> str:
        return __version__

    @staticmethod
    def creator_tag(options: Any) -> str:
        return f"docanalysis {__version__}"

    def __str__(self) -> str:
        return self.creator_tag(None)

    @staticmethod
    def languages(options: Any) -> set[str]:
        return set(LANGUAGES.split())

    @staticmethod
    def get_orientation(input_file: Path, options: Any) -> OrientationConfidence:
        page = _analysed(input_file)
        # OCRmyPDF turns the page counter-clockwise by the angle, if the confidence is 14 or more.
        return OrientationConfidence(-page.rotation % 360, min(5 * sum(word.p > 0.9 for word in page.words), 100))

    @staticmethod
    def get_deskew(input_file: Path, options: Any) -> float:
        return -_analysed(input_file).skew

    @staticmethod
    def supports_generate_ocr() -> bool:
        return True

    @staticmethod
    def generate_ocr(input_file: Path, options: Any, page_number: int = 0) -> tuple[OcrElement, str]:
        page = _analysed(input_file)
        blocks = [
            _element(OcrClass.PARAGRAPH, block.box, children=[_line(line, page) for line in block.lines])
            for block in page.blocks
            if block.lines
        ]
        return _element(
            OcrClass.PAGE, Box(0, 0, page.width, page.height), children=blocks, dpi=page.dpi, page_number=page_number
        ), page.text

    @staticmethod
    def generate_hocr(input_file: Path, output_hocr: Path, output_text: Path, options: Any) -> None:
        document = Document(str(input_file), [_analysed(input_file)])
        document.save(output_hocr, "hocr")
        document.save(output_text, "txt")

    @staticmethod
    def generate_pdf(input_file: Path, output_pdf: Path, output_text: Path, options: Any) -> None:
        raise BadArgsError("docanalysis does not work with --pdf-renderer sandwich: leave that option out")


@hookimpl
def get_ocr_engine(options: Any) -> OcrEngine:
    return Engine()
