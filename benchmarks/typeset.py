"""Make a folder in the corpus format from born-digital PDFs, whose text layer and font names give the truth.

Pages take turns at being clean, a bilevel scan and a poor JPEG. The reading order is that of the PDF's content.
"""

import argparse
import itertools
import json
import re
import unicodedata
from collections import Counter
from pathlib import Path

import cv2
import numpy as np
import pdfplumber
from PIL import Image

# Family, the font names that belong to it, serif, fixed pitch.
FAMILIES = [
    ("Computer Modern Typewriter", r"CM[IS]?L?TT|LMMono|SFTT", True, True),
    ("Computer Modern Sans", r"CMSS|LMSans|SFS[SXI]", False, False),
    ("Computer Modern", r"CM(R|BX|TI|SL|CSC)|LMRoman|SF(RM|BX|TI|CC)", True, False),
    ("Times", r"Times|NimbusRom|Termes|STIX|LiberationSerif", True, False),
    ("Helvetica", r"Helvetica|NimbusSan|Heros", False, False),
    ("Arial", r"Arial|LiberationSans", False, False),
    ("Courier", r"Courier|NimbusMon|Cursor", True, True),
    ("Palatino", r"Palatino|Palladio|Pagella|BookAntiqua", True, False),
    ("Garamond", r"Garamond", True, False),
    ("Baskerville", r"Baskerv", True, False),
    ("Calibri", r"Calibri|Carlito", False, False),
    ("Cambria", r"Cambria(?!Math)|Caladea", True, False),
    ("Charter", r"Charter|Charis", True, False),
    ("Libertine", r"LinLibertine|LibertinusSerif", True, False),
    ("Biolinum", r"Biolinum|LibertinusSans", False, False),
    ("Open Sans", r"OpenSans", False, False),
    ("Merriweather", r"Merriweather(?!Sans)", True, False),
    ("Inconsolata", r"Inconsolata", False, True),
    ("Fira Sans", r"FiraSans", False, False),
    ("DejaVu Sans Mono", r"DejaVuSansMono", False, True),
]
CONDITIONS = {"clean": (300, 0, ".png"), "scan": (300, 2, ".tif"), "poor": (200, 3, ".jpg")}  # dpi, greatest skew


def style_of(font):
    """Fonts of unknown families are left unlabelled, since their names can't be trusted."""
    for family, names, serif, mono in FAMILIES:
        if re.search(names, font):
            bold = bool(re.search(r"Bold|Medi|Demi|Black|BX|SFSX|[TO]B", font))
            italic = bool(re.search(r"Ital|Obli|Slant|(CM|SF)\w*(TI|SL|SI|IT)|[TO]B?I$", font))
            return {
                "family": family,
                "bold": bold,
                "italic": italic,
                "serif": serif,
                "mono": mono,
                "smallcaps": bool(re.search("CSC|Caps|SFCC", font)),
            }
    return {}


def degrade(clean, condition, matrix, generator):
    if condition == "clean":
        return Image.fromarray(clean), {}
    grey = cv2.warpAffine(clean, matrix, clean.shape[::-1], borderValue=255).astype(np.float32)
    grey = cv2.GaussianBlur(grey, (0, 0), generator.uniform(0.7, 1.1))
    uneven = cv2.resize(generator.normal(size=(4, 3)), clean.shape[::-1], interpolation=cv2.INTER_CUBIC)
    noise = generator.normal(size=clean.shape)
    if condition == "scan":
        specks = generator.random(clean.shape) < 2e-5
        return Image.fromarray((grey + 12 * noise > generator.uniform(125, 165) + 10 * uneven) & ~specks), {
            "compression": "group4"
        }
    return Image.fromarray(np.clip((grey * 0.55 + 65) * (1 + 0.07 * uneven) + 5 * noise, 0, 255).astype(np.uint8)), {
        "quality": 50
    }


def true_words(page, clean, scale, matrix):
    lines, last = [], None
    for word in page.extract_words(x_tolerance_ratio=0.14, y_tolerance=5, use_text_flow=True, return_chars=True):
        left, top, right, bottom = (max(round(word[side] * scale), 0) for side in ("x0", "top", "x1", "bottom"))
        ink = np.argwhere(clean[top:bottom, left:right] < 128)[:, ::-1] + (left, top)
        if not len(ink) or not word["upright"]:
            continue
        font, size = Counter(
            (char["fontname"].split("+")[-1], round(char["size"], 1)) for char in word["chars"]
        ).most_common(1)[0][0]
        box = cv2.boundingRect((ink @ matrix[:, :2].T + matrix[:, 2]).astype(np.float32))
        if last is None or abs(word["bottom"] - last["bottom"]) > size / 2:
            lines.append([])
        lines[-1].append(
            {
                "text": unicodedata.normalize("NFKC", word["text"]),
                "box": box,
                "font": font,
                "size": size,
                **style_of(font),
            }
        )
        last = word
    return lines


def make_page(page, condition, path, generator):
    dpi, most, suffix = CONDITIONS[condition]
    clean = np.asarray(page.to_image(dpi, antialias=True).original.convert("L"))
    skew = round(generator.uniform(-most, most), 2)
    matrix = cv2.getRotationMatrix2D((clean.shape[1] / 2, clean.shape[0] / 2), skew, 1)
    lines = true_words(page, clean, dpi / 72, matrix)
    text = "\n".join(" ".join(word["text"] for word in line) for line in lines)
    if len(text) < 100 or "(cid:" in text:
        return
    image, options = degrade(clean, condition, matrix, generator)
    image.save(f"{path}{suffix}", dpi=(dpi, dpi), **options)
    truth = {"image": path.name + suffix, "dpi": dpi, "condition": condition, "skew": skew, "text": text}
    Path(f"{path}.json").write_text(json.dumps(truth | {"words": list(itertools.chain(*lines))}, ensure_ascii=False))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pdfs", nargs="+", type=Path)
    parser.add_argument("-o", "--output", type=Path, required=True)
    parser.add_argument("--pages", type=int, default=2, help="from each PDF, spread through it")
    arguments = parser.parse_args()
    arguments.output.mkdir(parents=True, exist_ok=True)
    conditions, generator = itertools.cycle(CONDITIONS), np.random.default_rng(0)
    for source in arguments.pdfs:
        with pdfplumber.open(source) as pdf:
            for index in sorted(
                {(2 * part + 1) * len(pdf.pages) // (2 * arguments.pages) for part in range(arguments.pages)}
            ):
                make_page(
                    pdf.pages[index], next(conditions), arguments.output / f"{source.stem}-p{index + 1}", generator
                )
