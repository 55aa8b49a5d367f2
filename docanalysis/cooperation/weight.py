"""Bold type is heavier than the rest of its page, whatever the press and the scanner did to both."""

from __future__ import annotations

import cv2
import numpy as np

from docanalysis.arrays import Floats, Mask, sigmoid, weighted_median
from docanalysis.cooperation.sheet import Sheet
from docanalysis.fonts.omnichar import Appearance
from docanalysis.ocr.strip import FLAG

# A logistic model, fitted to real catalogues and to rasterised articles.
NETWORK, STROKE, SIZE, BIAS = 0.8, 24.0, -8.5, -5.6
BOLD_PAGE = 2.0  # the network's logit beyond which even the lighter half of a page is bold
ITALIC_LIGHTER = 0.1  # than its roman, in log units
OWN_ROWS = slice(3, -2)  # of a fine strip; the next lines reach into the others
_CROSS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))


def _stroke_excess(sheet: Sheet, regular: Mask) -> Floats:
    """How much more ink a word has along its strokes than the same letters in the regular words, in log units."""
    glyphs = sheet.glyphs
    # Ink as scanned also shows how dark a thin stroke is; at full contrast it is fair to coloured text.
    scanned, stretched = (
        glyphs.ink(image[OWN_ROWS]) for image in (np.hstack([sight.fine for sight in sheet.sights]), sheet.printed)
    )
    outline = glyphs.ink(cv2.morphologyEx(sheet.printed, cv2.MORPH_GRADIENT, _CROSS)[OWN_ROWS])
    widths = np.log(scanned**0.6 * stretched**0.4 / outline * sheet.steps[glyphs.owner])
    widths += ITALIC_LIGHTER * (sheet.appearance.flags[glyphs.owner, FLAG["italic"]] > 0)
    telling = glyphs.alphanumeric + 1e-3
    reference = telling * regular[glyphs.owner]
    widths -= np.average(widths, weights=reference)
    letter = np.unique(list(glyphs.text), return_inverse=True)[1]
    widths -= (np.bincount(letter, widths * reference) / (np.bincount(letter, reference) + 1))[letter]
    return (glyphs.total(widths * telling) / glyphs.total(telling)).clip(-0.6, 0.6)


def judged_weight(sheet: Sheet) -> Appearance:
    words = sheet.appearance
    logits = words.flags[:, FLAG["bold"]]
    # The lighter half of the page, since a catalogue may have as much bold as regular.
    lighter = logits <= weighted_median(logits, words.letters) + 1
    body = weighted_median(logits[lighter], words.letters[lighter])
    regular = logits < max(body + 3.5, -3)
    size = np.log(words.em / weighted_median(words.em[regular], words.letters[regular])).clip(-0.7, 0.7)
    relative = NETWORK * logits + STROKE * _stroke_excess(sheet, regular) + SIZE * size + BIAS
    letters = words.letters[regular].sum()
    trust = letters / (letters + 30) * sigmoid(np.array(2 * (BOLD_PAGE - body)))
    return words.with_flag("bold", logits + trust * (relative - logits))
