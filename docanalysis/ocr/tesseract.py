"""Tesseract in place of the omni-font reader, for other scripts. It reads the lines that our page analyzer found."""

from __future__ import annotations

import math
from functools import cache

import numpy as np
import pytesseract

from docanalysis.errors import MissingProgramError
from docanalysis.layout.characters import split_characters
from docanalysis.ocr import strip
from docanalysis.ocr.reading import Reading, Token
from docanalysis.ocr.sight import Sight

PITCH = 80  # fine pixels from one line to the next on the sheet that Tesseract gets
LINES_PER_SHEET = 300  # Tesseract takes images below 32,768 pixels a side


class TesseractReader:
    def __init__(self, lang: str) -> None:
        try:
            installed = pytesseract.get_languages()
        except pytesseract.TesseractNotFoundError as error:
            raise MissingProgramError(
                "Tesseract is not installed: run 'apt install tesseract-ocr' or 'brew install tesseract'"
            ) from error
        for code in lang.split("+"):
            if code not in installed:
                package = "tesseract-ocr-" + code.lower().replace("_", "-")
                raise MissingProgramError(
                    f"Tesseract has no language '{code}' (it has {', '.join(installed)}); on Debian it would be "
                    f"in {package}"
                )
        self._lang = lang

    def read(self, sights: list[Sight]) -> list[list[Token]]:
        sheets = (sights[start : start + LINES_PER_SHEET] for start in range(0, len(sights), LINES_PER_SHEET))
        return [tokens for sheet in sheets for tokens in self._read_sheet(sheet)]

    def _read_sheet(self, sights: list[Sight]) -> list[list[Token]]:
        inks = [strip.full_contrast(sight.fine) for sight in sights]
        sheet = np.full((PITCH * len(inks), max(ink.shape[1] for ink in inks)), 255, np.uint8)
        for row, ink in enumerate(inks):
            sheet[row * PITCH + (PITCH - len(ink)) // 2 :][: len(ink), : ink.shape[1]] = np.where(
                ink > 50, 255 - ink, 255
            )
        table = pytesseract.image_to_data(sheet, self._lang, "--psm 6 --dpi 300")
        found: list[list[Token]] = [[] for _ in sights]
        # pytesseract's own parser would turn "007" into 7.
        for *_, x, y, width, height, confidence, text in (row.split("\t") for row in table.splitlines()[1:]):
            line = (int(y) + int(height) // 2) // PITCH
            if not (text := "".join(text.split())) or float(confidence) < 0:
                continue
            right = min(int(x) + int(width) + 1, inks[line].shape[1])
            left = min(max(int(x) - 1, 0), right - 1)
            cuts = split_characters(inks[line], left, right, len(text))
            reading = Reading(text, math.log(max(float(confidence), 1) / 100), (cuts[1:] + cuts[:-1]) / 2, cuts)
            found[line].append(Token(left, right, [reading]))
        return [tokens if _legible(tokens) else [] for tokens in found]


@cache
def tesseract_reader(lang: str) -> TesseractReader:
    return TesseractReader(lang)


def _legible(tokens: list[Token]) -> bool:
    return len(tokens) > 2 or any(token.readings[0].log_p > math.log(0.5) for token in tokens)
