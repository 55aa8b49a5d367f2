"""Table 6.7 of Khan (2004) on generated glyphs: ten classes in each of six domains, in four sets of 100 for each
class.
"""

from dataclasses import dataclass, replace
from functools import cache

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from docanalysis.classifiers import CLASSIFIERS

GYRE = "/usr/share/texmf/fonts/opentype/public/tex-gyre/texgyre{}.otf"  # Debian's fonts-texgyre
OVERSAMPLING = 6


@dataclass(frozen=True)
class Kind:
    """A class. Its means of Baird's defect parameters are drawn around for each glyph."""

    character: str = "e"
    face: str = "termes-regular"
    em: float = 22  # pixels
    blur: float = 0.7
    threshold: float = 0.35
    noise: float = 0.1
    rotation: float = 0
    width: float = 1
    height: float = 1


FACES = [f"{family}-{style}" for family in ("termes", "heros", "cursor") for style in ("regular", "bold", "italic")] + [
    "adventor-regular"
]
QUALITIES = [
    {}, {"blur": 1.3}, {"threshold": 0.2}, {"threshold": 0.5}, {"noise": 0.22},
    {"rotation": 14}, {"rotation": -14}, {"width": 1.25}, {"height": 1.25}, {"em": 17},
]  # fmt: skip
DOMAINS = {
    "lower": [Kind(character) for character in "acemnorsxz"],
    "upper": [Kind(character, em=16) for character in "ACEMNORSVZ"],
    "digits": [Kind(character, em=16) for character in "0123456789"],
    "punctuation": [Kind(character, em=16) for character in ".,:;!?'\"(-"],
    "typefaces": [Kind(face=face) for face in FACES],
    "qualities": [replace(Kind(), **change) for change in QUALITIES],
}


@cache
def ideal(character, face, em):
    image = Image.new("L", (32 * OVERSAMPLING,) * 2)
    ImageDraw.Draw(image).text(
        (16 * OVERSAMPLING,) * 2, character, 255, ImageFont.truetype(GYRE.format(face), em * OVERSAMPLING), "mm"
    )
    return np.asarray(image, np.float32) / 255


def degraded(kind, generator):
    matrix = cv2.getRotationMatrix2D((16 * OVERSAMPLING,) * 2, generator.normal(kind.rotation, 2), 1)
    matrix = matrix * np.array([[kind.width], [kind.height]]) * generator.normal(1, 0.04, (2, 1))
    matrix[:, 2] += generator.uniform(0, OVERSAMPLING, 2)
    ink = cv2.resize(
        cv2.warpAffine(ideal(kind.character, kind.face, kind.em), matrix, (40 * OVERSAMPLING,) * 2),
        (40, 40),
        interpolation=cv2.INTER_AREA,
    )
    ink = cv2.GaussianBlur(ink, (0, 0), max(generator.normal(kind.blur, 0.1), 0.3))
    return ink + (ink > 0.05) * generator.normal(0, kind.noise * 0.6, ink.shape) > generator.normal(
        kind.threshold, 0.03
    ) * min(ink.max() * 1.3, 1)


if __name__ == "__main__":
    generator, errors = np.random.default_rng(0), {name: [] for name in CLASSIFIERS}
    for kinds in DOMAINS.values():
        labels = np.repeat(range(10), 100)
        sets = [[degraded(kinds[label], generator) for label in labels] for _ in "ABCD"]
        for name, make in CLASSIFIERS.items():
            classifier = make().fit(sets[0], labels)
            errors[name].append(100 * np.mean([classifier.predict(glyphs) != labels for glyphs in sets[1:]]))
    print("| Classifier |", " | ".join(DOMAINS), "| mean |")
    for name, row in errors.items():
        print(f"| {name} |", " | ".join(f"{error:.1f}" for error in (*row, np.mean(row))), "|")
