"""Measures beyond score.py, on a folder in the corpus format with word boxes and fonts."""

import argparse
import json
import subprocess
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np
from lxml import etree

import docanalysis
from benchmarks.score import match, normalise
from docanalysis.annotation import annotate
from docanalysis.structure import with_structure

# The designs of which the catalogue has the very shapes, and those of which it has a look-alike at best.
CATALOGUED = (
    "Times, Courier, Palatino, Charter, Libertine, Biolinum, Open Sans, Merriweather, Fira Sans, Inconsolata, "
    "DejaVu Sans Mono, Computer Modern, Computer Modern Sans, Computer Modern Typewriter"
).split(", ")
UNSURE = {"Helvetica", None}  # Helvetica and Helvetica Neue share a label, and only one has a clone


def truths(folder):
    return [
        (folder / (truth := json.loads(path.read_text()))["image"], truth) for path in sorted(folder.glob("*.json"))
    ]


def correction_and_matches(folder):
    analyzer, words, flags, scoring, structuring, total = docanalysis.Analyzer(), [], Counter(), [], 0, 0
    for image, truth in truths(folder):
        started = time.process_time()
        (page,) = analyzer.analyze(image).pages
        total += time.process_time() - started
        page_words = page.words
        boxes = [{"box": word.box, "index": index} for index, word in enumerate(page_words)]
        for true, found in zip(truth["words"], match(truth["words"], boxes), strict=True):
            if found:
                word, case = page_words[found["index"]], str.lower if true.get("smallcaps") else str
                readings = [case(normalise(one.text)) for one in (word, *word.alternatives[:5])]
                wanted = case(normalise(true["text"]))
                before = page_words[found["index"] - 1].alternatives[:5]
                joined = [case(normalise(one.text)) for one in before if one.words > 1]
                respaced = wanted in " ".join(readings[1:] + joined).split()
                words.append((word.p, readings[0] != wanted, wanted in readings[1:], respaced))
                flags[true.get("family") in CATALOGUED, word.font.match == "exact"] += true.get("family") not in UNSURE
        for word in page.words[::40]:
            started = time.perf_counter()
            analyzer.score(image, word.box, [word.text, word.text + "n", word.text[1:], "modern", "modem"])
            scoring.append(time.perf_counter() - started)
        started = time.process_time()
        list(with_structure([page]))
        structuring += time.process_time() - started
    p, wrong, whole, offered = np.array(words).T
    print(
        f"misread words: {wrong.sum():.0f} of {len(p)}; truth among five alternatives: {offered[wrong > 0].mean():.1%}"
        f" ({whole[wrong > 0].mean():.1%} without those that move a space)"
    )
    print(
        f"errors among the 3% least confident words: "
        f"{wrong[np.argsort(p)[: int(0.03 * len(p))]].sum() / wrong.sum():.1%}"
    )
    print(f"score, five candidates: mean {1000 * np.mean(scoring):.2f} ms, longest {1000 * max(scoring):.2f} ms")
    print(f"exact where catalogued: {flags[True, True] / (flags[True, True] + flags[True, False]):.1%}")
    print(f"similar where not: {flags[False, False] / (flags[False, True] + flags[False, False]):.1%}")
    print(f"structure adds {structuring / (total - structuring):.1%}")


def annotated_alto(folder, kept):
    """`kept` may hold Tesseract's ALTO files from an earlier run."""
    tally = Counter()
    for image, truth in truths(folder):
        if not (path := kept / f"{image.stem}.xml").exists():
            subprocess.run(
                ["env", "OMP_THREAD_LIMIT=1", "tesseract", image, kept / image.stem, "alto"],
                check=True,
                capture_output=True,
            )
        strings = etree.fromstring(annotate(path, image)).iter("{*}String")
        found = [
            {"box": [int(s.get(name)) for name in ("HPOS", "VPOS", "WIDTH", "HEIGHT")], "style": s.get("STYLE", "")}
            for s in strings
        ]
        for true, word in zip(truth["words"], match(truth["words"], found), strict=True):
            for flag in ("bold", "italic") if sum(map(str.isalnum, true["text"])) >= 2 else ():
                if true.get(flag) is not None:
                    said = bool(word) and flag in word["style"]
                    tally.update({(flag, "both"): said and true[flag], (flag, "either"): said + true[flag]})
    print(
        "Tesseract's ALTO, annotated:",
        *(f"{flag} F1 {2 * tally[flag, 'both'] / tally[flag, 'either']:.3f}" for flag in ("bold", "italic")),
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--keep", type=Path, help="folder for Tesseract's ALTO files")
    arguments = parser.parse_args()
    correction_and_matches(arguments.folder)
    with tempfile.TemporaryDirectory() as scratch:
        annotated_alto(arguments.folder, arguments.keep or Path(scratch))
