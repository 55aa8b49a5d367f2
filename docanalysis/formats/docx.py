"""Word documents. They are put together here because python-docx can't write footnotes."""

from __future__ import annotations

import shutil
import tempfile
import zipfile
from collections.abc import Iterable
from typing import BinaryIO
from xml.sax.saxutils import escape, quoteattr

from docanalysis.document import Page, Styled
from docanalysis.formats.flow import Paragraph, paragraphs
from docanalysis.formats.markup import DECLARATION, level_text, xml_safe

_SCHEMAS = "http://schemas.openxmlformats.org"
_NAMESPACE = f'xmlns:w="{_SCHEMAS}/wordprocessingml/2006/main"'
_PARTS = ("styles", "numbering", "footnotes")
_SPACED = '<w:spacing w:before="240" w:after="120"/>'
# Word's name for a style, and its paragraph properties.
_STYLES = {
    "paragraph": ("Normal", '<w:spacing w:after="120"/>'),
    "title": ("Title", f'{_SPACED}<w:jc w:val="center"/>'),
    "author": ("Author", '<w:jc w:val="center"/>'),
    "abstract": ("Abstract", '<w:ind w:left="567" w:right="567"/>'),
    "caption": ("caption", ""),
    "footnote": ("footnote text", ""),
    "code": ("Source Code", ""),
    "list-item": ("List Paragraph", '<w:ind w:left="567" w:hanging="283"/>'),
    "reference": ("Bibliography", '<w:ind w:left="425" w:hanging="425"/>'),
} | {f"heading{n}": (f"heading {n}", f'<w:keepNext/>{_SPACED}<w:outlineLvl w:val="{n - 1}"/>') for n in range(1, 7)}
_INSTALLED_NAMES = {
    "Times": "Times New Roman",
    "Courier": "Courier New",
    "Palatino": "Palatino Linotype",
    "Computer Modern Typewriter": "Courier New",
    "Typewriter": "Courier New",
}


def _style_id(role: str) -> str:
    return _STYLES.get(role, _STYLES["paragraph"])[0].title().replace(" ", "")


def _fixed_parts() -> dict[str, str]:
    kinds, relation = (
        "application/vnd.openxmlformats-officedocument.wordprocessingml",
        f"{_SCHEMAS}/officeDocument/2006/relationships",
    )
    relations = f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{{}}</Relationships>'
    styles = (
        f'<w:style w:type="paragraph" w:styleId="{_style_id(role)}"'
        + (
            f' w:default="1"><w:name w:val="{name}"/>'
            if role == "paragraph"
            else f'><w:name w:val="{name}"/><w:basedOn w:val="Normal"/>'
        )
        + f"<w:qFormat/><w:pPr>{properties}</w:pPr></w:style>"
        for role, (name, properties) in _STYLES.items()
    )
    return {
        "[Content_Types].xml": f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
        '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        f'<Override PartName="/word/document.xml" ContentType="{kinds}.document.main+xml"/>'
        + "".join(f'<Override PartName="/word/{part}.xml" ContentType="{kinds}.{part}+xml"/>' for part in _PARTS)
        + "</Types>",
        "_rels/.rels": relations.format(
            f'<Relationship Id="main" Type="{relation}/officeDocument" Target="word/document.xml"/>'
        ),
        "word/_rels/document.xml.rels": relations.format(
            "".join(f'<Relationship Id="{part}" Type="{relation}/{part}" Target="{part}.xml"/>' for part in _PARTS)
        ),
        "word/styles.xml": f"<w:styles {_NAMESPACE}>{''.join(styles)}</w:styles>",
        "word/numbering.xml": f'<w:numbering {_NAMESPACE}><w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0">'
        '<w:numFmt w:val="bullet"/><w:lvlText w:val="•"/></w:lvl></w:abstractNum>'
        '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num></w:numbering>',
    }


class _Body:
    def __init__(self) -> None:
        self.numbers: dict[str, int] = {}  # of the footnotes
        self._marks: dict[str, str] = {}  # as printed, which Word would otherwise count for itself

    def _run(self, run: Styled) -> str:
        font, text = run.font, f'<w:t xml:space="preserve">{escape(xml_safe(level_text(run)))}</w:t>'
        name = quoteattr(xml_safe(_INSTALLED_NAMES.get(font.family, font.family)))
        properties = f"<w:rFonts w:ascii={name} w:hAnsi={name}/>"
        properties += "".join(
            f"<w:{tag}/>"
            for tag, on in (("b", font.bold), ("i", font.italic), ("smallCaps", font.smallcaps), ("strike", run.struck))
            if on
        )
        properties += f'<w:sz w:val="{round(font.size * 2)}"/>' if font.size else ""
        properties += '<w:u w:val="single"/>' * run.underlined + f'<w:vertAlign w:val="{run.position}"/>' * (
            run.position != "baseline"
        )
        if run.note and run.note not in self._marks:
            self._marks[run.note] = level_text(run)
            text = (
                f'<w:footnoteReference w:customMarkFollows="1" '
                f'w:id="{self.numbers.setdefault(run.note, len(self.numbers) + 1)}"/>{text}'
            )
        return f"<w:r><w:rPr>{properties}</w:rPr>{text}</w:r>"

    def _runs(self, runs: list[Styled]) -> str:
        return "".join(map(self._run, runs))

    def paragraph(self, paragraph: Paragraph) -> str:
        role = f"heading{min(paragraph.level or 1, 6)}" if paragraph.role == "heading" else paragraph.role
        if role == "table":
            return self._table(paragraph.cells)
        if role == "code":
            content = "<w:r><w:br/></w:r>".join(
                self._runs(Paragraph(role, None, None, [line]).runs) for line in paragraph.lines
            )
        else:
            content = self._runs(paragraph.runs)
        if paragraph.note:
            mark = escape(xml_safe(self._marks.get(paragraph.note, "")))
            content = (
                f'<w:r><w:rPr><w:vertAlign w:val="superscript"/></w:rPr><w:t xml:space="preserve">{mark} '
                f"</w:t></w:r>{content}"
            )
        bullet = '<w:numPr><w:ilvl w:val="0"/><w:numId w:val="1"/></w:numPr>' * paragraph.bulleted
        return f'<w:p><w:pPr><w:pStyle w:val="{_style_id(role)}"/>{bullet}</w:pPr>{content}</w:p>'

    def _table(self, rows: list[list[list[Styled]]]) -> str:
        width = max(map(len, rows))
        cells = (
            "".join(f"<w:tc><w:p>{self._runs(cell)}</w:p></w:tc>" for cell in row + [[]] * (width - len(row)))
            for row in rows
        )
        grid = f'<w:gridCol w:w="{9000 // width}"/>' * width
        return (
            f"<w:tbl><w:tblPr/><w:tblGrid>{grid}</w:tblGrid>"
            f"{''.join(f'<w:tr>{row}</w:tr>' for row in cells)}</w:tbl><w:p/>"
        )


def write(source: str, pages: Iterable[Page], file: BinaryIO) -> None:
    body = _Body()
    with tempfile.TemporaryFile() as text, tempfile.TemporaryFile() as notes:
        text.write(DECLARATION + f"<w:document {_NAMESPACE}><w:body>".encode())
        notes.write(DECLARATION + f"<w:footnotes {_NAMESPACE}>".encode())
        for paragraph in paragraphs(pages):
            if paragraph.note:
                number = body.numbers.setdefault(paragraph.note, len(body.numbers) + 1)
                notes.write(f'<w:footnote w:id="{number}">{body.paragraph(paragraph)}</w:footnote>'.encode())
            else:
                text.write(body.paragraph(paragraph).encode())
        text.write(b"</w:body></w:document>")
        notes.write(b"</w:footnotes>")
        with zipfile.ZipFile(file, "w") as archive:
            for name, content in _fixed_parts().items():
                archive.writestr(zipfile.ZipInfo(name), DECLARATION + content.encode())
            for name, part in (("document", text), ("footnotes", notes)):
                entry = zipfile.ZipInfo(f"word/{name}.xml")  # undated, so that the same result gives the same file
                entry.compress_type = zipfile.ZIP_DEFLATED
                part.seek(0)
                with archive.open(entry, "w") as target:
                    shutil.copyfileobj(part, target)
