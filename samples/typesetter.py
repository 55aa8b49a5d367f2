"""A small typesetter that knows the truth of what it sets. It makes the sample pages and the tests' pages.

Text may hold the tags b, i, sc (small capitals), tt, sup, sub, u, s (struck) and sp (letter-spaced).
Lengths are in points from the top left corner.
"""

import re
from dataclasses import dataclass, field
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

FONTS = Path(distribution("matplotlib").locate_file("matplotlib/mpl-data/fonts/ttf"))


def family(*files):
    """Regular, bold, italic and bold italic."""
    return tuple(FONTS / f"{name}.ttf" for name in files)


TIMES = family("STIXGeneral", "STIXGeneralBol", "STIXGeneralItalic", "STIXGeneralBolIta")
SERIF = family("DejaVuSerif", "DejaVuSerif-Bold", "DejaVuSerif-Italic", "DejaVuSerif-BoldItalic")
SANS = family("DejaVuSans", "DejaVuSans-Bold", "DejaVuSans-Oblique", "DejaVuSans-BoldOblique")
MONO = family("DejaVuSansMono", "DejaVuSansMono-Bold", "DejaVuSansMono-Oblique", "DejaVuSansMono-BoldOblique")


@cache
def _font(path, pixels):
    return ImageFont.truetype(path, pixels)


def _words(text):
    """Each word as a list of (text, tags)."""
    words, tags = [[]], set()
    for part in re.split(r"(</?(?:b|i|sc|tt|sup|sub|u|s|sp)>|[ \n]+)", text.strip()):
        if re.fullmatch(r"</?(?:b|i|sc|tt|sup|sub|u|s|sp)>", part):
            tags = tags ^ {part.strip("</>")}
        elif part.isspace():
            words.append([])
        elif part:
            words[-1].append((part, tags))
    return [word for word in words if word]


@dataclass
class Sheet:
    width: float = 595
    height: float = 842
    dpi: int = 300
    faces: tuple = TIMES
    words: list = field(default_factory=list)  # in the corpus format, with boxes before any scanning
    lines: list = field(default_factory=list)
    blocks: list = field(default_factory=list)

    def __post_init__(self):
        self.scale = self.dpi / 72
        self.image = Image.new("L", (round(self.width * self.scale), round(self.height * self.scale)), 255)
        self.draw = ImageDraw.Draw(self.image)

    @property
    def text(self):
        return "\n".join(self.lines)

    def _pieces(self, word, size, faces):
        """(text, font, rise, advance, tags) in pixels."""
        em = size * self.scale
        for text, tags in word:
            path = (MONO if "tt" in tags else faces)[("b" in tags) + 2 * ("i" in tags)]
            rise = 0.35 * em if "sup" in tags else -0.17 * em if "sub" in tags else 0
            for piece in text if tags & {"sc", "sp"} else [text]:
                small = "sc" in tags and piece.islower()
                font = _font(path, em * (0.66 if rise else 0.76 if small else 0.88 if "tt" in tags else 1))
                shown = piece.upper() if small else piece
                yield shown, font, rise, font.getlength(shown) + em * (0.24 * ("sp" in tags) + 0.02 * small), tags

    def _width(self, word, size, faces):
        return sum(piece[3] for piece in self._pieces(word, size, faces)) / self.scale

    def _set(self, word, x, y, size, faces, ink):
        x, y, em, boxes = x * self.scale, y * self.scale, size * self.scale, []
        for text, font, rise, advance, tags in self._pieces(word, size, faces):
            self.draw.text((x, y - rise), text, ink, font, "ls")
            boxes.append(self.draw.textbbox((x, y - rise), text, font, "ls"))
            for tag, level in (("u", y + 0.13 * em), ("s", y - 0.27 * em)):
                if tag in tags:
                    self.draw.line((x, level, x + advance, level), ink, max(round(em / 22), 1))
            x += advance
        (left, top), (right, bottom) = np.min(boxes, 0)[:2], np.max(boxes, 0)[2:]
        tags = max(word, key=lambda part: sum(map(str.isalnum, part[0])))[1]
        styles = {
            "bold": "b" in tags,
            "italic": "i" in tags,
            "smallcaps": "sc" in tags,
            "mono": "tt" in tags or faces == MONO,
        }
        box = [round(value) for value in (left, top, right - left, bottom - top)]
        self.words.append({"text": "".join(text for text, _ in word), "box": box, "size": size, **styles})

    def paragraph(
        self,
        text,
        x,
        y,
        width,
        size=10,
        *,
        align="justify",
        indent=0,
        hang=0,
        leading=1.22,
        faces=None,
        ink=0,
        role="paragraph",
    ):
        """Set a paragraph whose top is at y, and return the y below it. "|" as a word breaks the line."""
        faces, first, words = faces or self.faces, len(self.words), _words(text)
        space = _font(faces[0], 100).getlength(" ") / 100 * size
        while words:
            inset = indent if len(self.words) == first else hang
            line, used = [], -space
            while words and words[0][0][0] != "|":
                length = self._width(words[0], size, faces)
                if line and used + space + length > width - inset:
                    break
                line.append((words.pop(0), length))
                used += space + length
            broken = bool(words) and words[0][0][0] == "|" and bool(words.pop(0))
            slack = width - inset - used
            pen = x + inset + slack * {"centre": 0.5, "right": 1}.get(align, 0)
            stretch = slack / (len(line) - 1) if align == "justify" and words and not broken and len(line) > 1 else 0
            for word, length in line:
                self._set(word, pen, y + size, size, faces, ink)
                pen += length + space + stretch
            self.lines.append(" ".join(word["text"] for word in self.words[-len(line) :]))
            y += size * leading
        self.blocks.append({"role": role, "words": [first, len(self.words) - 1]})
        return y

    def rectangle(self, left, top, right, bottom, ink=0):
        self.draw.rectangle([value * self.scale for value in (left, top, right, bottom)], ink)

    def photograph(self, left, top, right, bottom, seed=0):
        size = round((right - left) * self.scale), round((bottom - top) * self.scale)
        generator = np.random.default_rng(seed)
        layers = [
            cv2.resize(generator.normal(size=(n, n)), size, interpolation=cv2.INTER_CUBIC) / n**0.6
            for n in (4, 12, 40, 120)
        ]
        pixels = np.clip(85 + 110 * sum(layers), 0, 235).astype(np.uint8)
        self.image.paste(Image.fromarray(pixels), (round(left * self.scale), round(top * self.scale)))

    def scanned(self, skew=0.0, blur=0.8, noise=6.0, level=None, seed=0):
        """As a scanner sees it: grey, or bilevel if a `level` from 0 to 255 is given."""
        pixels = np.asarray(self.image.rotate(skew, Image.Resampling.BICUBIC, fillcolor=255), np.float32)
        pixels = cv2.GaussianBlur(pixels, (0, 0), blur)
        pixels += np.random.default_rng(seed).standard_normal(pixels.shape, np.float32) * noise
        image = Image.fromarray(pixels > level if level else np.clip(pixels * 0.8 + 25, 0, 255).astype(np.uint8))
        image.info["dpi"] = (self.dpi, self.dpi)
        return image
