import json
import re
import subprocess
import sys

import pytest
from conftest import PROSE, SAMPLES, word_named

import docanalysis
from docanalysis.structure.hyphens import Joiner
from samples.make import BODY, ENTRIES, REFERENCES
from samples.typesetter import Sheet


def book(folder, sheets):
    for number, sheet in enumerate(sheets):
        sheet.scanned(0.3, seed=number).save(folder / f"{number}.png", dpi=(sheet.dpi,) * 2, compress_level=1)
    return docanalysis.analyze(folder)


def roles(page):
    return [block.role for block in page.blocks]


def test_roles_of_an_article(article):
    (page,) = article.pages
    assert roles(page) == [block["role"] for block in json.loads((SAMPLES / "page.json").read_text())["blocks"]]
    assert all(0.3 < block.p < 1 for block in page.blocks)
    assert page.label == "41"
    (footnote,) = [block for block in page.blocks if block.role == "footnote"]
    assert word_named(page, "apart.¹").spans[0].note == footnote.id is not None


@pytest.mark.parametrize(
    ("abstract", "keywords", "heading", "caption", "references"),
    [
        ("Résumé", "Mots-clés :", "Introduction", "Tableau 1.", "Bibliographie"),
        ("Zusammenfassung", "Schlagwörter:", "Einleitung", "Abb. 2:", "Literatur"),
        ("Resumen", "Palabras clave:", "Introducción", "Figura 1.", "Referencias"),
        ("Riassunto", "Parole chiave:", "Introduzione", "Tabella 3.", "Bibliografia"),
        ("Resumo", "Palavras-chave:", "Introdução", "Quadro 1.", "Referências"),
    ],
)
def test_other_languages(abstract, keywords, heading, caption, references):
    sheet, y = Sheet(380, 460, dpi=250), 40
    for text, size, role in [
        ("<b>Typographia Antiqua et Nova</b>", 17, "title"), ("Maria Conti, Paul Roth", 11, "author"),
        ("Università di Parma", 9, "affiliation"),
        ("conti@example.org", 9, "email"), (f"<b>{abstract}.</b> {PROSE}", 9, "abstract"),
        (f"<b>{keywords}</b> tipo, papel, libro", 9, "keywords"),
        (f"<b>{heading}</b>", 10, "heading"), (BODY[1], 10, "paragraph"),
        (f"{caption} Corpus typographicum.", 9, "caption"),
        (f"<b>{references}</b>", 10, "heading"), (REFERENCES[1], 10, "reference"),
    ]:  # fmt: skip
        y = sheet.paragraph(text, 30, y, 320, size, role=role) + 9
    assert roles(docanalysis.analyze(sheet.scanned()).pages[0]) == [block["role"] for block in sheet.blocks]


def test_lists_code_tables_and_formulas(tmp_path):
    sheet = Sheet(380, 400)
    y = sheet.paragraph(PROSE, 30, 60, 320) + 6
    for text in ("• Ink is made of soot and oil.", "• Paper is made of rags."):
        y = sheet.paragraph(text, 42, y, 300, role="list-item") + 2
    y = sheet.paragraph("<tt>for page in book: | print(page.text)</tt>", 42, y + 8, 300, role="code") + 10
    y = sheet.paragraph("<i>a</i> = 2<i>b</i> + 10", 30, y, 320, align="centre", role="formula") + 12
    for row in (("Pica", "12", "4.2"), ("Brevier", "8", "2.8"), ("Ruby", "5", "1.9")):
        y = max([sheet.paragraph(cell, 60 + 90 * column, y, 80) for column, cell in enumerate(row)])
    sheet.paragraph(PROSE, 30, y + 12, 320)
    document = docanalysis.analyze(sheet.scanned())
    assert roles(document.pages[0]) == ["paragraph", "list-item", "list-item", "code", "formula", "table", "paragraph"]
    document.save(tmp_path / "out.md")
    assert all(
        part in (tmp_path / "out.md").read_text()
        for part in ("\n- Ink is made", "```\nfor page", "| Brevier | 8 | 2.8 |")
    )


def test_a_book_across_its_pages(tmp_path):
    texts = [
        [
            ("<b>1 The Press</b>", 14),
            (PROSE, 10),
            ("<b>1.1 Its Frame</b>", 11),
            (f"{PROSE} Then came the well- | known day when the last of the com- |", 10),
        ],
        [(f"positors left the shop. {PROSE}", 10), ("<b>2 The Paper</b>", 14), (PROSE, 10)],
        [(BODY[1], 10)],
    ]
    sheets = [Sheet(300, 300, dpi=250) for _ in texts]
    for number, (sheet, own) in enumerate(zip(sheets, texts, strict=True), 11):
        y = sheet.paragraph("The Story of a Workshop", 30, 40, 240, align="centre") + 8
        for text, size in own:
            y = sheet.paragraph(text, 30, y, 240, size) + 7
        sheet.paragraph(str(number), 30, 275, 240, align="centre")
    document = book(tmp_path, sheets)
    assert [(roles(page)[0], roles(page)[-1], page.label) for page in document.pages] == [
        ("page-header", "page-footer", str(n)) for n in (11, 12, 13)
    ]
    assert document.outline == [(1, "1 The Press", 1), (2, "1.1 Its Frame", 1), (1, "2 The Paper", 2)]
    assert [page.blocks[1].continues for page in document.pages] == [False, True, False]
    assert [(word.text, word.joined) for word in document.words if word.joined] == [
        ("well-", "well-known"),
        ("com-", "compositors"),
    ]
    document.save(tmp_path / "out.md")
    assert "the well-known day when the last of the compositors left" in (markdown := (tmp_path / "out.md").read_text())
    assert "Workshop" not in markdown


@pytest.mark.parametrize(
    ("head", "tail", "whole"),
    [
        ("recog-", "nition,", "recognition,"), ("self-", "aware", "self-aware"), ("Anglo-", "Saxon", "Anglo-Saxon"),
        ("pre-", "and", None), ("201–", "219.", "201–219."), ("https://a.org/my-", "page", "https://a.org/my-page"),
        ("doi:10.1000/", "xyz.1", "doi:10.1000/xyz.1"), ("https://a.org/x.", "Accessed", None), ("word", "next", None),
    ],
)  # fmt: skip
def test_line_ends(head, tail, whole):
    assert Joiner(PROSE.split()).whole(head, tail) == whole


@pytest.mark.parametrize("style", ["numbered", "hanging", "spaced"])
def test_entries_over_columns_and_pages(tmp_path, style):
    sheets = [Sheet(420, 260, dpi=250) for _ in range(2)]
    places = iter([(sheets[0], 220), (sheets[1], 30)])
    sheet, x, y = sheets[0], 30, sheets[0].paragraph("<b>References</b>", 30, 40, 170, 12) + 5
    hang = 0 if style == "spaced" else 14
    for number, entry in enumerate(REFERENCES, 1):
        text = f"[{number}] {entry}" if style == "numbered" else entry
        head, *rest = re.split(r"(?<=fonts of a) |(?<=Counting italics) ", text)
        y = sheet.paragraph(head, x, y, 170, 9, align="left", hang=hang)
        if rest:
            (sheet, x), y = next(places), 40
            y = sheet.paragraph(rest[0], x + hang, y, 170 - hang, 9, align="left")
        y += 7 * (style == "spaced")
    references = book(tmp_path, sheets).references
    assert [reference.get("issued") for reference in references] == [
        "1998",
        "1974",
        "2011",
        "1962",
        "2003",
        "2019",
        "1987",
        "2008",
    ]
    assert references[2].get("title") == "Learning the fonts of a book from its own pages"
    assert references[5].get("title") == "Counting italics at scale"


def test_fields_are_tied_to_their_words(bibliography):
    block = bibliography.pages[0].blocks[1]
    tied = {
        field.label: " ".join(word.text for word in block.words[field.words[0] : field.words[1] + 1])
        for field in block.reference.fields
    }
    assert (tied["container-title"], tied["issue"]) == ("Journal of Printing Studies,", "12(3),")


def test_the_dictionary_recipe_in_the_docs():
    recipe = re.search(
        r"## Dictionaries.*?```python\n(.*?)```", (SAMPLES.parent / "docs/structure.md").read_text("utf-8"), re.DOTALL
    )[1]
    output = subprocess.check_output([sys.executable, "-c", recipe], cwd=SAMPLES.parent, text=True)
    assert [tuple(line.split("\t")) for line in output.splitlines()] == ENTRIES


def test_a_chapter_number_and_its_title_are_one_heading():
    sheet = Sheet(380, 400)
    y = sheet.paragraph("<b>Chapter 3</b>", 30, 70, 320, 14, align="left")
    y = sheet.paragraph("<b>The Making of Paper</b>", 30, y + 16, 320, 20, align="left")
    y = sheet.paragraph(PROSE, 30, y + 24, 320)
    y = sheet.paragraph("<b>3.1 Rags</b>", 30, y + 14, 320, 12, align="left")
    sheet.paragraph(PROSE, 30, y + 8, 320)
    outline = docanalysis.analyze(sheet.scanned()).outline
    assert [(heading.level, heading.text) for heading in outline] == [
        (1, "Chapter 3 The Making of Paper"),
        (2, "3.1 Rags"),
    ]
