"""Correct a page with a word list, and show the gain against its true text.

python examples/correct.py samples/faded.jpg samples/words.txt samples/faded.txt
"""

import difflib
import re
import sys
from pathlib import Path

import docanalysis

LISTED_ODDS = 300  # how much likelier a listed word is than an unlisted one, before looking at the page


def correct(analyzer, image, document, listed):
    for word in document.words:
        letters = re.search(r"[^\W\d_]{3,}", word.text)
        if not letters or word.joined or letters[0].lower() in listed:
            continue
        near = difflib.get_close_matches(letters[0].lower(), listed, 5, 0.6)
        candidates = [
            word.text.replace(letters[0], other.title() if letters[0][0].isupper() else other) for other in near
        ]
        as_read, *fits = analyzer.score(image, word.box, [word.text, *candidates])
        if fits and max(fits) * LISTED_ODDS > as_read:
            print(f"{word.text} → {(best := candidates[fits.index(max(fits))])}")
            word.correct(best)


def errors(document, truth):
    matcher = difflib.SequenceMatcher(None, truth.split(), document.text.split(), autojunk=False)
    return len(truth.split()) - sum(block.size for block in matcher.get_matching_blocks())


if __name__ == "__main__":
    image, word_list, true_text = map(Path, sys.argv[1:])
    analyzer = docanalysis.Analyzer()
    document = analyzer.analyze(image)
    before = errors(document, true_text.read_text("utf-8"))
    correct(analyzer, image, document, set(word_list.read_text("utf-8").lower().split()))
    document.save("corrected.xml")
    print(
        f"wrong words: {before} before, {errors(document, true_text.read_text('utf-8'))} after; saved as corrected.xml"
    )
