"""The font recogniser, the mono-font reader, the catalogue and the loop between them."""

import json
from collections import Counter

import numpy as np
import pytest
from conftest import HANKEN, HANKEN_FACES, PROSE, SAMPLES, read, word_named

import docanalysis
from benchmarks.score import score
from docanalysis.cooperation.loop import STRATEGIES, negotiate
from docanalysis.cooperation.memory import Memory
from docanalysis.fonts.catalogue import shipped_catalogue
from docanalysis.fonts.characters import INDEX
from docanalysis.fonts.omnichar import FontRecogniser
from docanalysis.ocr.monofont import MonoFontReader
from docanalysis.page import Settings, analyze_page, lay_out
from docanalysis.sources import read_image
from samples.typesetter import MONO, SANS, SERIF, TIMES, Sheet

CATALOGUE = shipped_catalogue()


def line(text, faces=TIMES, size=12, **scanner):
    sheet = Sheet(360, 110, faces=faces)
    sheet.paragraph(text, 15, 10, 330, size, align="left")
    return sheet.scanned(**scanner)


def sheet_of(image):
    return lay_out(read_image(image), Settings()).sheet


def test_catalogue_covers_the_common_designs():
    wanted = (SAMPLES.parent / "benchmarks/families.txt").read_text().splitlines()
    assert len(CATALOGUE) >= 300
    assert set(wanted) <= set(CATALOGUE.families)


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_samples(tmp_path, strategy):
    for path in SAMPLES.glob("*.json"):
        docanalysis.analyze(SAMPLES / json.loads(path.read_text())["image"], strategy=strategy).save(
            tmp_path / f"{path.stem}.xml"
        )
    figures = score(SAMPLES, tmp_path)["all"]
    assert figures["cer"] < 0.3
    assert figures["skew"] < 0.05
    assert min(figures[name] for name in ("bold", "italic", "smallcaps", "mono", "size")) > (
        0.8 if strategy == "a-priori" else 0.9
    ), figures


@pytest.mark.parametrize(
    ("faces", "tag", "family", "styles"),
    [
        (TIMES, "i", "Times", {"italic", "serif"}),
        (SERIF, "b", "DejaVu Serif", {"bold", "serif"}),
        (MONO, "b", "DejaVu Sans Mono", {"bold", "mono"}),
    ],
)
def test_font_recogniser_ranks_without_reading(faces, tag, family, styles):
    words = sheet_of(line(f"<{tag}>printers made their own letters</{tag}>", faces)).appearance
    ranked = FontRecogniser(CATALOGUE).rank(words)
    best = CATALOGUE.entries[ranked[0][0]]
    assert best.family == family
    assert {name for name in ("bold", "italic", "serif", "mono") if getattr(best, name)} == styles
    assert [p for _, p in ranked] == sorted((p for _, p in ranked), reverse=True)
    others = FontRecogniser(CATALOGUE).rank(words, exclude=[family])
    assert len(others) == 5
    assert family not in {CATALOGUE.entries[face].family for face, _ in others}


@pytest.mark.parametrize(
    ("faces", "tag", "face", "wrong"),
    [
        (SERIF, "", "DejaVu Serif Book", "TeX Gyre Heros Bold"),
        (SANS, "", "DejaVu Sans Book", "TeX Gyre Termes"),
        (SERIF, "<i>", "DejaVu Serif Italic", "TeX Gyre Cursor"),
    ],
)
def test_monofont_reader_alone(faces, tag, face, wrong):
    grey = np.asarray(line(f"{tag}The modern modem clanked", faces))
    words = MonoFontReader.for_face(CATALOGUE, face).read(grey)
    assert [word.text for word in words] == ["The", "modern", "modem", "clanked"]
    assert min(word.likelihood for word in words) > 0.6
    assert max(word.likelihood for word in MonoFontReader.for_face(CATALOGUE, wrong).read(grey)) < 0.4
    lefts = [glyph.box.x for glyph in words[1].glyphs]
    assert lefts == sorted(lefts)
    assert all(glyph.p > glyph.alternatives[0].p for glyph in words[1].glyphs)


def test_a_rejected_font_gives_way_to_a_later_one():
    """Khan (2004), 3.4.3.1: the recogniser sees the whole line as bold; the reader agrees for the first word only."""
    sheet = sheet_of(line("<b>Recognition</b> strategies", SERIF))
    faces = "DejaVu Serif Bold", "DejaVu Serif Book"
    glyphs = np.arange(len(sheet.glyphs.text)), sheet.described.characters
    matches = [MonoFontReader.for_face(CATALOGUE, face).match(sheet.described.descriptors)[glyphs] for face in faces]
    proposals = np.log([[0.65, 0.25], [0.65, 0.25]])
    p, rounds = negotiate(
        proposals, sheet.glyphs.total(np.array(matches).T), np.diff(sheet.glyphs.starts), sheet.appearance
    )
    assert [(each.words.tolist(), each.fonts.tolist()) for each in rounds] == [([0, 1], [0, 0]), ([1], [1])]
    assert rounds[0].likelihood[0] > 0.8 > rounds[0].likelihood[1]
    assert rounds[1].likelihood[0] > 0.8
    assert p.argmax(1).tolist() == [0, 1]


def test_every_word_ends_with_a_confirmed_font(article):
    assert all(word.trials for word in article.words)
    confirmed = [
        [trial.face for trial in word.trials if trial.verdict == "confirmed"] == [word.font.face]
        for word in article.words
    ]
    assert np.mean(confirmed) > 0.98


def test_catalogued_type_is_an_exact_match(article):
    font = word_named(article.pages[0], "compositor").font
    assert (font.family, font.match, font.size, font.serif) == ("Times", "exact", 10, True)
    assert font.x_height == pytest.approx(19, abs=1)


def test_unknown_type_is_similar_until_its_files_are_added():
    image = line(PROSE.replace("proof", "<b>proof</b>").replace("river", "<i>river</i>"), HANKEN_FACES)
    page = read(image)
    assert {word.font.match for word in page.words} == {"similar"}
    assert [word.text for word in page.words if word.font.bold or word.font.italic] == ["proof", "river"]
    assert page.words[1].font.size == pytest.approx(12, abs=1)
    page = read(image, fonts=[HANKEN])
    assert Counter((word.font.face, word.font.match) for word in page.words).most_common(1)[0][0] == (
        "Hanken Grotesk",
        "exact",
    )
    assert word_named(page, "proof").font.face == "Hanken Grotesk Bold"


def test_flooded_regular_type_is_not_bold():
    page = read(line(PROSE.replace("proof", "<b>proof</b>"), blur=1.3, level=195))
    assert [word.text for word in page.words if word.font.bold] == ["proof"]


def test_a_page_teaches_its_font_and_words():
    memory = analyze_page(read_image(line(PROSE, HANKEN_FACES)), 1, Settings(), Memory())[1]
    assert memory.words["the"] >= 5
    ((face, learnt),) = memory.fonts.items()
    later = sheet_of(line("another line in the same letters", HANKEN_FACES, seed=1))
    glyphs = np.arange(len(later.glyphs.text)), [INDEX[letter] for letter in later.glyphs.text]
    catalogued = CATALOGUE.dictionary(face)
    before, after = (
        MonoFontReader(each).match(later.described.descriptors)[glyphs].mean()
        for each in (catalogued, learnt.dictionary(catalogued))
    )
    assert after > before + 2


@pytest.mark.parametrize("content", [b"", b"not a font"])
def test_bad_font_file(tmp_path, content):
    (tmp_path / "bad.ttf").write_bytes(content)
    with pytest.raises(docanalysis.DocanalysisError, match="bad.ttf"):
        docanalysis.Analyzer(fonts=[tmp_path / "bad.ttf"])
