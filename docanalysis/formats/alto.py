"""ALTO 4.4."""

from __future__ import annotations

import shutil
import tempfile
from collections.abc import Iterable
from typing import BinaryIO

from lxml import etree

from docanalysis import __version__
from docanalysis.document import Block, Box, Font, Page, Word
from docanalysis.formats.markup import DECLARATION, child, serialised, turn

NAMESPACE = "http://www.loc.gov/standards/alto/ns-v4#"


def place(box: Box) -> dict[str, object]:
    return dict(zip(("HPOS", "VPOS", "WIDTH", "HEIGHT"), box, strict=True))


def font_style(font: Font) -> list[str]:
    return [name for name, on in (("bold", font.bold), ("italics", font.italic), ("smallcaps", font.smallcaps)) if on]


def word_style(word: Word) -> list[str]:
    marks = {"underline": word.underlined, "strikethrough": word.struck, word.position: word.position != "baseline"}
    return font_style(word.font) + [name for name, on in marks.items() if on]


def text_style(styles: etree._Element, name: str, font: Font) -> etree._Element:
    return child(
        styles, "TextStyle", ID=name, FONTFAMILY=font.family, FONTTYPE="serif" if font.serif else "sans-serif",
        FONTWIDTH="fixed" if font.mono else "proportional", FONTSIZE=font.size,
        FONTSTYLE=" ".join(font_style(font)) or None,
    )  # fmt: skip


class _Writer:
    def __init__(self) -> None:
        self.fonts: dict[Font, str] = {}
        self.roles: set[str] = set()
        self.order: list[str] = []
        self._broken: str | None = None  # the whole word whose second part is still to come

    def page(self, page: Page, name: str) -> etree._Element:
        element = child(
            etree.Element("Layout"),
            "Page",
            ID=name,
            PHYSICAL_IMG_NR=page.number,
            PRINTED_IMG_NR=page.label,
            WIDTH=page.width,
            HEIGHT=page.height,
            QUALITY="Damaged" if page.error else None,
            QUALITY_DETAIL=page.error,
        )
        space = child(element, "PrintSpace", **place(Box(0, 0, page.width, page.height)))
        for number, block in enumerate(page.blocks, 1):
            self.roles.add(block.role)
            self.order.append(block_id := f"{name}_b{number}")
            kind = "TextBlock" if block.lines else "Illustration"
            self._lines(
                child(
                    space,
                    kind,
                    ID=block_id,
                    **place(block.box),
                    ROTATION=turn(page) or None,
                    TAGREFS=f"role_{block.role}",
                ),
                block,
            )
        return element

    def _lines(self, parent: etree._Element, block: Block) -> None:
        broken = self._broken if block.continues else None
        for number, line in enumerate(block.lines, 1):
            element = child(parent, "TextLine", ID=f"{parent.get('ID')}_l{number}", **place(line.box))
            for index, word in enumerate(line.words):
                if index:
                    child(element, "SP")
                whole = word.joined or broken
                string = child(
                    element, "String", ID=f"{element.get('ID')}_w{index + 1}", **place(word.box), CONTENT=word.stem,
                    WC=word.p,
                    STYLEREFS=self.fonts.setdefault(word.font, f"f{len(self.fonts) + 1}"),
                    STYLE=" ".join(word_style(word)) or None,
                    SUBS_TYPE=whole and ("HypPart1" if word.joined else "HypPart2"), SUBS_CONTENT=whole,
                )  # fmt: skip
                for other in word.alternatives:
                    if other.words == 1:
                        child(string, "ALTERNATIVE", other.text)
                for glyph in word.glyphs[: len(word.stem)]:
                    glyph_element = child(string, "Glyph", **place(glyph.box), CONTENT=glyph.text, GC=glyph.p)
                    for other in glyph.alternatives:
                        child(glyph_element, "Variant", CONTENT=other.text, VC=other.p)
                if word.stem != word.text:
                    child(element, "HYP", CONTENT=word.text[-1])
                broken = word.joined
        self._broken = broken or (None if block.continues else self._broken)

    def head(self, source: str) -> etree._Element:
        root = etree.Element("alto")
        description = child(root, "Description")
        child(description, "MeasurementUnit", "pixel")
        child(child(description, "sourceImageInformation"), "fileName", source)
        software = child(child(description, "Processing", ID="ocr"), "processingSoftware")
        child(software, "softwareName", "docanalysis")
        child(software, "softwareVersion", __version__)
        styles, tags = child(root, "Styles"), child(root, "Tags")
        for font, name in self.fonts.items():
            text_style(styles, name, font)
        for role in sorted(self.roles):
            child(tags, "StructureTag", ID=f"role_{role}", LABEL=role)
        if self.order:
            group = child(child(root, "ReadingOrder"), "OrderedGroup", ID="order")
            for name in self.order:
                child(group, "ElementRef", ID=f"order_{name}", REF=name)
        return root


def write(source: str, pages: Iterable[Page], file: BinaryIO) -> None:
    writer = _Writer()
    with tempfile.TemporaryFile() as layout:  # the styles come first, but are known last
        for number, page in enumerate(pages, 1):
            layout.write(serialised(writer.page(page, f"p{number}"), 2))
        file.write(DECLARATION + f'<alto xmlns="{NAMESPACE}" SCHEMAVERSION="4.4">\n'.encode())
        file.write(b"".join(serialised(part, 1) for part in writer.head(source)) + b"  <Layout>\n")
        layout.seek(0)
        shutil.copyfileobj(layout, file)
    file.write(b"  </Layout>\n</alto>\n")
