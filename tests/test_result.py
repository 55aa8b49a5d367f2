"""The result XML, and the interface for post-correction."""

import copy
import io
import subprocess
import sys
from contextlib import suppress

import numpy as np
import pytest
from conftest import SAMPLES, assert_valid, mutations, word_named
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

import docanalysis
from docanalysis import document as model
from docanalysis.formats import MODULES, native, native_reader, writer
from samples.typesetter import Sheet

SCHEMA = SAMPLES.parent / "schemas/docanalysis.xsd"
texts = st.text(
    st.characters(exclude_categories=["Cs", "Cc", "Cn"], include_characters="\n\t<&"), min_size=1, max_size=8
)
chances, counts, flags = st.floats(0, 1), st.integers(0, 9999), st.booleans()


def few(strategy, least=0):
    return st.lists(strategy, min_size=least, max_size=2)


boxes = st.builds(model.Box, counts, counts, counts, counts)
fonts = st.builds(
    model.Font, texts, texts, st.sampled_from(["exact", "similar"]), st.none() | st.floats(1, 99), counts, *[flags] * 5
)
readings = few(st.builds(model.Alternative, texts, chances, st.integers(1, 3)))
words = st.builds(
    model.Word, texts, chances, boxes, fonts, chances, flags, flags, flags, st.none() | texts,
    few(st.builds(model.Span, counts, counts, fonts, st.just("superscript"), st.none() | st.just("n1-1"))), readings,
    few(st.builds(model.FontChoice, fonts, chances)), few(st.builds(model.Glyph, texts, chances, boxes, readings)),
    few(st.builds(model.Trial, st.integers(1, 5), texts, chances, chances, st.just("rejected"))),
)  # fmt: skip
fields = st.builds(model.Field, st.just("title"), texts, counts, counts, chances, st.none() | st.tuples(counts, counts))
references = st.builds(
    model.Reference, texts, few(fields), st.just("book"), few(st.builds(model.Name, *[texts | st.just("")] * 5))
)
blocks = st.builds(
    model.Block, boxes, few(st.builds(model.Line, boxes, few(words, 1))), st.just("heading"), chances,
    st.none() | st.integers(1, 6), st.none(), flags, st.none() | references,
)  # fmt: skip
pages = st.builds(
    model.Page, st.integers(1, 99), counts, counts, st.none() | st.integers(1, 1200), st.sampled_from([0, 90]),
    st.floats(-15, 15), few(blocks), few(texts), *[st.none() | texts] * 3,
)  # fmt: skip


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.builds(model.Document, texts, few(pages)))
def test_any_document_comes_back_unchanged(document):
    native.write(document.source, document.pages, file := io.BytesIO())
    assert native_reader.read(io.BytesIO(file.getvalue()), "file") == document
    assert_valid(io.BytesIO(file.getvalue()), SCHEMA)


def test_real_results_are_valid_and_come_back(article, bibliography, tmp_path):
    for document in (article, bibliography):
        document.save(tmp_path / "out.xml")
        assert_valid(tmp_path / "out.xml", SCHEMA)
        assert docanalysis.load(tmp_path / "out.xml") == document


def test_a_stored_version_1_result_opens_whole(tmp_path):
    stored = SAMPLES.parent / "tests/stored/version-1.xml"
    docanalysis.load(stored).save(tmp_path / "again.xml")
    assert (tmp_path / "again.xml").read_bytes() == stored.read_bytes()


def test_damaged_results_are_refused_or_usable():
    opened = 0
    for data in mutations((SAMPLES.parent / "tests/stored/version-1.xml").read_bytes()):
        with suppress(docanalysis.DocanalysisError):
            document = native_reader.read(io.BytesIO(data), "file")
            for format in MODULES:
                writer(format)(document.source, document.pages, io.BytesIO())
            opened += 1
    assert 0 < opened < 150


@pytest.mark.parametrize(
    ("content", "cause"), [('<document version="2"/>', "newer"), ("<alto/>", "not a docanalysis"), ("", "XML")]
)
def test_foreign_files_are_named(tmp_path, content, cause):
    (tmp_path / "x.xml").write_text(content)
    with pytest.raises(docanalysis.DocanalysisError, match=f"x.xml.*{cause}"):
        docanalysis.load(tmp_path / "x.xml")


def test_words_have_glyphs_and_ranked_fonts(article):
    for word in article.words:
        assert "".join(glyph.text for glyph in word.glyphs) == word.text
        assert model.Box.around(glyph.box for glyph in word.glyphs) == word.box
        assert word.fonts[0].font == word.font


def test_doubtful_words_have_ranked_alternatives():
    words = docanalysis.analyze(SAMPLES / "faded.jpg").words
    others = [(word, other) for word in words for other in word.alternatives]
    assert any(len(other.text) != len(word.text) for word, other in others)
    assert any(" " in other.text or other.words > 1 for _, other in others)
    for word in words:
        chances = [other.p for other in word.alternatives]
        assert chances == sorted(chances, reverse=True)
        assert word.p + sum(chances) < 1.01


@pytest.mark.parametrize("analysed", [True, False])
@pytest.mark.parametrize("rotation", [0, 90])
def test_score(analysed, rotation):
    sheet = Sheet(250, 50)
    sheet.paragraph("The modern press has a modem in it too.", 10, 10, 230, 11)
    image, analyzer = np.asarray(sheet.scanned(1.5).rotate(rotation, expand=True)), docanalysis.Analyzer()
    (page,) = (analyzer if analysed else docanalysis).analyze(image).pages
    modern, modem, *others = analyzer.score(
        image, word_named(page, "modern").box, ["modern", "modem", "", "чай", "m" * 99]
    )
    assert modern > 0.9 > 0.1 > modem > 0
    assert max(others) < 1e-6
    assert np.argmax(analyzer.score(image, word_named(page, "modem").box, ["modern", "modem"])) == 1
    assert analyzer.score(image, model.Box.around(word.box for word in page.words[:2]), ["The modern"])[0] > 0.9
    with pytest.raises(docanalysis.DocanalysisError, match="outside"):
        analyzer.score(image, (9000, 0, 10, 10), ["x"])


def test_a_correction_is_saved(article, tmp_path):
    document = copy.deepcopy(article)
    word_named(document.pages[0], "compositor").correct("typesetter")
    document.save(tmp_path / "out.xml")
    word = word_named(docanalysis.load(tmp_path / "out.xml").pages[0], "typesetter")
    assert (word.p, word.glyphs, word.alternatives[0].text) == (1, [], "compositor")


def test_the_example_gains(tmp_path):
    files = [
        SAMPLES.parent / "examples/correct.py",
        *(SAMPLES / name for name in ("faded.jpg", "words.txt", "faded.txt")),
    ]
    output = subprocess.run([sys.executable, *files], cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    before, after = (int(word) for word in output.splitlines()[-1].split() if word.isdigit())
    assert after < before
    assert docanalysis.load(tmp_path / "corrected.xml").words


def test_a_page_draws_itself(article, tmp_path):
    (page,) = article.pages
    drawn = page.draw()
    corners = [
        drawn.getpixel((box.x, box.y)) for box in (word_named(page, text).box for text in ("says", "more", "Abstract"))
    ]
    assert drawn.size == (page.width, page.height)
    assert corners[0] == corners[1] != corners[2]
    article.save(tmp_path / "out.xml")
    assert Image.open(io.BytesIO(docanalysis.load(tmp_path / "out.xml").pages[0]._repr_png_())).height == 1100
