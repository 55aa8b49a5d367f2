"""Bold type is heavier than the rest of its page, whatever the press and the scanner did to both."""

from __future__ import annotations

from docanalysis.cooperation.sheet import Sheet
from docanalysis.fonts.omnichar import Appearance


def judged_weight(sheet: Sheet) -> Appearance:
    return sheet.appearance
