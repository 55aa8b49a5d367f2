"""Looks a page's display type up in the search index, which holds far more faces than the text catalogue."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from docanalysis.arrays import Mask, softmax
from docanalysis.cooperation.sheet import Sheet
from docanalysis.fonts.catalogue import Entry

LARGER = 1.3  # than the page's usual type
FEW_WORDS = 40  # a page with fewer, such as a cover, is all display
CLOSE_FIT = 1.0  # squared deviation along each axis


def display_face(sheet: Sheet, words: Mask, stand_in: Entry) -> Entry | None:
    """The indexed face that some words are set in, if they are display type and one face fits closely."""
    ems = sheet.appearance.em
    if not words.any() or (len(sheet) > FEW_WORDS and np.median(ems[words]) < LARGER * np.median(ems)):
        return None
    from docanalysis.fonts.search import by_letters
    from docanalysis.fonts.search.cutting import Marks
    from docanalysis.fonts.search.index import shipped_index

    glyphs = {}
    for word in np.flatnonzero(words)[:12]:
        left, right = sheet.bounds[word].astype(int)
        text = sheet.tokens[word].text
        for character, (image, free) in zip(text, Marks(sheet.printed[:, left:right]).letters(text), strict=False):
            if free and character.isalnum():
                glyphs[character] = character, image, free
    if len(glyphs) < 5:
        return None
    scores, fit = by_letters(shipped_index(), list(glyphs.values())[:16])
    if fit > CLOSE_FIT or softmax(scores).max() < 0.4:
        return None
    found = shipped_index().listings[scores.argmax()]
    return replace(stand_in, face=found.face, family=found.family, x_height=found.x_height, source=found.source)
