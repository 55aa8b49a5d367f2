import os
import subprocess
import sys

import pytest
from conftest import SAMPLES, docanalyze, needs
from rapidfuzz.distance import Levenshtein

import docanalysis
from samples.typesetter import SERIF, Sheet

PAGE = SAMPLES / "page.tif"


def test_main_job(tmp_path, article):
    result = docanalyze(PAGE, "-o", tmp_path / "out.xml", "-o", tmp_path / "out.txt")
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")
    document = docanalysis.load(tmp_path / "out.xml")
    assert [(word.text, word.p, word.box, word.font) for word in document.words] == [
        (word.text, word.p, word.box, word.font) for word in article.words
    ]
    assert not any(word.glyphs for word in document.words)
    assert (tmp_path / "out.txt").read_text() == article.text + "\n"
    assert docanalyze(PAGE).stdout == (tmp_path / "out.xml").read_text()


def test_detail_and_explain(tmp_path, article):
    result = docanalyze(PAGE, "-o", tmp_path / "out.xml", "--detail", "glyphs", "--explain")
    assert docanalysis.load(tmp_path / "out.xml") == article
    assert "round 1: 'compositor' proposed" in result.stderr
    assert "confirmed (likelihood" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["--strategy", "guess"], 2, "guess"),
        (["-o", "out.doc"], 2, "extension"),
        (["-o", PAGE, "--format", "xml"], 2, "overwrite an input"),
        (["--dpi", "0"], 2, "resolution"),
        (["--pages", "4"], 3, "none of the pages"),
        (["--fonts", "missing/"], 3, "missing"),
        (["-o", PAGE / "out.xml"], 1, "cannot be written"),
    ],
)
def test_failures_have_one_line_and_their_own_status(tmp_path, arguments, status, cause):
    result = docanalyze(PAGE, *arguments, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(SAMPLES.parent)})
    assert (result.returncode, result.stdout, len(result.stderr.splitlines())) == (status, "", 1)
    assert cause in result.stderr


def test_missing_tesseract_says_how_to_install_it():
    result = docanalyze(PAGE, "--reader", "tesseract", env=os.environ | {"PATH": ""})
    assert result.returncode == 4
    assert "apt install tesseract-ocr" in result.stderr


@needs("tesseract")
def test_tesseract_reader_keeps_the_fonts():
    document = docanalysis.analyze(SAMPLES / "dictionary.tif", reader="tesseract", lang="eng")
    headword, _, first = document.words[:3]
    assert (headword.text, headword.font.bold, first.text, first.font.family) == (
        "ascender",
        True,
        "The",
        "DejaVu Serif",
    )
    with pytest.raises(docanalysis.DocanalysisError, match="tesseract-ocr-xyz"):
        docanalysis.Analyzer(reader="tesseract", lang="eng+xyz")


@needs("tesseract")
def test_tesseract_reads_another_script():
    if "rus" not in subprocess.run(["tesseract", "--list-langs"], capture_output=True, text=True).stdout.split():
        pytest.skip("Tesseract's Russian model is not installed")
    sheet = Sheet(330, 60, faces=SERIF)
    sheet.paragraph("Печатник набирал каждую страницу вручную и дважды читал корректуру.", 20, 10, 290, 11)
    (page,) = docanalysis.analyze(sheet.scanned(), reader="tesseract", lang="rus").pages
    assert Levenshtein.distance(page.text, sheet.text) <= 1
    assert not page.warnings


def test_help_needs_no_heavy_imports():
    script = "import sys, docanalysis.cli.analyze; print({'numpy', 'cv2', 'lxml', 'PIL'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "set()\n"
    assert docanalyze("--version").stdout == f"docanalyze {docanalysis.__version__}\n"


def test_library_is_silent_and_leaves_other_libraries_alone():
    script = f"""
import os, cv2, PIL.Image, numpy
state = lambda: (cv2.getNumThreads(), PIL.Image.MAX_IMAGE_PIXELS, numpy.geterr(), dict(os.environ))
before = state()
import docanalysis
assert docanalysis.analyze({str(PAGE)!r}).words and state() == before
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")
