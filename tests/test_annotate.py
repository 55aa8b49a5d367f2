import os
import re
import subprocess
from contextlib import suppress

import pytest
from conftest import SAMPLES, assert_valid, docanalyze, mutations, needs, official_schema
from lxml import etree

import docanalysis
from docanalysis.annotation import annotate
from docanalysis.formats import extension
from samples.typesetter import Sheet

STYLED = {
    "alto": lambda tree, style: [s.get("CONTENT") for s in tree.iter("{*}String") if style[:4] in s.get("STYLE", "")],
    "page": lambda tree, style: [
        w.findtext("{*}TextEquiv/{*}Unicode")
        for w in tree.iter("{*}Word")
        if w.find("{*}TextStyle").get(style) == "true"
    ],
    "hocr": lambda tree, style: [e.text for e in tree.iter("{*}strong" if style == "bold" else "{*}em")],
}


@pytest.fixture(scope="module")
def image(tmp_path_factory):
    sheet = Sheet(240, 60, dpi=254)
    sheet.paragraph(
        "Every <b>printer</b> kept his letters in <i>wooden</i> cases and his paper under lock and key.",
        10,
        10,
        220,
        11,
    )
    sheet.scanned(0.6).save(path := tmp_path_factory.mktemp("scan") / "page.png", dpi=(254, 254))
    return path


def unstyled(image, folder, format, lines_only=False):
    """As another engine would write it, with a reading and an element of its own."""
    docanalysis.analyze(image, detail="words").save(path := folder / f"given.{extension(format)}")
    tree = etree.parse(path)
    etree.strip_elements(tree, "{*}Styles", "{*}TextStyle")
    etree.strip_attributes(tree, "STYLE", "STYLEREFS")
    etree.strip_tags(tree, "{*}em", "{*}strong")
    if lines_only:
        etree.strip_elements(tree, "{*}Word", "{*}SP")
        for line in tree.iter("{*}TextLine") if format == "alto" else ():
            line[0].attrib.update(
                {**line.attrib, "ID": line[0].get("ID"), "CONTENT": " ".join(s.get("CONTENT") for s in line)}
            )
            del line[1:]
        for word in tree.xpath("//*[@class='ocrx_word']"):
            word.tag = "word"
        etree.strip_tags(tree, "word")
    tree.getroot().append(etree.Comment(" theirs "))
    text = etree.tostring(tree, encoding="unicode").replace("printer", "prInter")
    path.write_text(re.sub(r"; x_font [^;]*; x_fsize \d+", "", text), "utf-8")
    return path


def assert_styled(data, format):
    tree = etree.fromstring(data)
    assert (STYLED[format](tree, "bold"), STYLED[format](tree, "italic")) == (["prInter"], ["wooden"])


@pytest.mark.parametrize("lines_only", [False, True])
@pytest.mark.parametrize("format", STYLED)
def test_styles_are_added_once_and_all_else_is_kept(image, tmp_path, format, lines_only):
    given, output = unstyled(image, tmp_path, format, lines_only), tmp_path / "out.xml"
    assert docanalyze("annotate", given, "--image", image, "-o", output).returncode == 0
    assert_styled(output.read_bytes(), format)
    assert annotate(output, image) == output.read_bytes()
    before, after = etree.parse(given), etree.parse(output)
    ids = before.xpath("//@ID | //@id")
    assert [name for name in after.xpath("//@ID | //@id") if name in ids] == ids
    assert "<!-- theirs -->" in output.read_text()
    if format == "hocr":
        assert "".join(before.getroot().itertext()) == "".join(after.getroot().itertext())
    else:
        assert_valid(output, official_schema({"alto": "alto-4-4.xsd", "page": "pagecontent-2019-07-15.xsd"}[format]))


@pytest.mark.parametrize(("unit", "per_pixel", "version"), [("mm10", 1, 2), ("inch1200", 1200 / 254, 3)])
def test_older_alto_in_other_units(image, tmp_path, unit, per_pixel, version):
    path = unstyled(image, tmp_path, "alto")
    text = re.sub(
        r'(?<=POS=")\d+|(?<=WIDTH=")\d+|(?<=HEIGHT=")\d+',
        lambda value: f"{int(value[0]) * per_pixel:.1f}",
        path.read_text(),
    )
    path.write_text(
        text.replace(">pixel<", f">{unit}<")
        .replace("ns-v4", f"ns-v{version}")
        .replace("<Layout>", "<Odd keep='me'/><Layout>")
    )
    assert_styled(data := annotate(path, image), "alto")
    assert all(part in data.decode() for part in (f"ns-v{version}", '<Odd keep="me"/>', 'FONTSIZE="11"'))


def test_page_2013(image, tmp_path):
    path = unstyled(image, tmp_path, "page")
    path.write_text(path.read_text().replace("2019-07-15", "2013-07-15"))
    assert_styled(data := annotate(path, image), "page")
    assert b"xHeight" not in data


def test_hocr_that_is_only_html(image, tmp_path):
    path = unstyled(image, tmp_path, "hocr")
    path.write_text(path.read_text().replace("<body>", "<body><br>"))
    assert re.findall(r"<strong>(\w+)", annotate(path, image).decode()) == ["prInter"]


def test_the_wrong_image_is_refused(image, tmp_path):
    path = unstyled(image, tmp_path, "alto")
    result = docanalyze("annotate", path, "--image", SAMPLES / "page.tif")
    assert (result.returncode, result.stdout) == (3, "")
    assert "847 × 212" in result.stderr
    other = Sheet(240, 60, dpi=254)
    other.paragraph("Something altogether different.", 60, 42, 170, 9)
    with pytest.raises(docanalysis.DocanalysisError, match="right page"):
        annotate(path, other.image)


def test_entities_are_not_read(image, tmp_path):
    (tmp_path / "secret").write_text("hidden")
    path = unstyled(image, tmp_path, "alto")
    path.write_text(
        f'<!DOCTYPE alto [<!ENTITY x SYSTEM "{(tmp_path / "secret").as_uri()}">]>'
        + path.read_text().replace("<fileName>", "<fileName>&x;")
    )
    data = annotate(path, image)
    assert b"&x;" in data and b"hidden" not in data


@pytest.mark.parametrize("format", STYLED)
def test_damaged_files_are_refused_or_annotated(image, tmp_path, format):
    path, done = unstyled(image, tmp_path, format, lines_only=format == "page"), 0
    for data in mutations(path.read_bytes(), 80):
        path.write_bytes(data)
        with suppress(docanalysis.DocanalysisError):
            done += bool(annotate(path, image))
    assert 0 < done < 80


@needs("tesseract")
@pytest.mark.parametrize("format", ["alto", "hocr"])
def test_tesseracts_own_files(image, tmp_path, format):
    data = subprocess.check_output(["tesseract", image, "-", format], env=os.environ | {"OMP_THREAD_LIMIT": "1"})
    (tmp_path / "given").write_bytes(data.replace(b"printer", b"prInter"))
    assert_styled(annotate(tmp_path / "given", image), format)
