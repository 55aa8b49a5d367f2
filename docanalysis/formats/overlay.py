"""A page's scan with its words coloured by font."""

from __future__ import annotations

import colorsys
from collections import Counter
from typing import TYPE_CHECKING

from docanalysis.document import Page
from docanalysis.errors import DocanalysisError

if TYPE_CHECKING:
    from PIL.Image import Image


def scan_of(page: Page) -> Image | None:
    """The page's image, if it is still where and what it was."""
    try:
        image = page.scan() if page.scan else None
    except DocanalysisError:
        return None
    return image if image and image.size == (page.width, page.height) else None


def draw(page: Page) -> Image:
    from PIL import Image, ImageChops, ImageDraw, ImageFont

    size = max(page.width, 1), max(page.height, 1)
    scan, tint = scan_of(page), Image.new("RGB", size, "white")
    pen, unit = ImageDraw.Draw(tint), max(max(size) // 900, 1)
    ranks = {font: rank for rank, (font, _) in enumerate(Counter(word.font for word in page.words).most_common())}
    for word in page.words:
        colour = colorsys.hls_to_rgb((0.58 + ranks[word.font] * 0.382) % 1, 0.84, 0.85)
        pen.rectangle(
            (word.box.x, word.box.y, word.box.right, word.box.bottom), tuple(round(255 * value) for value in colour)
        )
        if not scan:
            pen.text(
                (word.box.x, word.box.y + word.box.height / 2),
                word.text,
                "black",
                ImageFont.load_default(max(1.7 * word.font.x_height, 6)),
                "lm",
            )
    for number, block in enumerate(page.blocks, 1):
        box = block.box
        pen.rectangle(
            (box.x - 2 * unit, box.y - 2 * unit, box.right + 2 * unit, box.bottom + 2 * unit), None, "#8a8f98", unit
        )
        pen.text((box.x - 4 * unit, box.y), f"{number} {block.role}", "#b4432b", ImageFont.load_default(9 * unit), "ra")
    return ImageChops.multiply(scan.convert("RGB"), tint) if scan else tint
