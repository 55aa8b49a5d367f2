"""Bold type is heavier than the rest of its page, whatever the press and the scanner did to both."""

from __future__ import annotations

import numpy as np

from docanalysis.arrays import weighted_median
from docanalysis.fonts.omnichar import Appearance
from docanalysis.ocr.strip import FLAG

CLEAN_BODY = -6.0  # the network's bold logit for regular type that is neither starved nor flooded
FOLLOW = 0.55  # how far the boundary between regular and bold follows the page's own regular type
SIZE_WEIGHT = 4.0
MOST = 3.0  # beyond this the page is really set in bold


def judged_weight(words: Appearance) -> Appearance:
    logits = words.flags[:, FLAG["bold"]]
    # The lighter half of the page, since a catalogue may have as much bold as regular.
    lighter = logits <= weighted_median(logits, words.letters) + 1
    body, letters = weighted_median(logits[lighter], words.letters[lighter]), words.letters.sum()
    # Ink spreads by the same amount at any size, which makes small type look heavy.
    smaller = np.log(weighted_median(words.em, words.letters) / words.em).clip(-0.3, 0.3)
    boundary = np.clip(FOLLOW * (body - CLEAN_BODY), -1, MOST) + SIZE_WEIGHT * smaller
    return words.with_flag("bold", logits - boundary * letters / (letters + 60))
