"""Computes catalogue entries from font files. No training is involved."""

from __future__ import annotations

from collections.abc import Iterable

import cv2
import numpy as np

from docanalysis.arrays import Floats
from docanalysis.fonts import specimen
from docanalysis.fonts.catalogue import QUANTUM, Catalogue, Entry
from docanalysis.fonts.characters import CHARACTERS
from docanalysis.fonts.descriptors import describe
from docanalysis.fonts.designs import design_of
from docanalysis.fonts.faces import EM, Typeface
from docanalysis.ocr import strip
from docanalysis.ocr.network import shipped_network
from docanalysis.ocr.sight import COLUMN, reduced

# Letters about as often as European prose has them.
_PROSE = (
    "The general question of modern printing was settled by Dumas, avec une lettre sur la forme, nicht durch kein Satz"
)


def _look(face: Typeface) -> Floats:
    fine, pens = specimen.draw(face, _PROSE)
    soft = cv2.GaussianBlur(fine, (0, 0), 1.1)
    columns = (pens[[character != " " for character in _PROSE]].mean(1) / COLUMN).astype(int)
    seen = shipped_network().run([reduced(fine), reduced(soft)])
    return np.mean([one.traits[columns, strip.LOOK].mean(0) for one in seen], 0)


def index_faces(faces: Iterable[tuple[Typeface, str]]) -> Catalogue:
    """A catalogue of faces, each given with where it can be had."""
    entries, looks, models, spreads, advances = [], [], [], [], []
    for face, source in faces:
        style = face.weight, face.italic, face.mono, face.serif, face.smallcaps
        entries.append(Entry(face.name, design_of(face.family), *style, round(face.x_height, 3), source))
        patches = specimen.glyph_patches(face)
        present = np.array([face.draw(character) is not None for character in CHARACTERS])
        looks.append(_look(face))
        models.append((describe(patches) / QUANTUM).round().clip(-127, 127).astype(np.int8))
        spreads.append((patches.spread / (specimen.fine_scale(face) * EM) * present).astype(np.float32))
        advances.append(specimen.advances(face).astype(np.float32))
    return Catalogue(entries, np.array(looks), np.stack(models, 1), np.stack(spreads, 1), np.stack(advances, 1))
