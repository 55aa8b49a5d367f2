"""The free faces that the network and the built-in catalogue are made from, as listed in faces.tsv."""

from __future__ import annotations

import csv
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from docanalysis.errors import InputError
from docanalysis.fonts.faces import Face, font_files

SHARE = Path("/usr/share")


@dataclass(frozen=True)
class Supplied:
    face: Face
    package: str
    in_catalogue: bool
    frequency: float


@cache
def supplied_faces() -> list[Supplied]:
    found = []
    with Path(__file__).with_name("faces.tsv").open() as table:
        for package, pattern, use, frequency in list(csv.reader(table, delimiter="\t"))[1:]:
            paths = list(font_files(sorted(SHARE.glob(pattern))))
            if not paths:
                raise SystemExit(f"no font matches {pattern}: install the Debian package {package}")
            for path in paths:
                try:
                    found.append(Supplied(Face(path), package, use == "catalogue", float(frequency)))
                except InputError:
                    continue  # a pattern may catch a family's ornaments or initials
    return found
