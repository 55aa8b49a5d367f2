"""Adds styles to ALTO, PAGE and hOCR that another engine made, and keeps all else."""

from __future__ import annotations

import io
import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher

import numpy as np
from lxml import etree

from docanalysis.analyzer import Analyzer
from docanalysis.annotation.alto import Alto
from docanalysis.annotation.dialect import Dialect, GivenLine, GivenPage, GivenWord
from docanalysis.annotation.hocr import Hocr
from docanalysis.annotation.pagexml import PageXml
from docanalysis.document import Box, Page, Word
from docanalysis.errors import InputError
from docanalysis.files import open_input
from docanalysis.sources import PageImage, Source, open_pages, source_name


def _parse(data: bytes, name: str) -> tuple[Dialect, bool]:
    """The file, and whether it is HTML rather than XML."""
    try:
        tree, is_html = (
            etree.parse(io.BytesIO(data), etree.XMLParser(resolve_entities=False, no_network=True, strip_cdata=False)),
            False,
        )
    except etree.XMLSyntaxError as error:
        if b"ocr_page" not in data or b"</html>" not in data.lower():
            raise InputError(
                f"{name}: not well-formed XML, or cut short ({error.msg})" if data else f"{name}: the file is empty"
            ) from error
        encoding = None if b"charset" in data[:2000].lower() else "utf-8"
        tree, is_html = (
            etree.parse(io.BytesIO(data), etree.HTMLParser(encoding=encoding, no_network=True, default_doctype=False)),
            True,
        )
    dialects: dict[str, type[Alto | PageXml | Hocr]] = {"alto": Alto, "PcGts": PageXml, "html": Hocr}
    if (kind := str(tree.getroot().tag).rpartition("}")[2]) not in dialects:
        raise InputError(f"{name}: neither ALTO, PAGE nor hOCR")
    return dialects[kind](tree), is_html


def _scale(given: GivenPage, image: PageImage, dpi: float | None) -> float:
    """Image pixels for each of the file's units."""
    height, width = image.grey.shape
    if not given.size or not min(given.size):
        if given.units_per_inch and not dpi:
            raise InputError("its unit is not pixels, it has no page size, and the image has no resolution: give --dpi")
        return dpi / given.units_per_inch if dpi and given.units_per_inch else 1
    scale = width / given.size[0] if given.units_per_inch else 1
    if max(abs(given.size[0] * scale - width), abs(given.size[1] * scale - height)) > (
        0.015 * height if given.units_per_inch else 2
    ):
        raise InputError(
            f"it describes a page of {given.size[0]:g} × {given.size[1]:g}, but the image has {width} × {height} pixels"
        )
    return scale


def _overlaps(boxes: Sequence[Box], others: Sequence[Box]) -> np.ndarray:
    """Boxes x others: the shared area as a share of both together."""
    a, b = (np.array(side, float).reshape(-1, 4) for side in (boxes, others))
    shared = (
        (np.minimum(a[:, None, :2] + a[:, None, 2:], b[:, :2] + b[:, 2:]) - np.maximum(a[:, None, :2], b[:, :2]))
        .clip(0)
        .prod(2)
    )
    return shared / (a[:, 2:].prod(1)[:, None] + b[:, 2:].prod(1) - shared + 1e-9)


def _scaled(box: Box, scale: float) -> Box:
    return Box(*(round(value * scale) for value in box))


def _aligned(line: GivenLine, box: Box, page: Page) -> Iterator[tuple[str, Box]]:
    """A place for each word of a line that has none, from the glyphs that we read there. In image pixels."""
    texts = line.text.split()
    inside = [
        [
            word
            for word in own.words
            if box.x <= word.box.x + word.box.width / 2 <= box.right
            and box.y <= word.box.y + word.box.height / 2 <= box.bottom
        ]
        for own in page.lines
    ]
    matchers = [
        (SequenceMatcher(None, "".join(texts), "".join(word.text for word in words), False), words)
        for words in inside
        if words
    ]
    matcher, words = max(matchers, key=lambda pair: pair[0].ratio(), default=(None, []))
    glyphs = [glyph.box for word in words for glyph in word.glyphs]
    if not matcher or not glyphs:
        return
    pairs = [(a + step, b + step) for a, b, size in matcher.get_matching_blocks() for step in range(size)]
    ours, theirs = [-1, *(b for _, b in pairs), len(glyphs)], [-1, *(a for a, _ in pairs), sum(map(len, texts))]
    start = 0
    for text in texts:
        first, last = (
            np.interp([start, start + len(text) - 1], theirs, ours).round().clip(0, len(glyphs) - 1).astype(int)
        )
        found = Box.around(glyphs[first : last + 1])
        left, top = max(found.x, box.x), max(found.y, box.y)
        yield (
            text,
            Box.between(left, top, max(min(found.right, box.right), left), max(min(found.bottom, box.bottom), top)),
        )
        start += len(text)


def _check_fit(given: GivenPage, page: Page, scale: float) -> None:
    placed = [_scaled(word.box, scale) for line in given.lines for word in line.words if word.box]
    texts = [
        text
        for line in given.lines
        for text in (line.text or " ".join(word.text for word in line.words)).split()
        if len(text) > 3
    ]
    found = {word.text for word in page.words}
    by_text = sum(text in found for text in texts) / max(len(texts), 1)
    by_place = np.mean(_overlaps(placed, [word.box for word in page.words]).max(1, initial=0) > 0.5) if placed else 0
    if len(texts) >= 5 and by_place < 0.4 and (by_text < 0.4 or (len(placed) > len(texts) and by_place < 0.15)):
        raise InputError("its words are not where the image has them: is it the right page?")


def _best_match(word: GivenWord, box: Box, words: list[Word], overlaps: np.ndarray) -> Word | None:
    """Of the words that share the box, one with the same text, or else the one that shares most."""
    near = np.flatnonzero(overlaps > 0.02)
    return words[max(near, key=lambda index: overlaps[index] + (words[index].text == word.text))] if len(near) else None


def _annotate_page(dialect: Dialect, given: GivenPage, image: PageImage, analyzer: Analyzer) -> None:
    scale = _scale(given, image, analyzer.settings.dpi or image.dpi)
    page = analyzer.analyze(
        replace(image, dpi=scale * given.units_per_inch if given.units_per_inch else image.dpi)
    ).pages[0]
    _check_fit(given, page, scale)
    for line in given.lines:
        if line.box and line.text.strip() and (places := list(_aligned(line, _scaled(line.box, scale), page))):
            line.words = dialect.split(line, [(text, _scaled(box, 1 / scale)) for text, box in places])
        placed = [(word, _scaled(word.box, scale)) for word in line.words if word.box]
        words = page.words
        for (word, box), overlaps in zip(
            placed, _overlaps([box for _, box in placed], [own.box for own in words]), strict=True
        ):
            if found := _best_match(word, box, words, overlaps):
                dialect.style(word, found)


def annotate(path: str | os.PathLike[str], image: Source, analyzer: Analyzer | None = None) -> bytes:
    """The OCR file with the styles of `image` added. A file of several pages needs an image with as many."""
    name, analyzer = os.fspath(path), analyzer or Analyzer()
    with open_input(path) as file:
        dialect, is_html = _parse(file.read(), name)
    try:
        given = dialect.pages()
    except (ValueError, KeyError, OverflowError) as error:
        raise InputError(f"{name}: a position, size or unit is missing or wrong ({error})") from error
    if not given:
        raise InputError(f"{name}: it has no page")
    with open_pages(image) as images:
        if len(images) != len(given):
            raise InputError(f"{name}: it has {len(given)} page(s), but {source_name(image)} has {len(images)}")
        for index, page in enumerate(given):
            picture = images[index]
            try:
                _annotate_page(dialect, page, picture, analyzer)
            except InputError as error:
                raise InputError(f"{name} does not fit {source_name(image)}: {error}") from error
    info = dialect.tree.docinfo
    if is_html:
        return etree.tostring(dialect.tree, method="html", encoding=info.encoding or "utf-8")
    written = etree.tostring(
        dialect.tree,
        encoding=info.encoding or "utf-8",
        xml_declaration=info.standalone is not None,
        standalone=info.standalone or None,
    )
    return written if "16" in (info.encoding or "") else written + b"\n"
