"""A user's fonts, for page analysis and for search, and the catalogue file that stores them.

The file holds each face's glyph rasters as well as what was computed from them, so that a release with other
networks can compute that anew.
"""

from __future__ import annotations

import json
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from docanalysis.arrays import Pixels
from docanalysis.data import DATA
from docanalysis.errors import InputError
from docanalysis.fonts.catalogue import Catalogue
from docanalysis.fonts.characters import CHARACTERS
from docanalysis.fonts.designs import design_of
from docanalysis.fonts.faces import Face, Raster, Typeface, font_files
from docanalysis.fonts.indexing import index_faces
from docanalysis.fonts.search.index import Listing, SearchIndex, shipped_basis
from docanalysis.fonts.search.letters import LETTERS

VERSION = 1


def rasters_of(face: Typeface) -> dict[str, Raster]:
    return {letter: raster for letter in LETTERS if (raster := face.draw(letter))}


def listing_of(face: Typeface, source: str, file: str) -> Listing:
    return Listing(
        face.name,
        design_of(face.family),
        (),
        source,
        file,
        face.bold,
        face.italic,
        face.serif,
        face.mono,
        round(face.x_height, 3),
    )


@cache
def _fingerprint() -> int:
    """Of everything that computed values depend on."""
    return zlib.crc32(b"".join((DATA / name).read_bytes() for name in ("line.onnx", "glyph.onnx", "search.basis")))


class StoredFace(Typeface):
    """A face that is only its names and rasters."""

    def __init__(self, family: str, style: str, weight: int, file: str, rasters: dict[str, Raster]) -> None:
        self.family, self.style, self.weight, self.file, self.rasters = family, style, weight, file, rasters

    @classmethod
    def of(cls, face: Face) -> StoredFace:
        rasters = {character: raster for character in CHARACTERS if (raster := face.draw(character))}
        return cls(face.family, face.style, face.weight, str(face.path.resolve()), rasters)

    def draw(self, character: str) -> Raster | None:
        return self.rasters.get(character)


@dataclass
class Library:
    faces: Sequence[StoredFace]

    @cached_property
    def catalogue(self) -> Catalogue:
        return index_faces((face, Path(face.file).name) for face in self.faces)

    @cached_property
    def index(self) -> SearchIndex:
        listings = [listing_of(face, face.file, face.file) for face in self.faces]
        return SearchIndex.of(listings, [shipped_basis().record(rasters_of(face)) for face in self.faces])

    def computed(self) -> Library:
        _ = self.catalogue, self.index
        return self

    @classmethod
    def joined(cls, parts: Sequence[Library]) -> Library:
        library = cls([face for part in parts for face in part.faces])
        library.catalogue = Catalogue.joined([part.catalogue for part in parts])
        library.index = SearchIndex.joined([part.index for part in parts])
        return library

    def write(self, file: BinaryIO) -> None:
        faces = [
            [
                face.family,
                face.style,
                face.weight,
                face.file,
                {c: [*r.ink.shape, r.left, r.top, r.advance] for c, r in face.rasters.items()},
            ]
            for face in self.faces
        ]
        header = json.dumps({"version": VERSION, "computed_with": _fingerprint(), "faces": faces}).encode()
        arrays = {
            "header": np.frombuffer(header, np.uint8),
            "ink": np.concatenate([r.ink.ravel() for face in self.faces for r in face.rasters.values()]),
        }
        arrays |= {f"page_{name}": array for name, array in self.catalogue.arrays().items()} | self.index.arrays()
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for name, array in arrays.items():
                with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                    np.save(member, array, allow_pickle=False)

    @classmethod
    def read(cls, path: Path) -> Library:
        try:
            with np.load(path, allow_pickle=False) as arrays:
                header = json.loads(arrays["header"].tobytes())
                if header["version"] != VERSION:
                    raise InputError(f"{path}: catalogue version {header['version']!r} needs a newer docanalysis")
                library = cls(list(_stored_faces(header["faces"], arrays["ink"])))
                if header["computed_with"] == _fingerprint():
                    library.catalogue = Catalogue.from_arrays(
                        {name.removeprefix("page_"): arrays[name] for name in arrays if name.startswith("page_")}
                    )
                    library.index = SearchIndex.from_arrays(arrays)
                return library
        except (
            OSError,
            ValueError,
            KeyError,
            TypeError,
            EOFError,
            RuntimeError,
            zipfile.BadZipFile,
            zlib.error,
        ) as error:
            raise InputError(f"{path}: not a catalogue, or a damaged one") from error


def _stored_faces(faces: list[Any], ink: Pixels) -> Iterator[StoredFace]:
    start = 0
    for family, style, weight, file, glyphs in faces:
        rasters = {}
        for character, (rows, columns, left, top, advance) in glyphs.items():
            rasters[character] = Raster(ink[start : start + rows * columns].reshape(rows, columns), left, top, advance)
            start += rows * columns
        yield StoredFace(family, style, weight, file, rasters)


def faces_in(files: Iterable[Path], skipped: Callable[[InputError], object]) -> Iterator[StoredFace]:
    for file in files:
        try:
            yield from [StoredFace.of(face) for face in Face.all_in(file)]
        except InputError as error:
            skipped(error)


def open_fonts(paths: Iterable[Path]) -> Iterator[Library]:
    """A library for each catalogue, font file or folder. What is no text font in a folder is passed over."""
    for path in paths:
        if path.suffix == ".catalogue" and path.is_file() or zipfile.is_zipfile(path):
            yield Library.read(path)
            continue
        failures = [InputError(f"{path}: no font files in this folder")]
        if not (faces := list(faces_in(font_files([path]), failures.append))):
            raise failures[-1]
        yield Library(faces)
