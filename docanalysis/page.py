"""The way of one page, from its pixels and what the document has taught so far to its result."""

from __future__ import annotations

import itertools
from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np

from docanalysis.cooperation.loop import Strategy, recognise
from docanalysis.cooperation.memory import Memory
from docanalysis.cooperation.sheet import Sheet
from docanalysis.cooperation.words import WordMaker
from docanalysis.document import Block, Box, Line, Page, Word
from docanalysis.fonts.catalogue import Catalogue, shipped_catalogue
from docanalysis.layout import Region, Survey, arrange, survey
from docanalysis.layout.binarize import toned_areas
from docanalysis.layout.graphics import with_photographs
from docanalysis.ocr import screening
from docanalysis.ocr.lexicon import Lexicon
from docanalysis.ocr.network import shipped_network
from docanalysis.ocr.omnifont import OmniFontReader
from docanalysis.ocr.reading import Reader
from docanalysis.ocr.retries import look_at_page
from docanalysis.sources import PageImage

FOREIGN_SCRIPT = "the script is not one that the built-in reader knows: use --reader tesseract with --lang"


@dataclass(frozen=True)
class Settings:
    """Everything but the image and the memory that a page's result depends on. It travels to the workers."""

    strategy: Strategy = "cooperative"
    tesseract_lang: str | None = None  # None for the built-in reader
    dpi: float | None = None
    user_fonts: Catalogue | None = None
    detailed: bool = True
    explained: bool = False
    reread: bool = True  # off only to measure what the mono-font reader gains

    @cached_property
    def catalogue(self) -> Catalogue:
        return shipped_catalogue().extended(self.user_fonts) if self.user_fonts else shipped_catalogue()

    def __getstate__(self) -> dict[str, object]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def reader(self) -> Reader:
        if self.tesseract_lang is None:
            return OmniFontReader(shipped_network())
        from docanalysis.ocr.tesseract import tesseract_reader

        return tesseract_reader(self.tesseract_lang)


@dataclass(frozen=True)
class LaidOut:
    """A page that has been read once, and put in order."""

    survey: Survey
    regions: list[Region]
    sheet: Sheet | None  # None without any text
    foreign: bool
    dpi: float | None  # as the file claims


def lay_out(image: PageImage, settings: Settings) -> LaidOut:
    network = shipped_network()
    layout = screening.upright(network, survey(image.grey))
    sights = look_at_page(network, layout)
    read = screening.without_strays(list(zip(sights, settings.reader().read(sights), strict=True)))
    pieces = [screening.trimmed(*pair) for pair in read]
    toned = [layout.frame.to_level(outline) for outline in toned_areas(image.grey)]
    marks = with_photographs(layout.marks, toned, np.reshape([piece.box for piece in pieces], (-1, 4)))
    kept = [not screening.is_grain(*pair, marks.pictures) for pair in read]
    read = list(itertools.compress(read, kept))
    regions = arrange(list(itertools.compress(pieces, kept)), marks)
    foreign = settings.tesseract_lang is None and screening.is_foreign(network, sights)
    if not read:
        return LaidOut(layout, regions, None, foreign, image.dpi)
    lines = [(block, line) for block, region in enumerate(regions) for line in region.lines]
    order, line_of, block_of = np.array(
        [(piece, row, block) for row, (block, line) in enumerate(lines) for piece in line]
    ).T
    sheet = Sheet([read[piece][0] for piece in order], [read[piece][1] for piece in order], line_of, block_of)
    return LaidOut(layout, regions, sheet, foreign, image.dpi)


def analyze_page(image: PageImage, number: int, settings: Settings, memory: Memory) -> tuple[Page, Memory]:
    """The page and what it taught. Nothing else is read or changed."""
    return finish_page(lay_out(image, settings), number, settings, memory)


def finish_page(laid: LaidOut, number: int, settings: Settings, memory: Memory) -> tuple[Page, Memory]:
    frame, sheet, dpi = laid.survey.frame, laid.sheet, settings.dpi or laid.dpi
    lines, learnt = [], Memory()
    if sheet:
        dpi = settings.dpi or believed(dpi, float(np.median(sheet.appearance.em)) / frame.scale, sheet.line_of[-1] + 1)
        outcome = recognise(sheet, settings.catalogue, memory, settings.strategy, settings.reread)
        words = WordMaker(sheet, outcome, settings.catalogue, frame, dpi).words(
            settings.detailed, settings.explained, laid.foreign
        )
        lines, learnt = _lines(sheet, words), outcome.learnt
    page = Page(
        number, frame.width, frame.height, round(dpi) if dpi else None, frame.rotation, round(laid.survey.skew, 2) + 0
    )
    page.warnings = [FOREIGN_SCRIPT] if laid.foreign else []
    remaining = iter(lines)
    for region in laid.regions:
        own = [next(remaining) for _ in region.lines]
        picture = Box.between(*frame.image_boxes(region.box[None])[0].tolist())
        page.blocks.append(Block(Box.around(line.box for line in own), own) if own else Block(picture, [], "figure"))
    return page, learnt


def believed(dpi: float | None, em: float, lines: int) -> float | None:
    """The resolution, unless it would give the page's usual type (`em` pixels) a size that nobody prints.

    Programs write 72 or 96 dpi when they don't know, and some scanners write anything.
    """
    if not dpi:
        return None
    largest = 17 if dpi <= 100 else 30 if lines >= 8 else np.inf
    return dpi if 4 < em * 72 / dpi < largest else None


def _lines(sheet: Sheet, words: list[Word]) -> list[Line]:
    lines = []
    for _, group in itertools.groupby(range(len(words)), sheet.line_of.__getitem__):
        numbers = list(group)
        own = [words[number] for number in numbers]
        if len(own) > 1 and sheet.sights[sheet.sight_of[numbers[0]]].window.piece.initial and _continues(*own[:2]):
            own[:2] = [own[1].after(own[0])]
        lines.append(Line.of(own))
    return lines


def _continues(initial: Word, word: Word) -> bool:
    """Whether a drop capital begins the word beside it, as in T|he, or is a word itself, as in A|man."""
    joined, alone, rest = Lexicon([]).log_priors(
        [(initial.text + word.text).lower(), initial.text.lower(), word.text.lower()]
    )
    return initial.text.isalpha() and (initial.text[-1] not in "AÀEÉÈIOÔUY" or joined > alone + rest)
