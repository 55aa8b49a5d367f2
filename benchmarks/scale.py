"""Time and memory of long documents, of two workers, and of awkward pages."""

import argparse
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
from PIL import Image, TiffImagePlugin

from benchmarks.run import measured

SAMPLES = Path(__file__).parent.parent / "samples"


def book(path, pages):
    leaves = [Image.open(SAMPLES / f"{name}.tif") for name in ("references", "dictionary")]
    with TiffImagePlugin.AppendingTiffWriter(path, True) as file:
        for number in range(pages):
            leaves[number % 2].save(file, "TIFF", compression="group4", dpi=(300, 300))
            file.newFrame()
    return path


def awkward(folder):
    generator = np.random.default_rng(0)
    y, x = np.indices((3508, 2480))
    poster = Image.new("1", (13244, 18724), 1)
    for left, top in np.ndindex(2, 2):
        poster.paste(Image.open(SAMPLES / "page.tif").resize((6249, 8001)), (left * 6500, top * 9000))
    for name, image in {
        "a million specks": Image.fromarray(generator.random(x.shape) > 0.2),
        "noise": Image.fromarray(generator.random(x.shape) > 0.38),
        "halftone": Image.fromarray(np.sin(x * 1.6) * np.sin(y * 1.6) < 0.5 + 0.4 * np.sin(x / 300 + y / 500)),
        "coarse halftone": Image.fromarray(np.sin(x * 0.45) * np.sin(y * 0.45) < 0.5 + 0.4 * np.sin(x / 300 + y / 500)),
        "A0 at 400 dpi": poster,
    }.items():
        image.save(folder / f"{name}.tiff", compression="group4")
    return sorted(folder.glob("*.tiff"))


def report(name, *arguments):
    cpu, wall, memory = measured(["docanalyze", *arguments])
    print(f"{name}: {wall:.2f} s, {cpu:.2f} s of CPU, {memory:.0f} MB", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", default=["length", "workers", "awkward"])
    parts = parser.parse_args().parts
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        report("--help", "--help")
        for pages, jobs in [(100, 1), (1000, 1)] * ("length" in parts) + [(200, 1), (200, 2)] * ("workers" in parts):
            report(
                f"{pages} pages, {jobs} job(s)",
                book(folder / f"{pages}.tif", pages),
                "-o",
                folder / "out.xml",
                "-j",
                str(jobs),
            )
        if "awkward" in parts:
            with ProcessPoolExecutor(1) as pool:  # a child's peak memory starts from this process's
                paths = pool.submit(awkward, folder).result()
            for path in paths:
                report(path.stem, path, "-o", folder / "out.xml")
