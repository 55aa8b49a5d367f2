"""Run the installed command and its peers on folders in the corpus format, and print the measures."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.score import score

LANGUAGES = {"en": "eng", "fr": "fra", "de": "deu", "es": "spa", "it": "ita", "pt": "por", "da": "dan"}
# The loop with everything but the glyphs' say in the text; users have no reason to want this.
WITHOUT_REREADING = (
    "import functools, docanalysis.analyzer as a, docanalysis.cli as c;"
    "a.Settings = functools.partial(a.Settings, reread=False); c.main()"
)


def ours(*options, program=("docanalyze",)):
    return lambda pages, output: [
        [*program, *(image for image, _ in pages), "-o", f"{output}/", "--jobs", "1", *options]
    ]


def tesseract(pages, output):
    return [
        ["tesseract", image, output / image.stem, "-l", LANGUAGES.get(lang, lang or "eng"), "hocr"]
        for image, lang in pages
    ]


ENGINES = {
    "docanalysis": ours(),
    "a-priori": ours("--strategy", "a-priori"),
    "a-posteriori": ours("--strategy", "a-posteriori"),
    "no-rereading": ours(program=(sys.executable, "-c", WITHOUT_REREADING)),
    "tesseract": tesseract,
    "pp-ocr": lambda pages, output: [
        [sys.executable, "-m", "benchmarks.ppocr", output, *(image for image, _ in pages)]
    ],
}


def measured(command, **environment):
    """CPU seconds, wall seconds and peak megabytes of a command."""
    started = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, env=os.environ | environment)
    messages = process.stderr.read()
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{command[0]} failed:\n{messages.decode()}")
    return usage.ru_utime + usage.ru_stime, time.perf_counter() - started, usage.ru_maxrss / 1024


def pages_of(folder):
    truths = [json.loads(path.read_text()) for path in sorted(folder.glob("*.json"))]
    return [(folder / truth["image"], truth.get("lang")) for truth in truths]


def compare(folder, engines, keep, by):
    pages, seconds = pages_of(folder), {}
    for engine in engines:
        output = keep / folder.name / engine
        output.mkdir(parents=True, exist_ok=True)
        commands = ENGINES[engine](pages, output)
        seconds[engine] = sum(
            measured(command, OMP_THREAD_LIMIT="1", OPENBLAS_NUM_THREADS="1")[0] for command in commands
        )
        for group, figures in score(folder, output, by).items():
            figures |= {"cpu_per_page": round(seconds[engine] / len(pages), 3)} if group == "all" else {}
            print(folder.name, engine, group, *(f"{name}={value}" for name, value in figures.items()), flush=True)
    if {"docanalysis", "tesseract"} <= seconds.keys():
        print(folder.name, f"CPU time against Tesseract's: {seconds['docanalysis'] / seconds['tesseract']:.3f}")


def cold_starts(folder, keep):
    """One command for each page. Tesseract is fastest on one thread."""
    totals, peak = [0.0, 0.0], 0.0
    for page in pages_of(folder)[::4]:
        _, wall, memory = measured(["docanalyze", page[0], "-o", keep / "cold.xml"])
        totals, peak = (
            [totals[0] + wall, totals[1] + measured(tesseract([page], keep)[0], OMP_THREAD_LIMIT="1")[1]],
            max(peak, memory),
        )
    count = len(pages_of(folder)[::4])
    print(
        folder.name,
        f"cold start: {totals[0] / count:.2f} s, Tesseract {totals[1] / count:.2f} s; peak memory {peak:.0f} MB",
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--engines", nargs="*", choices=ENGINES, default=["docanalysis", "tesseract", "pp-ocr"])
    parser.add_argument("--by", help="also give the figures for each value of this field of the truth")
    parser.add_argument("--cold", action="store_true", help="also time single pages from a cold start")
    parser.add_argument("--keep", type=Path, help="folder for the engines' outputs")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for folder in arguments.folders:
            compare(folder, arguments.engines, arguments.keep or Path(scratch), arguments.by)
            if arguments.cold:
                cold_starts(folder, Path(scratch))
