"""Font search, users' catalogues, and the thesis's classifiers."""

import io
import shutil
import string
from contextlib import suppress

import numpy as np
import pytest
from conftest import HANKEN, HANKEN_FACES, PROSE, SAMPLES, docanalyze, mutations, read
from fontTools import ttLib
from PIL import Image, ImageOps

import docanalysis
from docanalysis import identify_font
from docanalysis.arrays import kmeans
from docanalysis.classifiers import CLASSIFIERS
from docanalysis.fonts import library
from docanalysis.fonts.faces import Face
from docanalysis.fonts.search import by_silhouette, by_snippets, snippets
from docanalysis.fonts.search.index import shipped_index
from docanalysis.fonts.search.query import Query
from docanalysis.fonts.search.samplers import SAMPLERS
from samples.typesetter import MONO, SANS, SERIF, TIMES, Sheet


def crop(text, faces, size=20):
    sheet = Sheet(12 * size, 4 * size, faces=faces)
    sheet.paragraph(text, 4, 2, 11 * size, size, align="left")
    return sheet


def names(match):
    return {match.face, *match.aliases}


def test_the_index_is_large():
    assert len(shipped_index().listings) >= 3700


@pytest.mark.parametrize("given", [True, False])
@pytest.mark.parametrize(
    "picture",
    [
        lambda sheet: sheet.image,
        lambda sheet: ImageOps.invert(sheet.image),
        lambda sheet: sheet.scanned(),
        lambda sheet: sheet.image.crop(ImageOps.invert(sheet.image).getbbox()),
    ],
    ids=["clean", "inverted", "scanned", "tight"],
)
def test_identify(picture, given):
    matches = identify_font(picture(crop("<b>Hamburg 42</b>", SERIF)), "Hamburg 42" if given else None)
    assert "DejaVu Serif Bold" in names(matches[0])
    assert (len(matches), matches[0].method, matches[0].source[:6]) == (5, "letters", "fonts-")
    assert matches[0].p > 0.5 > matches[1].p >= matches[4].p


def test_several_lines():
    assert "DejaVu Sans Mono Book" in names(identify_font(crop("quartz and | vexing jumps", MONO).image)[0])


def test_a_silhouette_needs_no_whole_letters():
    image = np.array(crop("<i>qzfgkxawe</i>", SERIF, 25).image)
    image[::3] = image[:, ::3] = 255
    index = shipped_index()
    scores = by_silhouette(index, Query(image, "qzfgkxawe"), np.arange(len(index.listings)))
    assert "DejaVu Serif Italic" in names(index.listings[scores.argmax()])


def test_a_letter_spaced_word_keeps_its_face():
    ink = 255 - np.asarray(crop("Hamburg", SERIF).image)
    spaced = np.repeat(ink, np.where(ink.any(0), 1, 3), 1)
    assert "DejaVu Serif Book" in names(identify_font(255 - spaced, "Hamburg")[0])


def test_snippets_need_no_reading():
    scores = by_snippets(shipped_index(), Query(np.asarray(crop("qzfgkxawe", SERIF, 25).image)).marks)
    assert any("DejaVu Serif Book" in names(shipped_index().listings[face]) for face in np.argsort(-scores)[:5])


def test_the_search_turns_to_snippets_when_the_letters_fit_nothing():
    matches = identify_font(crop("qzfgkxawe", SERIF, 25).image, "ЖЩЮЯФДЛБЦ")
    assert matches[0].method == "snippets"
    assert any("DejaVu Serif Book" in names(match) for match in matches)


@pytest.mark.parametrize("sampler", SAMPLERS)
def test_each_sampler_and_distance_tells_three_faces_apart(sampler):
    alphabets = [
        [Face(faces[0]).draw(letter).ink for letter in string.ascii_lowercase] for faces in (TIMES, SANS, MONO)
    ]
    known = [snippets.take_snippets(glyphs, SAMPLERS[sampler], 50).patches for glyphs in alphabets]
    vocabulary = kmeans(np.random.default_rng(0).permutation(np.vstack(known)), 400, 5)
    histograms = np.column_stack([snippets.histogram(patches, vocabulary) for patches in known])
    (marks,) = Query(np.asarray(crop("abdeghkmnprtuwy", TIMES).image)).marks
    asked = snippets.take_snippets(map(marks.image, range(len(marks))), SAMPLERS[sampler], 50).patches
    for distance in snippets.DISTANCES.values():
        assert distance(snippets.histogram(asked, vocabulary), histograms).argmin() == 0
    serif = np.repeat([True, False], [len(known[0]), len(known[1])])
    assert snippets.serif_votes(asked, np.vstack(known[:2]), serif).mean() > 0.52


def test_weight_filter():
    regular, bold = (snippets.take_snippets(Face(path).draw(c).ink for c in "aceosu").weights for path in SANS[:2])
    assert snippets.of_fitting_weight(bold, np.array([(w.min(), w.max()) for w in (regular, bold)])).tolist() == [
        False,
        True,
    ]


def test_a_blank_image_is_refused():
    with pytest.raises(docanalysis.DocanalysisError, match="no letters"):
        identify_font(Image.new("L", (200, 60), 255))


def test_a_title_gets_its_name_from_the_index():
    condensed = (HANKEN_FACES[0].with_name("HankenGrotesk-Light.otf"),) * 4
    for faces, match in (((TIMES[0].with_name("cmss10.ttf"),) * 4, "exact"), (condensed, "similar")):
        sheet = Sheet(360, 200)
        y = sheet.paragraph("Printing Workshop", 20, 10, 320, 26, faces=faces)
        sheet.paragraph(f"{PROSE} {PROSE}", 20, y + 8, 320)
        words = read(sheet.scanned()).words
        assert (words[0].font.match, words[5].font.family) == (match, "Times")


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fonts")
    collection = ttLib.TTCollection()
    collection.fonts = [ttLib.TTFont(path) for path in HANKEN_FACES[1:3]]
    collection.save(folder / "pair.ttc")
    shutil.copy(HANKEN_FACES[0], folder)
    shutil.copy(TIMES[0].with_name("STIXSizOneSymReg.ttf"), folder / "symbols.ttf")
    (folder / "broken.otf").write_bytes(HANKEN_FACES[0].read_bytes()[:300])
    return folder / "my.catalogue", docanalyze("fonts", "build", folder, "-o", folder / "my.catalogue")


def test_build_and_list(built):
    path, result = built
    assert result.returncode == 0
    assert "broken.otf: not a scalable font" in result.stderr and "symbols.ttf: the font does not draw" in result.stderr
    listed = [line.split("\t")[0] for line in docanalyze("fonts", "list", path).stdout.splitlines()]
    assert listed == ["Hanken Grotesk", "Hanken Grotesk Bold", "Hanken Grotesk Italic"]


def test_identify_command_with_a_catalogue_and_a_sheet(built, tmp_path):
    crop("<i>Hamburg</i>", HANKEN_FACES).image.save(tmp_path / "crop.png")
    result = docanalyze("fonts", "identify", tmp_path / "crop.png", "--fonts", built[0], "-o", tmp_path / "sheet.png")
    assert result.stdout.split("\t")[1] == "Hanken Grotesk Italic"
    assert len(result.stdout.splitlines()) == 5
    assert (np.asarray(Image.open(tmp_path / "sheet.png"))[160:220] < 50).mean() > 0.01


@pytest.mark.parametrize("which", ["fresh", "stored with other networks"])
def test_a_catalogue_serves_pages(built, which):
    path = built[0] if which == "fresh" else SAMPLES.parent / "tests/stored/version-1.catalogue"
    font = read(crop("The printer set every page by hand", HANKEN_FACES, 12).scanned(), fonts=[path]).words[1].font
    assert (font.face, font.match) == ("Hanken Grotesk", "exact")


def test_damaged_catalogues_are_refused(tmp_path):
    library.Library([library.StoredFace.of(Face(HANKEN / "HankenGrotesk-Light.otf"))]).write(file := io.BytesIO())
    opened = 0
    for data in mutations(file.getvalue(), 100):
        (tmp_path / "x.catalogue").write_bytes(data)
        with suppress(docanalysis.DocanalysisError):
            opened += len(next(library.open_fonts([tmp_path / "x.catalogue"])).catalogue)
    assert opened < 30


@pytest.mark.parametrize("name", CLASSIFIERS)
def test_classifiers_learn_a_users_glyphs(name):
    generator, face = np.random.default_rng(0), Face(SANS[0])
    labels = list("oxLT") * 30
    train, test = (
        [face.draw(c).ink > generator.uniform(20, 235, face.draw(c).ink.shape) for c in labels] for _ in range(2)
    )
    classifier = CLASSIFIERS[name]().fit(train, labels)
    assert np.mean(np.array(classifier.predict(test)) == labels) > 0.9
    assert classifier.predict_probabilities(test[:3]).sum(1) == pytest.approx(1)


def test_joined_writing_is_cut_to_the_size_of_letters():
    sheet = crop("<u>qzfgkxawepy</u>", SERIF, 25)
    (marks,) = Query(np.asarray(sheet.image)).marks
    assert max(image.shape[1] / len(image) for image in map(marks.image, range(len(marks)))) > 3
    assert max(image.shape[1] / len(image) for image in marks.letter_sized()) < 2


def test_of_a_whole_page_the_body_type_is_named():
    sheet = Sheet(400, 300, faces=SERIF)
    sheet.paragraph("<b>A Heading Across the Columns</b>", 20, 20, 360, 18, faces=SANS)
    for left in (20, 210):
        sheet.paragraph(f"{PROSE} {PROSE}", left, 60, 170)
    assert "DejaVu Serif Book" in names(identify_font(sheet.scanned(1.5))[0])
