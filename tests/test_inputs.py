"""A page gives the same words however it is saved, and a bad file gets one line."""

import io
import struct
import zlib

import numpy as np
import pillow_heif
import pypdfium2
import pytest
from conftest import docanalyze, read
from PIL import Image, ImageOps

import docanalysis
from docanalysis.batch.inputs import PageRanges
from docanalysis.sources import read_image
from samples.typesetter import Sheet

TEXT = "Every file holds the same words."


@pytest.fixture(scope="module")
def grey():
    sheet = Sheet(200, 40, dpi=200)
    sheet.paragraph(TEXT, 10, 10, 190, 12)
    return sheet.image


def saved(image, format, **options):
    pillow_heif.register_heif_opener()
    image.save(file := io.BytesIO(), format, **options)
    return file.getvalue()


def turned_by_exif(image):
    exif = Image.Exif()
    exif[274] = 6
    return image.rotate(90, expand=True), exif


VARIANTS = {
    "group4": lambda im: saved(im.point(lambda v: v > 128 and 255, "1"), "TIFF", compression="group4"),
    "min-is-white": lambda im: saved(im, "TIFF", tiffinfo={262: 0}),
    "fax": lambda im: saved(im.resize((im.width, im.height // 2)), "TIFF", dpi=(200, 100)),
    "16-bit": lambda im: saved(Image.fromarray(np.asarray(im).astype(np.uint16) * 200 + 9000), "PNG"),
    "palette": lambda im: saved(im.convert("RGB").quantize(8), "PNG"),
    "ink in alpha": lambda im: saved(Image.merge("LA", (Image.new("L", im.size), ImageOps.invert(im))), "PNG"),
    "cmyk": lambda im: saved(im.convert("CMYK"), "JPEG"),
    "exif jpeg": lambda im: saved(turned_by_exif(im)[0], "JPEG", exif=turned_by_exif(im)[1]),
    "exif tiff": lambda im: saved(turned_by_exif(im)[0], "TIFF", exif=turned_by_exif(im)[1]),
    "jpeg 2000": lambda im: saved(im, "JPEG2000"),
    "webp": lambda im: saved(im, "WEBP"),
    "heic": lambda im: saved(im.convert("RGB"), "HEIF"),
    "pdf": lambda im: saved(im, "PDF", resolution=200),
    "pil": lambda im: im.convert("RGB"),
    "array": lambda im: np.asarray(im.convert("RGB")),
    "floats": lambda im: np.asarray(im) / 255,
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_any_ordinary_file(grey, variant):
    page = read(VARIANTS[variant](grey))
    assert page.text == TEXT
    assert (page.rotation, page.width, page.height) == (0, grey.width, pytest.approx(grey.height, abs=1))


def test_pdf_is_read_at_the_resolution_of_its_scan(grey):
    assert read_image(saved(grey, "PDF", resolution=150)).dpi == pytest.approx(150, abs=0.1)


def test_content_decides_and_names_are_free(grey, tmp_path):
    path = tmp_path / "pâge nº 1 & <2>.pdf"
    path.write_bytes(saved(grey, "PNG"))
    assert docanalyze(path, "-o", f"{tmp_path}/résultats/").returncode == 0
    document = docanalysis.load(tmp_path / "résultats" / "pâge nº 1 & <2>.xml")
    assert (document.source, document.text) == (str(path), TEXT)


def test_standard_input(grey):
    assert docanalyze("-", "--format", "txt", input=saved(grey, "TIFF"), text=False).stdout.decode() == TEXT + "\n"


def huge_claim():
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    return (
        b"\x89PNG\r\n\x1a\n"
        + chunk(b"IHDR", struct.pack(">IIBBBBB", 90_000, 90_000, 8, 0, 0, 0, 0))
        + chunk(b"IDAT", b"x")
    )


def huge_pdf():
    document = pypdfium2.PdfDocument.new()
    document.new_page(14_000, 14_000)
    document.save(file := io.BytesIO())
    return file.getvalue()


def locked_pdf():
    key = "<" + "ab" * 32 + ">"
    return (
        "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[]/Count 0>>endobj\n"
        f"3 0 obj<</Filter/Standard/V 1/R 2/P -4/O{key}/U{key}>>endobj\ntrailer<</Root 1 0 R/Encrypt 3 0 "
        f"R/ID[{key}{key}]>>"
    ).encode()


BAD = {
    "no such file": None,
    "empty": lambda im: b"",
    "not an image": lambda im: b"Dear reader,",
    "cut short": lambda im: saved(im, "PNG")[:1500],
    "damaged": lambda im: saved(im, "TIFF", compression="tiff_lzw")[:900],
    "PDF is damaged": lambda im: b"%PDF-1.7 and no more",
    "password": lambda im: locked_pdf(),
    "8,100 megapixels": lambda im: huge_claim(),
    "over the limit": lambda im: huge_pdf(),
}


@pytest.mark.parametrize("cause", BAD)
def test_bad_file_gets_one_line_and_loses_nothing(grey, tmp_path, cause):
    path, output = tmp_path / "page.tif", tmp_path / "out.xml"
    if BAD[cause]:
        path.write_bytes(BAD[cause](grey))
    output.write_text("earlier result")
    result = docanalyze(path, "-o", output)
    (line,) = result.stderr.splitlines()
    assert result.returncode == 3
    assert f"{path}: " in line
    assert cause in line
    assert output.read_text() == "earlier result"
    assert {file.name for file in tmp_path.iterdir()} <= {"page.tif", "out.xml"}


@pytest.mark.parametrize(("text", "numbers"), [("3-5,9", [3, 4, 5, 9]), (" 2 , 10- ", [2, 10, 11]), ("1–2,", [1, 2])])
def test_page_ranges(text, numbers):
    assert [number for number in range(12) if number in PageRanges.parse(text)] == numbers


@pytest.mark.parametrize("text", ["", "0", "5-3", "a", "1;2", "-"])
def test_bad_page_ranges(text):
    with pytest.raises(docanalysis.DocanalysisError, match="3-10,15"):
        PageRanges.parse(text)
