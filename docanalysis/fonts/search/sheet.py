"""A picture of a query above its matches."""

from __future__ import annotations

from collections.abc import Sequence

from PIL import Image, ImageDraw, ImageFont, ImageOps

from docanalysis.fonts.faces import Face
from docanalysis.fonts.search import Match
from docanalysis.fonts.search.query import Query
from docanalysis.sources import Source, read_image

HEIGHT = 64  # pixels of each specimen
MARGIN = 20


def _specimen(match: Match, text: str) -> Image.Image | None:
    faces = [face for face in Face.all_in(match.file) if face.name == match.face] if match.file else []
    if not faces:
        return None
    font = ImageFont.truetype(faces[0].path, 2 * HEIGHT, faces[0].index)
    left, top, right, bottom = map(int, font.getbbox(text))
    image = Image.new("L", (max(right - left, 1), max(bottom - top, 1)), 255)
    ImageDraw.Draw(image).text((-left, -top), text, 0, font)
    return image


def draw_sheet(source: Source, text: str | None, matches: Sequence[Match]) -> Image.Image:
    query = Query(read_image(source).grey, text)
    text = query.text()[:80] or "Hamburgefonstiv"
    asked = Image.fromarray(query.lines[0])
    rows = [("Query", ImageOps.invert(asked.crop(asked.getbbox())))]
    for match in matches:
        specimen = _specimen(match, text)
        rows.append(
            (
                f"{match.p:.0%}  {match.face}  ({match.source}{'' if specimen else ', not on this machine'})",
                specimen or Image.new("L", (1, 1), 255),
            )
        )
    scaled = [ImageOps.contain(image, (2400, HEIGHT), Image.Resampling.LANCZOS) for _, image in rows]
    sheet = Image.new(
        "L", (max(700, *(image.width for image in scaled)) + 2 * MARGIN, len(rows) * (HEIGHT + 50) + MARGIN), 255
    )
    for row, ((label, _), image) in enumerate(zip(rows, scaled, strict=True)):
        ImageDraw.Draw(sheet).text((MARGIN, MARGIN + row * (HEIGHT + 50)), label, 90, ImageFont.load_default(15))
        sheet.paste(image, (MARGIN, MARGIN + row * (HEIGHT + 50) + 24))
    return sheet
