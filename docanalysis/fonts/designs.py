"""The common name of the design that a free face stands in for."""

from __future__ import annotations

import re

# Design: the faces' own family names, and how common the design is in print (1 is any other).
_DESIGNS = {
    "Times": ("TeX Gyre Termes|Nimbus Roman|STIX ?General|Liberation Serif|Tempora|Tinos|Times", 60),
    "Arial Narrow": ("Liberation Sans Narrow|Arial Narrow", 3),
    "Helvetica": ("TeX Gyre Heros|Nimbus Sans|Helvetica", 20),
    "Arial": ("Liberation Sans|Arimo|Arial", 25),
    "Courier": ("TeX Gyre Cursor|Nimbus Mono|Courier|Liberation Mono", 15),
    "Calibri": ("Carlito|Calibri", 20),
    "Cambria": ("Caladea|Cambria", 10),
    "DejaVu Sans Mono": ("DejaVu Sans Mono", 3),
    "Verdana": ("DejaVu Sans|Verdana", 4),
    "Palatino": ("TeX Gyre Pagella|P052|QTPalatine|Palatino|Book Antiqua", 10),
    "Garamond": ("EB Garamond|Garamond|QTGaromand|Cormorant Garamond", 15),
    "Minion": ("Crimson|Cochineal|Minion", 8),
    "Myriad": ("Source Sans|Hind Madurai|Myriad", 4),
    "Open Sans Condensed": ("Open Sans Condensed", 1),
    "Open Sans": ("Open Sans", 5),
    "Baskerville": ("Baskerv|Libre Baskerville|QTBasker", 8),
    "Caslon": ("Libre Caslon|QTCaslan", 3),
    "Bembo": ("fbb|ETbb", 3),
    "Century Schoolbook": ("TeX Gyre Schola|C059|QTSchoolCentury", 5),
    "Bookman": ("TeX Gyre Bonum|URW Bookman|QTBookmann", 3),
    "Charter": ("XCharter|Bitstream Charter|Charis", 5),
    "Utopia": ("Utopia|Erewhon|Heuristica", 3),
    "Computer Modern Typewriter": ("Latin Modern Mono|CMU Typewriter", 8),
    "Computer Modern Sans": ("Latin Modern Sans|CMU Sans", 4),
    "Computer Modern": ("Latin Modern Roman|CMU Serif", 15),
    "Libertine": ("Linux Libertine|Libertinus Serif", 5),
    "Biolinum": ("Linux Biolinum|Libertinus Sans", 2),
    "Futura": ("QTFuture|League Spartan", 2),
    "Avant Garde": ("TeX Gyre Adventor|URW Gothic", 2),
    "Zapf Chancery": ("TeX Gyre Chorus|Z003", 1),
    "Gill Sans": ("Gillius", 2),
    "Optima": ("QTOptimum", 2),
    "Bodoni": ("Libre Bodoni|QTBodini|GFS Bodoni", 2),
    "Didot": ("Theano Didot", 2),
    "19th-century Modern": ("Old Standard|Theano Modern", 3),
    "Franklin Gothic": ("Libre Franklin", 2),
    "Rockwell": ("Arvo", 1),
    "Inconsolata": ("Inconsolata", 3),
    "Comic Sans": ("Comic Neue", 1),
    "Typewriter": ("GNU ?Typewriter", 3),
    "Letter Gothic": ("QTLetterGoth", 1),
    "OCR-B": ("OCR B", 1),
}


def design_of(family: str) -> str:
    return next((name for name, (faces, _) in _DESIGNS.items() if re.match(faces, family, re.IGNORECASE)), family)


def commonness(design: str) -> float:
    return _DESIGNS.get(design, ("", 1))[1]
