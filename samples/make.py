"""Makes the sample pages and their truth: python -m samples.make. The texts, names and works in them are invented."""

import json
import re
import textwrap
from pathlib import Path

from samples.typesetter import SERIF, Sheet

BODY = [
    "A printed page says more than its words. The compositor puts a title in <i>italic</i>, a headword in <b>bold</b> "
    "and a cited author in <sc>Small Capitals</sc>, and every reader takes the hint without a thought. A program that "
    "returns only the letters has thrown away what told the parts of an entry apart.<sup>1</sup>",
    "The loss is greatest in works of reference. In a dictionary the typeface is the only sign of where the grammar "
    "ends and the sense begins; in a sale catalogue it divides the painter from the picture. Editors who convert such "
    "books spend more hours on restoring the styles than on correcting the text.",
    "We compared 48 volumes, printed between 1840 and 1965 in five languages. Nearly all of them use no more than six "
    "fonts on a page, and 93% of their lines hold three or fewer. A reader that has seen one page of a book has "
    "therefore seen most of its type.",
    "Each volume was scanned at 300 dpi and cut into lines. One program proposed a font for every word without knowing "
    "its letters, and a second tried to read the word in that font. Where the second failed, the first was "
    "asked again. "
    "The scripts are started with <tt>compare --all</tt> and need no network.",
    "Words that both programs accepted were kept as specimens. After a few hundred of them the specimens described the "
    "book’s own type better than any catalogue could, with its worn serifs and its filled counters, as in the French "
    "<i>Répertoire des métiers</i> or the German <i>Wörterbuch für Setzer</i>.",
]
REFERENCES = [
    "<sc>Arden</sc>, M. and <sc>Okafor</sc>, T. (1998). Weight and slope in dictionary typography. <i>Journal "
    "of Printing Studies</i>, <b>12</b>(3), 201–219.",
    "<sc>Bellamy</sc>, R. (1974). <i>The Compositor’s Day</i>. London: Harrow Press.",
    "<sc>Castellanos</sc>, I., <sc>Nowak</sc>, P. and <sc>Lindqvist</sc>, E. (2011). Learning the fonts of a "
    "book from its own pages. "
    "In <i>Proceedings of the Workshop on Printed Heritage</i>, pp. 44–51. Lisbon: Tejo.",
    "<sc>Dufresne</sc>, H. (1962). Les caractères gras dans les catalogues de vente. <i>Revue du livre "
    "ancien</i>, <b>7</b>, 15–38.",
    "<sc>Engelhardt</sc>, K. (2003). <i>Schrift und Ordnung im Wörterbuch</i>. Leipzig: Auer.",
    "<sc>Ferreira</sc>, L. (2019). Counting italics at scale. <i>Digital Philology Letters</i>, <b>4</b>(1), "
    "1–27. doi:10.5555/dpl.2019.004",
    "<sc>Grant</sc>, S. and <sc>Moreau</sc>, C. (1987). Small capitals and the reader. <i>Visible Pages</i>, <b>"
    "21</b>(2), 133–150.",
    "<sc>Haddad</sc>, N. (2008). <i>A Short History of the Footnote Mark</i>. Boston: Wharf Books.",
]
ENTRIES = [
    (
        "ascender",
        "n.",
        "The part of a small letter that rises above the rest, as in the first letter of the word book.",
    ),
    ("baseline", "n.", "The line on which most letters stand."),
    ("bleed", "v.", "To run past the edge at which the paper will be trimmed."),
    ("bold", "adj.", "Having thicker strokes than the type around it."),
    ("compose", "v.", "To put type in order for printing, by hand or by machine."),
    ("counter", "n.", "The white space that a letter encloses wholly or in part."),
    ("cursive", "adj.", "Shaped like running handwriting, with letters that lean and seem to join."),
    ("descender", "n.", "The part of a letter that hangs below the baseline."),
    ("folio", "n.", "The number of a page; also a book made of sheets folded once."),
    ("galley", "n.", "A long tray that holds lines of type before they are made into pages."),
    ("gutter", "n.", "The blank strip between two columns, or between facing pages."),
    ("justify", "v.", "To widen the spaces of a line until it fills the measure."),
    ("kern", "v.", "To bring two letters closer than their bodies would allow."),
    ("ligature", "n.", "Two or more letters cast as one piece."),
    ("measure", "n.", "The length to which the lines of a page are set."),
    ("oblique", "adj.", "Slanted, but otherwise drawn like the upright letter."),
]


def article():
    sheet = Sheet(500, 640)
    sheet.paragraph("<i>Notes on Printed Heritage</i> 14 (2026)", 45, 30, 410, 8, role="page-header")
    y = sheet.paragraph("<b>What the Typeface Tells the Reader</b>", 45, 65, 410, 18, align="centre", role="title")
    y = sheet.paragraph("Marta Arden and Tomas Okafor", 45, y + 8, 410, 12, align="centre", role="author")
    y = sheet.paragraph(
        "<i>Department of Book History, University of Eastmere</i>",
        45,
        y + 4,
        410,
        9,
        align="centre",
        role="affiliation",
    )
    y = sheet.paragraph("<b>Abstract</b>", 45, y + 16, 410, 10, align="centre", role="heading")
    abstract = (
        "Dictionaries, catalogues and bibliographies mark their structure by changes of font. We measure how much is "
        "lost when those changes are ignored, and show that a book can teach a program its own type within a few pages."
    )
    y = sheet.paragraph(abstract, 85, y + 4, 330, 9, role="abstract")
    top = (
        sheet.paragraph(
            "<b>Keywords:</b> typography, font recognition, lexicography", 85, y + 6, 330, 9, role="keywords"
        )
        + 20
    )
    y = sheet.paragraph("<b>1 Introduction</b>", 45, top, 197, 12, role="heading") + 5
    for index, text in enumerate(BODY[:3]):
        y = sheet.paragraph(text, 45, y, 197, indent=10 * bool(index))
    sheet.rectangle(45, y + 22, 110, y + 22.3)
    sheet.paragraph(
        "<sup>1</sup>Letter-spacing served the same end in German books until about 1940.",
        45,
        y + 26,
        197,
        8,
        role="footnote",
    )
    y = sheet.paragraph("<b>2 Method</b>", 258, top, 197, 12, role="heading") + 5
    for index, text in enumerate(BODY[3:]):
        y = sheet.paragraph(text, 258, y, 197, indent=10 * bool(index))
    sheet.paragraph("41", 45, 600, 410, 9, align="centre", role="page-footer")
    return sheet


def references():
    sheet = Sheet(420, 400)
    y = sheet.paragraph("<b>References</b>", 45, 45, 330, 13, role="heading") + 8
    for entry in REFERENCES:
        y = sheet.paragraph(entry, 45, y, 330, align="left", hang=16, role="reference") + 3
    return sheet


def dictionary():
    sheet = Sheet(420, 380, faces=SERIF)
    for x, entries in ((35, ENTRIES[:8]), (218, ENTRIES[8:])):
        y = 40
        for headword, grammar, sense in entries:
            y = sheet.paragraph(f"<b>{headword}</b> <i>{grammar}</i> {sense}", x, y, 167, 8.5, align="left", hang=9) + 2
    return sheet


def faded(folder):
    """A poor scan with its true text and a word list, for examples/correct.py."""
    sheet = Sheet(330, 300, dpi=100)
    sheet.paragraph(" ".join(sense for _, _, sense in ENTRIES) + " " + " ".join(BODY[1:3]), 20, 15, 290, 8.5)
    sheet.scanned(0.7, blur=0.75, noise=17).save(folder / "faded.jpg", quality=35, dpi=(100, 100))
    (folder / "faded.txt").write_text(sheet.text + "\n")
    words = re.findall(r"[^\W\d]{3,}", " ".join([article().text, dictionary().text, references().text]).lower())
    (folder / "words.txt").write_text(textwrap.fill(" ".join(sorted(set(words))), 120) + "\n")


if __name__ == "__main__":
    faded(Path(__file__).parent)
    for name, sheet, skew in (
        ("page", article(), 0.4),
        ("references", references(), -0.8),
        ("dictionary", dictionary(), 1.1),
    ):
        path = Path(__file__).with_name(f"{name}.tif")
        sheet.scanned(skew, noise=14, level=150).save(path, compression="group4", dpi=(300, 300))
        words = [{key: value for key, value in word.items() if key != "box"} for word in sheet.words]
        truth = {
            "image": path.name,
            "lang": "en",
            "dpi": 300,
            "skew": skew,
            "text": sheet.text,
            "words": words,
            "blocks": sheet.blocks,
        }
        path.with_suffix(".json").write_text(json.dumps(truth, ensure_ascii=False) + "\n")
