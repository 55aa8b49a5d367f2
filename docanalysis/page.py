"""The way of one page, from its pixels and what the document has taught so far to its result."""

from __future__ import annotations

import itertools
from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np

from docanalysis.arrays import Indices
from docanalysis.cooperation.loop import Strategy, recognise
from docanalysis.cooperation.memory import Memory
from docanalysis.cooperation.sheet import Sheet
from docanalysis.cooperation.words import WordMaker
from docanalysis.document import Block, Box, Line, Page, Word
from docanalysis.fonts.catalogue import Catalogue, shipped_catalogue
from docanalysis.layout import Region, Survey, arrange, find_pieces, survey
from docanalysis.layout.lines import Piece
from docanalysis.ocr.network import shipped_network
from docanalysis.ocr.omnifont import OmniFontReader
from docanalysis.ocr.reading import Reader, Token
from docanalysis.ocr.sight import Sight, look, look_closely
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


def analyze_page(image: PageImage, number: int, settings: Settings, memory: Memory) -> tuple[Page, Memory]:
    """The page and what it taught. Nothing else is read or changed."""
    layout = _upright(survey(image.grey))
    sights = look_closely(shipped_network(), layout.ink, layout.frame, layout.pieces)
    read = [(sight, tokens) for sight, tokens in zip(sights, settings.reader().read(sights), strict=True) if tokens]
    read = _without_strays(read)
    height, width = image.grey.shape
    dpi = settings.dpi or image.dpi
    page = Page(number, width, height, dpi and round(dpi), layout.frame.rotation, round(layout.skew, 2) + 0)  # type: ignore[arg-type]
    if settings.tesseract_lang is None and _is_foreign(sights):
        page.warnings.append(FOREIGN_SCRIPT)
    regions = arrange([_trimmed(*pair) for pair in read], layout.marks)
    if not read:
        page.blocks = _blocks(regions, layout, [], [])
        return page, Memory()
    lines = [(block, line) for block, region in enumerate(regions) for line in region.lines]
    order, line_of, block_of = np.array(
        [(piece, row, block) for row, (block, line) in enumerate(lines) for piece in line]
    ).T
    sheet = Sheet([read[piece][0] for piece in order], [read[piece][1] for piece in order], line_of, block_of)
    outcome = recognise(sheet, settings.catalogue, memory, settings.strategy, settings.reread)

    def points_per_pixel(em: float) -> float | None:
        if dpi and not settings.dpi and not _believable(dpi, em, len(lines)):
            page.dpi = None
        return 72 / dpi if dpi and page.dpi else None

    words = WordMaker(sheet, outcome, settings.catalogue, layout.frame, points_per_pixel).words(
        settings.detailed, settings.explained
    )
    page.blocks = _blocks(regions, layout, words, sheet.line_of.tolist())
    return page, outcome.learnt


def _believable(dpi: float, em: float, lines: int) -> bool:
    """Programs write 72 or 96 dpi when they don't know, and some scanners write anything."""
    points = em * 72 / dpi
    return lines < 8 and dpi > 100 or 4.5 < points < (17 if dpi <= 100 else 30)


def _upright(layout: Survey) -> Survey:
    """Turn the page over if its longest lines are upside down."""
    longest = sorted(layout.pieces, key=lambda piece: (piece.x[0] - piece.x[-1]) / piece.ascender)[:9:2]
    starts = [piece.between(piece.x[0], min(piece.x[-1], piece.x[0] + 16 * piece.ascender)) for piece in longest]
    shares = [sight.share("upside_down") for sight in look(shipped_network(), layout.ink, layout.frame, starts)]
    lengths = [piece.x[-1] - piece.x[0] for piece in starts]
    return (
        find_pieces(layout.ink, layout.frame.turned(180))
        if shares and np.average(shares, weights=lengths) > 0.5
        else layout
    )


def _is_foreign(sights: list[Sight]) -> bool:
    widths = [len(sight.best) for sight in sights]
    return sum(widths) > 30 and bool(np.average([sight.share("foreign") for sight in sights], weights=widths) > 0.4)


def _without_strays(read: list[tuple[Sight, list[Token]]]) -> list[tuple[Sight, list[Token]]]:
    """Drop the one or two characters that a page's edge or a speck in its margin looks like. Numbers are kept."""
    texts = ["".join(token.text for token in tokens) for _, tokens in read]
    boxes = np.array([sight.window.piece.box for sight, _ in read])
    body = boxes[[len(text) > 5 for text in texts]]
    if len(body) < 4:
        return read
    outside = (boxes[:, 2] < body[:, 0].min()) | (boxes[:, 0] > body[:, 2].max())
    beyond = (boxes[:, 3] < body[:, 1].min()) | (boxes[:, 1] > body[:, 3].max())
    return [
        pair
        for pair, text, aside, apart in zip(read, texts, outside, beyond, strict=True)
        if len(text) > 2
        or not (aside or apart)
        or (any(map(str.isalnum, text)) and pair[0].doubt < (0.03 if aside and not text.isdigit() else 0.2))
    ]


def _trimmed(sight: Sight, tokens: list[Token]) -> Piece:
    """The piece without the specks at its ends."""
    piece = sight.window.piece
    left, right = sight.window.level_x(np.array([tokens[0].readings[0].centres[0], tokens[-1].readings[0].centres[-1]]))
    left = piece.x[0] if left - piece.x[0] < piece.ascender else left - piece.ascender / 3
    right = piece.x[-1] if piece.x[-1] - right < piece.ascender else right + piece.ascender / 3
    return piece.between(left, max(right, left + 1))


def _blocks(regions: list[Region], layout: Survey, words: list[Word], line_of: list[int] | Indices) -> list[Block]:
    grouped = itertools.groupby(zip(line_of, words, strict=True), lambda pair: pair[0])
    lines = (_line([word for _, word in pairs]) for _, pairs in grouped)
    blocks = []
    for region in regions:
        if own := [next(lines) for _ in region.lines]:
            blocks.append(Block(Box.around(line.box for line in own), own))
        else:
            blocks.append(Block(Box.between(*layout.frame.image_boxes(region.box[None])[0].tolist()), [], "figure"))
    return blocks


def _line(words: list[Word]) -> Line:
    for _, group in itertools.groupby(words, lambda word: word.font):
        run = list(group)
        p = round(sum(word.font_p for word in run) / len(run), 4)
        for word in run:
            word.font_p = p
    return Line(Box.around(word.box for word in words), words)
