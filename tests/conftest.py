import shutil
import subprocess
import sys
from importlib.metadata import distribution
from pathlib import Path

import pytest

import docanalysis

SAMPLES = Path(__file__).parent.parent / "samples"
HANKEN = Path(distribution("font-hanken-grotesk").locate_file("font_hanken_grotesk/files"))  # in no catalogue of ours
HANKEN_FACES = tuple(HANKEN / f"HankenGrotesk-{style}.otf" for style in ("Regular", "Bold", "Italic", "BoldItalic"))
COMMAND = [sys.executable, "-m", "docanalysis"]
PROSE = (
    "The printer set every page by hand and read each proof twice before the sheets went to the press. "
    "When the ink had dried they were folded, gathered and sewn, and the books were sent down the river to the fair."
)


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not installed")


def docanalyze(*arguments, **options):
    return subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, **({"text": True} | options))


def read(image, **options):
    return docanalysis.analyze(image, **options).pages[0]


def texts(page):
    return [word.text for word in page.words]


def word_named(page, text):
    return next(word for word in page.words if word.text == text)


@pytest.fixture(scope="session")
def article():
    return docanalysis.analyze(SAMPLES / "page.tif", explain=True)


@pytest.fixture(scope="session")
def bibliography():
    return docanalysis.analyze(SAMPLES / "references.tif")
