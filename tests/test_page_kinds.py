"""Kinds of page that other engines are known to fail on."""

import cv2
import numpy as np
import pytest
from conftest import PROSE, read, texts, word_named
from PIL import Image, ImageOps
from rapidfuzz.distance import Levenshtein

from samples.make import BODY
from samples.typesetter import SANS, SERIF, Sheet

PLAIN = BODY[1:3]


def assert_reads(page, text, errors=0):
    found, wanted = " ".join(page.text.split()), " ".join(text.split())
    assert Levenshtein.distance(found, wanted) <= errors, found


def prose(text=PROSE, size=11, height=130, **options):
    sheet = Sheet(330, height, **options)
    sheet.paragraph(text, 25, 20, 280, size)
    return sheet


def columns(sheet, lefts, top, width, **options):
    for left, text in zip(lefts, PLAIN, strict=True):
        sheet.paragraph(text, left, top, width, **options)


def test_contents_with_dot_leaders():
    sheet = Sheet(330, 130)
    rows = [("Preface", "7"), ("The Making of Type", "15"), ("Paper and Ink", "48"), ("Index of Names", "203")]
    for row, (title, number) in enumerate(rows):
        y = 20 + 18 * row
        sheet.paragraph(title, 25, y, 200, 11)
        for x in range(int(sum(sheet.words[-1]["box"][::2]) / sheet.scale) // 6 * 6 + 9, 282, 6):
            sheet.rectangle(x, y + 10, x + 0.9, y + 10.9)
        sheet.paragraph(number, 280, y, 25, 11, align="right")
    assert [line.text for line in read(sheet.scanned()).lines] == [" ".join(row) for row in rows]


@pytest.mark.parametrize(
    ("initial", "rest", "start"), [("T", "he printer", "The printer"), ("A", "young printer", "A young printer")]
)
def test_drop_capital(initial, rest, start):
    sheet = Sheet(330, 130)
    sheet.paragraph(initial, 25, 7.5, 40, 50)
    words = PROSE.split()[2:]
    y = sheet.paragraph(f"{rest} {' '.join(words[:27])}", 64, 20, 241, 11)
    sheet.paragraph(" ".join(words[27:]), 25, y, 280, 11)
    assert_reads(read(sheet.scanned()), f"{start} {' '.join(words)}")


def test_note_marks_and_subscripts():
    page = read(
        prose(
            "The first edition<sup>12</sup> was lost.<sup>3</sup> Its ink was thinned with H<sub>2</sub>O and gum."
        ).scanned()
    )
    assert_reads(page, "The first edition¹² was lost.³ Its ink was thinned with H₂O and gum.")
    assert [(span.start, span.end, span.position) for span in word_named(page, "edition¹²").spans] == [
        (7, 9, "superscript")
    ]
    assert word_named(page, "H₂O").spans[0].position == "subscript"


def test_underlined_struck_and_spaced_words():
    sheet = prose(
        "Every <u>printer</u> kept his <s>wooden</s> iron press and his <sp>letters</sp> in good order all the year."
    )
    page = read(sheet.scanned())
    assert_reads(page, sheet.text)
    for flag, text in (("underlined", "printer"), ("struck", "wooden"), ("spaced", "letters")):
        assert [word.text for word in page.words if getattr(word, flag)] == [text]


def test_style_change_inside_a_word():
    page = read(
        prose("It stands in the Journal, <b>128</b>(3), and is <i>un</i>likely to have been printed before.").scanned()
    )
    runs = page.blocks[0].runs
    assert [run.text.strip("(") for run in runs if run.font.bold] == ["128"]
    assert [run.text for run in runs if run.font.italic] == ["un"]


def test_highlighted_text():
    sheet = Sheet(330, 130)
    sheet.rectangle(80, 34, 240, 47, 165)
    sheet.paragraph(PROSE, 25, 20, 280, 11)
    assert_reads(read(sheet.scanned()), PROSE)


@pytest.mark.parametrize("ground", [0, 110])
def test_light_text_on_a_dark_band(ground):
    sheet = Sheet(330, 160)
    sheet.rectangle(20, 15, 310, 45, ground)
    sheet.paragraph("<b>News from the Workshop</b>", 30, 20, 280, 14, faces=SANS, ink=255)
    sheet.paragraph(PROSE, 25, 60, 280, 11)
    assert_reads(read(sheet.scanned(skew=1)), sheet.text)


def test_light_text_on_a_dark_page():
    assert_reads(read(ImageOps.invert(prose().scanned())), PROSE)


def test_show_through():
    sheet = prose(height=200)
    back = Sheet(330, 200)
    back.paragraph(" ".join(PLAIN), 25, 26, 280, 11)
    ghost = cv2.GaussianBlur(np.asarray(back.image)[:, ::-1] / 255, (0, 0), 2)
    assert_reads(read((np.asarray(sheet.scanned()) * (0.6 + 0.4 * ghost)).astype(np.uint8)), PROSE)


def test_shadow():
    grey = np.asarray(prose().scanned())
    y, x = np.indices(grey.shape)
    assert_reads(read((grey * (0.68 + 0.32 * np.tanh((x + y - 900) / 40))).astype(np.uint8)), PROSE)


def test_curved_page():
    sheet = prose(" ".join(PLAIN), height=200)
    grey = np.asarray(sheet.scanned())
    y, x = np.indices(grey.shape, np.float32)
    sag = 45 * (x / grey.shape[1] - 0.3) ** 2 * (1 + 2 * y / len(grey))
    assert_reads(
        read(cv2.remap(grey, x, y - sag + 10, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)), sheet.text, 1
    )


def test_two_page_spread():
    sheet = Sheet(560, 220)
    sheet.rectangle(278, 0, 283, 220, 70)
    for left, number, head, text in ((30, "24", "The Printer", PLAIN[0]), (310, "25", "His Books", PLAIN[1])):
        sheet.paragraph(f"<i>{head}</i>", left, 15, 220, align="centre")
        sheet.paragraph(text, left, 45, 220)
        sheet.paragraph(number, left, 185, 220, align="centre")
    assert_reads(read(sheet.scanned(skew=0.5)), sheet.text, 1)


def test_narrow_gutter_under_a_heading():
    sheet = Sheet(360, 220)
    y = sheet.paragraph("<b>A Heading that Runs across Both of the Columns</b>", 20, 15, 320, 14, align="centre")
    columns(sheet, (20, 184), y + 6, 156)
    assert_reads(read(sheet.scanned(skew=-1)), sheet.text, 1)


def test_numbered_lists_in_two_columns():
    sheet = Sheet(400, 300)
    for first, left in ((11, 20), (16, 205)):
        y = 20
        for number in range(first, first + 5):
            sheet.paragraph(f"[{number}]", left, y, 18, 8)
            y = sheet.paragraph(PROSE[:102], left + 20, y, 155, 8)
    assert_reads(read(sheet.scanned()), sheet.text, 1)


def test_authors_side_by_side():
    sheet = Sheet(330, 170)
    for left, author in (
        (25, "Marta Arden | Eastmere College | Dublin, Ireland"),
        (175, "Tomas Okafor | University of Westholm | Lagos"),
    ):
        sheet.paragraph(author, left, 25, 130, align="centre")
    sheet.paragraph(PROSE, 25, 80, 280)
    assert_reads(read(sheet.scanned()), sheet.text)


def test_text_around_a_picture():
    sheet = Sheet(360, 260)
    sheet.photograph(215, 62, 335, 150)
    y = sheet.paragraph(PROSE, 25, 20, 310)
    y = sheet.paragraph(PLAIN[0], 25, y, 180)
    sheet.paragraph(PLAIN[1], 25, max(y, 156), 310)
    page = read(sheet.scanned())
    assert_reads(page, sheet.text, 1)
    assert [block.role for block in page.blocks if not block.lines] == ["figure"]


def test_marginal_notes():
    sheet = Sheet(400, 220)
    sheet.paragraph(" ".join(PLAIN), 25, 20, 260, 11)
    sheet.paragraph("<i>What the type of a dictionary tells its reader.</i>", 298, 34, 70, 8, align="left")
    assert_reads(read(sheet.scanned()), sheet.text, 1)


def test_ruled_table_is_read_by_rows():
    rows = [
        ("Name", "Points", "Used for"),
        ("Brevier", "8", "Footnotes"),
        ("Long Primer", "10", "Novels"),
        ("Pica", "12", "Sermons"),
    ]
    sheet = Sheet(330, 130)
    for row, cells in enumerate(rows):
        for column, cell in enumerate(cells):
            sheet.paragraph(cell, 30 + 90 * column, 23 + 18 * row, 80)
    for row in range(5):
        sheet.rectangle(25, 20 + 18 * row, 295, 20.4 + 18 * row)
    for column in range(4):
        sheet.rectangle(25 + 90 * column, 20, 25.4 + 90 * column, 92)
    assert [line.text for line in read(sheet.scanned(skew=0.7)).lines] == [" ".join(row) for row in rows]


@pytest.mark.parametrize("rotation", [90, 180, 270])
def test_turned_page(rotation):
    page = read(prose().scanned(skew=2).rotate(rotation, expand=True))
    assert_reads(page, PROSE)
    assert (page.rotation, page.skew) == (rotation, pytest.approx(2, abs=0.1))


@pytest.mark.parametrize(
    "text", ["Typography", "one more case", "CHAPTER", "1984", "A single line of type, cut close to its ink."]
)
def test_single_word_or_line(text):
    image = prose(text).image
    assert read(image.crop(ImageOps.invert(image).getbbox())).text == text


def test_very_large_and_very_small_type():
    sheet = Sheet(420, 260, faces=SERIF)
    sheet.paragraph("<b>Sale</b>", 25, 0, 380, 120)
    sheet.paragraph(PROSE, 25, 160, 370, 11)
    sheet.paragraph(
        "Printed and sold at the sign of the anchor, where all sorts of paper may be had.", 25, 225, 370, 4.5
    )
    page = read(sheet.scanned(blur=0.6))
    assert_reads(page, sheet.text, 1)
    assert [page.words[index].font.size for index in (0, 5, -1)] == pytest.approx([120, 11, 4.5], rel=0.08)


@pytest.mark.parametrize("tag", [None, 1, 72, 1200])
def test_missing_or_false_resolution(tag):
    image = prose(" ".join(PLAIN), height=200).scanned()
    image.info = {"dpi": (tag, tag)} if tag else {}
    page = read(image)
    assert_reads(page, " ".join(PLAIN), 1)
    assert page.dpi is None
    assert {word.font.size for word in page.words} == {None}
    assert read(image, dpi=300).words[0].font.size == 11


@pytest.mark.parametrize("kind", ["white", "black", "paper", "photograph", "noise", "dot"])
def test_no_words_are_invented(kind):
    sheet = Sheet(300, 300)
    if kind == "photograph":
        sheet.photograph(0, 0, 300, 300)
    image = {
        "white": sheet.image,
        "black": Image.new("L", (900, 700)),
        "noise": np.random.default_rng(0).random((1200, 1200)) > 0.2,
        "dot": Image.new("L", (1, 1)),
    }.get(kind, sheet.scanned(noise=10))
    assert [word.text for word in read(image).words if word.p > 0.5] == []


RUSSIAN = "Печатник набирал каждую страницу вручную и дважды читал корректуру, прежде чем листы отправлялись под пресс."
GREEK = "Ο τυπογράφος στοιχειοθετούσε κάθε σελίδα με το χέρι και διάβαζε δύο φορές τα δοκίμια πριν από την εκτύπωση."


@pytest.mark.parametrize("text", [RUSSIAN, GREEK])
def test_unknown_script(text):
    page = read(prose(text, faces=SERIF).scanned())
    assert "--reader tesseract" in page.warnings[0]
    assert [word.text for word in page.words if word.p > 0.5 and word.text not in text.split()] == []


def test_european_languages_and_signs():
    text = (
        "Größe, déjà reçu, ¿mañana? Łódź, příliš, smørbrød, coração — “difficult” waffles, 20–25 × 3 ≤ 80, the angle α"
    )
    assert texts(read(prose(text, faces=SERIF).scanned())) == text.split()


def test_misprints_stay_as_printed():
    text = "Teh compositer recieved 101 pages from Mr. Jonhson and shewed them to the publick."
    assert_reads(read(prose(text, faces=SERIF).scanned()), text)


def test_typed_brackets_have_no_spaces_beside_them():
    text = "send(message(first),count);"
    assert texts(read(prose(f"<tt>{text}</tt>", height=60).scanned())) == [text]


def test_a_side_bar_does_not_part_a_title():
    sheet = Sheet(480, 330)
    title = "A Short History of the Printing | of Dictionaries"
    sheet.paragraph(title, 150, 30, 310, 18, align="left")
    sheet.paragraph("Received in March and | accepted in the autumn", 20, 110, 110, 8, align="left")
    sheet.paragraph(
        "The authors keep the | rights to this work and | to all of its pictures", 20, 160, 110, 8, align="left"
    )
    sheet.paragraph(f"{PROSE} {PROSE}", 150, 150, 310, 11)
    assert_reads(read(sheet.scanned()), sheet.text)


def test_a_page_all_in_bold_is_bold():
    assert all(word.font.bold for word in read(prose(f"<b>{PROSE}</b>").scanned()).words)


def test_bold_numbers_before_regular_entries():
    sheet = Sheet(330, 130, faces=SANS)
    for row, text in enumerate(
        ["View of the harbour, 1874", "Portrait of a printer, 1936", "Still life with 25 pears"]
    ):
        sheet.paragraph(f"<b>{7 + 9 * row}</b> {text}", 25, 20 + 16 * row, 280, 11)
    assert [word.text for word in read(sheet.scanned()).words if word.font.bold] == ["7", "16", "25"]


def test_first_letters_that_touch_across_lines_are_no_drop_capital():
    sheet = prose(f"printers set every page by hand | Several read each proof twice | {PROSE}")
    sheet.rectangle(26.2, 31, 27.2, 38)
    assert [line.words[0].text for line in read(sheet.scanned()).lines[:2]] == ["printers", "Several"]


@pytest.mark.parametrize("faces", [SERIF, SANS], ids=["serif", "sans"])
def test_roman_numerals_keep_every_stroke(faces):
    sheet = prose("Henry VIII met Paul III and Louis XII, as chapters XVII and XXXIII of part II tell.", faces=faces)
    assert_reads(read(sheet.scanned()), sheet.text)
