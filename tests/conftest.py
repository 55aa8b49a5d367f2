import os
import random
import re
import shutil
import subprocess
import sys
from importlib.metadata import distribution
from pathlib import Path

import pytest
from lxml import etree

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


def official_schema(name):
    """The path of a published schema, from the folder that DOCANALYSIS_SCHEMAS names."""
    if not (path := Path(os.environ.get("DOCANALYSIS_SCHEMAS", "schemas"), name)).exists():
        pytest.skip(f"{name} is not in the folder that DOCANALYSIS_SCHEMAS names")
    return path


def assert_valid(path, schema_path):
    class Offline(etree.Resolver):
        def resolve(self, url, _, context):
            return self.resolve_filename(str(schema_path.with_name("xlink.xsd")), context) if "xlink" in url else None

    parser = etree.XMLParser()
    parser.resolvers.add(Offline())
    etree.XMLSchema(etree.parse(schema_path, parser)).assertValid(etree.parse(path))


def mutations(data, count=150):
    """Seeded damage: bytes lost, changed and repeated, and values and attributes swapped for awkward ones."""
    generator = random.Random(0)
    values = list(re.finditer(rb'[\w-]+="([^"]*)"', data))
    for _ in range(count):
        start = generator.randrange(len(data))
        stop, new = (
            start + generator.choice([1, 1, 30, len(data)]),
            generator.choice([b"", b"<", b"\xff", data[start : start + 40] * 2]),
        )
        if values and generator.random() < 0.7:
            start, stop = generator.choice(values).span(whole := generator.choice([0, 1, 1, 1]))
            new = (
                generator.choice([b"", b"-7", b"nan", b"inf", b"1e99", b"9" * 30, b"x y", b"0 0", b"0,0 1", b"f99"])
                * whole
            )
        yield data[:start] + new + data[stop:]
