import cv2
import numpy as np
import pytest
from conftest import PROSE, read
from hypothesis import given, settings
from hypothesis import strategies as st

from docanalysis import layout
from docanalysis.layout.characters import ink_boxes, split_characters, split_words
from docanalysis.layout.lines import make_pieces
from docanalysis.layout.order import reading_order
from docanalysis.layout.orient import Frame, Pyramid
from docanalysis.layout.phrases import Phrases
from samples.typesetter import SANS, Sheet


@pytest.fixture(scope="module")
def sheet():
    sheet = Sheet(330, 220, dpi=200)
    sheet.paragraph(PROSE, 40, 70, 250, 11)
    return sheet


def test_binarize_under_uneven_light(sheet):
    truth = np.asarray(sheet.image) < 160
    grey = np.asarray(sheet.scanned(blur=0.5)) * np.linspace(0.35, 1, truth.shape[1])
    ink = layout.binarize(grey.astype(np.uint8)) > 0
    assert 2 * (ink & truth).sum() / (ink.sum() + truth.sum()) > 0.8


@pytest.mark.parametrize("skew", [-15, -4.3, 0, 0.25, 9.1, 15])
def test_skew(sheet, skew):
    page = layout.survey(np.asarray(sheet.scanned(skew)))
    assert page.skew == pytest.approx(skew, abs=0.08)
    assert [len(region.lines) for region in layout.arrange(page.pieces, page.marks)] == [len(sheet.lines)]


@settings(max_examples=12, derandomize=True, deadline=None)
@given(st.sampled_from([0, 90, 180, 270]), st.floats(-14, 14))
def test_word_boxes_refer_to_the_input(sheet, rotation, skew):
    page = read(sheet.scanned(skew).rotate(rotation, expand=True))
    assert page.text.split() == PROSE.split()
    truth = np.array([word["box"] for word in sheet.words], float)
    turn = cv2.getRotationMatrix2D((0, 0), rotation + skew, 1)[:, :2]
    centres = (truth[:, :2] + truth[:, 2:] / 2 - np.array(sheet.image.size) / 2) @ turn.T + (
        page.width / 2,
        page.height / 2,
    )
    boxes = np.array([word.box for word in page.words])
    assert np.abs(boxes[:, :2] + boxes[:, 2:] / 2 - centres).max() < 6


@settings(max_examples=100, derandomize=True)
@given(
    st.integers(1, 5000),
    st.integers(1, 5000),
    st.sampled_from([0, 90, 180, 270]),
    st.floats(-16, 16),
    st.floats(0.1, 2),
)
def test_level_frame_covers_the_image(width, height, rotation, skew, scale):
    frame = Frame(width, height, rotation, skew, scale)
    assert frame.image_boxes(np.array([[0.0, 0, *frame.size]])).tolist() == [[0, 0, width, height]]


def test_level_image_agrees_with_its_frame():
    ink = np.zeros((300, 400), np.uint8)
    ink[100:120, 250:270] = 255
    frame = Frame(400, 300, 90, 7.0, 0.5)
    moments = cv2.moments(Pyramid(ink).level(frame))
    centre = np.array([moments["m10"], moments["m01"]]) / moments["m00"] + 0.5
    assert frame.to_image(centre) == pytest.approx((260, 110), abs=0.3)


def test_borders_specks_and_rules_are_set_aside():
    sheet = Sheet(330, 220)
    sheet.paragraph(PROSE, 40, 70, 250, 11)
    sheet.rectangle(0, 0, 14, 220)
    sheet.rectangle(0, 205, 330, 220)
    sheet.rectangle(40, 55, 290, 55.5)
    for x, y in np.random.default_rng(0).uniform(20, 200, (60, 2)):
        sheet.rectangle(x * 1.5, y, x * 1.5 + 0.2, y + 0.2)
    image = sheet.scanned(level=128)
    assert read(image).text.split() == PROSE.split()
    assert len(layout.survey(np.asarray(image.convert("L"))).marks.horizontal_rules) >= 1


def test_reading_order_finishes_a_column_first():
    title, left, right, foot = (
        (0, 0, 200, 10),
        [(0, 20, 90, 50), (0, 60, 90, 90)],
        [(110, 20, 200, 50), (110, 60, 200, 90)],
        (0, 100, 200, 110),
    )
    blocks = np.array([foot, *right, *left, title], float)
    assert reading_order(blocks, np.array([[100.0, 10, 100, 100]])) == [5, 3, 4, 1, 2, 0]


def test_words_and_characters_by_profile():
    sheet = Sheet(120, 14, faces=SANS)
    sheet.paragraph("open house", 4, 0, 110)
    ink = 255 - np.asarray(sheet.image)
    words = split_words(ink, 31)
    assert words[:, 0] == pytest.approx([word["box"][0] for word in sheet.words], abs=5)
    cuts = split_characters(ink, *words[1], 5)
    assert not (ink[:, cuts[1:-1].astype(int)] > 110).any()
    heights = np.diff(ink_boxes(ink, cuts[:-1], cuts[1:])[:, 1::2]).ravel()
    assert heights[0] > 1.2 * heights[1:].max()


def test_a_line_is_cut_only_at_bare_paper():
    def row(start, count, height):
        return [(x, 100 - height, x + 9, 100) for x in range(start, start + 12 * count, 12)]

    # Two words with seven slight marks between them, and a third far off.
    parts = np.array(row(0, 5, 14) + row(60, 7, 4) + row(144, 5, 14) + row(300, 5, 14), float)
    line = Phrases(parts, np.zeros(len(parts), int), parts[:, 1] < 90)
    assert [piece.x[[0, -1]].tolist() for piece in make_pieces(line, np.zeros((0, 4)))] == [[0, 201], [300, 357]]
