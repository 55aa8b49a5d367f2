"""Font search among Debian's faces and altered copies of them: python -m benchmarks.search FOLDER (see
training.debian).
"""

import argparse
import pickle
import random
import string
import time
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from benchmarks import snippets
from docanalysis import DocanalysisError, identify_font
from docanalysis.fonts.faces import Face, Raster
from docanalysis.fonts.library import Library, StoredFace, rasters_of
from docanalysis.fonts.search import by_snippets
from docanalysis.fonts.search.index import SearchIndex, shipped_basis, shipped_index
from docanalysis.fonts.search.query import Query

TOTAL = 9809  # as in the thesis
CHANGES = [(0.82, 0), (1.2, 0), (1, 0.2)]  # width and slant of the copies


def indexed_faces(folder):
    """The listing, rasters and file of each face in the shipped index."""
    if not (saved := folder / "indexed.pickle").exists():
        faces = []
        for listing in shipped_index().listings:
            path = (folder / listing.source if (folder / listing.source).is_dir() else Path("/")) / listing.file
            faces.append(
                (listing, rasters_of(next(one for one in Face.all_in(path) if one.name == listing.face)), path)
            )
        saved.write_bytes(pickle.dumps(faces))
    return pickle.loads(saved.read_bytes())


def changed(ink, width, slant):
    if (width, slant) == (1, 0):
        return ink
    ink = cv2.resize(np.pad(ink, 2), None, fx=3, fy=3, interpolation=cv2.INTER_CUBIC)
    size = int(ink.shape[1] * width + slant * len(ink)) // 3 * 3 + 3, len(ink)
    ink = cv2.warpAffine(ink, np.array([[width, -slant, slant * len(ink)], [0, 1, 0]], float), size)
    return cv2.resize(ink, None, fx=1 / 3, fy=1 / 3, interpolation=cv2.INTER_AREA)


def changed_raster(raster, width, slant):
    left = width * (raster.left - 2) + slant * (raster.top - len(raster.ink) - 2)
    return Raster(changed(raster.ink, width, slant), left, raster.top + 2, width * raster.advance)


def drawn(face, change, text, worn=False):
    """Clean at 90 px/em, where the index has 64; or worn at 50 px/em, which is 12 pt at 300 dpi."""
    listing, _, path = face
    index = next(one.index for one in Face.all_in(path) if one.name == listing.face)
    font = ImageFont.truetype(path, 200 if worn else 180, index, layout_engine=ImageFont.Layout.BASIC)
    left, top, right, bottom = font.getbbox(text)
    image = Image.new("L", (right - left + 80, bottom - top + 80))
    ImageDraw.Draw(image).text((40 - left, 40 - top), text, 255, font)
    ink = changed(np.asarray(image), *change)
    ink = cv2.resize(ink, None, fx=0.25 if worn else 0.5, fy=0.25 if worn else 0.5, interpolation=cv2.INTER_AREA)
    if not worn:
        return 255 - ink
    soft = cv2.GaussianBlur(ink / 255, (0, 0), random.uniform(0.6, 1.1)) + np.random.normal(0, 0.05, ink.shape)
    return (
        (soft < random.uniform(0.38, 0.55)) * 255 if random.random() < 0.5 else (230 - 180 * soft).clip(0, 255)
    ).astype(np.uint8)


def letters(count):
    return "".join(random.sample(string.ascii_lowercase, count))


def filled_index(faces, folder):
    """The shipped index with copies added up to TOTAL, and for each entry its face and change."""
    copies = random.Random(0).sample(
        [(number, change) for number in range(len(faces)) for change in CHANGES], TOTAL - len(faces)
    )
    if not (saved := folder / "copies.pickle").exists():
        records = [
            shipped_basis().record({letter: changed_raster(one, *change) for letter, one in faces[number][1].items()})
            for number, change in copies
        ]
        saved.write_bytes(pickle.dumps(SearchIndex.of([faces[number][0] for number, _ in copies], records)))
    index = SearchIndex.joined([shipped_index(), pickle.loads(saved.read_bytes())])
    return index, [(number, (1, 0)) for number in range(len(faces))] + copies


def measure(name, index, entries, faces, queries):
    index = replace(
        index, listings=[listing._replace(face=str(number)) for number, listing in enumerate(index.listings)]
    )

    def public(image, text):
        try:
            return [int(match.face) for match in identify_font(image, text, fonts=index)]
        except DocanalysisError:  # hairlines may leave no ink
            return []

    def snippets_alone(image, _):
        return np.argsort(-by_snippets(index, Query(image).marks))[:5].tolist()

    for label, count, worn, given, method in (
        ("text given, clean", 4, False, True, public), ("text given, clean", 9, False, True, public),
        ("text given, worn", 9, True, True, public), ("no text, clean", 9, False, False, public),
        ("snippets alone, clean", 9, False, False, snippets_alone),
        ("snippets alone, clean", 26, False, False, snippets_alone),
    ):  # fmt: skip
        random.seed(1)
        np.random.seed(1)
        ranks, seconds = [], []
        for number in random.sample(range(len(entries)), queries):
            image = drawn(faces[entries[number][0]], entries[number][1], text := letters(count), worn)
            started = time.perf_counter()
            found = method(image, text if given else None)
            seconds.append(time.perf_counter() - started)
            ranks.append(found.index(number) if number in found else 5)
        top_1, top_5 = (100 * np.mean(np.array(ranks) < top) for top in (1, 5))
        print(
            f"{name}: {label}, {count} letters: top-1 {top_1:.1f} top-5 {top_5:.1f}, median "
            f"{1000 * np.median(seconds):.1f} ms",
            flush=True,
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--queries", type=int, default=400)
    parser.add_argument("--parts", nargs="+", default=["distinct", "filled", "thesis", "speed"])
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    faces = indexed_faces(arguments.folder)
    if "distinct" in arguments.parts:
        measure(
            f"{len(faces)} distinct",
            shipped_index(),
            [(number, (1, 0)) for number in range(len(faces))],
            faces,
            arguments.queries,
        )
    if "filled" in arguments.parts:
        measure(f"{TOTAL} with copies", *filled_index(faces, arguments.folder), faces, arguments.queries)
    if "thesis" in arguments.parts:
        snippets.report(faces, lambda face, count: drawn(face, (1, 0), letters(count)))
    if "speed" in arguments.parts:
        started = time.perf_counter()
        Library([StoredFace.of(Face(path)) for _, _, path in faces[:: len(faces) // 100]]).computed()
        print(f"indexing: {len(faces[:: len(faces) // 100]) / (time.perf_counter() - started):.0f} faces a second")
