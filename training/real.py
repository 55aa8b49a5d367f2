"""Real lines as training samples. The shipped network measures each line and places its published text in it."""

from __future__ import annotations

import json
import random
import unicodedata
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from rapidfuzz.distance import Levenshtein

from docanalysis.arrays import sigmoid
from docanalysis.layout import flatten, survey
from docanalysis.layout.lines import Piece
from docanalysis.layout.orient import Frame, Pyramid
from docanalysis.ocr import ctc, strip
from docanalysis.ocr.network import shipped_network
from docanalysis.ocr.sight import COLUMN, FINE, Sight, look_closely
from docanalysis.ocr.strip import FLAG, FLAGS
from docanalysis.sources import read_image
from training import wear
from training.alphabet import CLASS
from training.samples import Sample, columns

TYPESCRIPTS = ("FloChiff/ehri-dataset", "HTR-United/tapuscorpus")
ALIKE = ("'’‘′`", '"“”„«»', "-–—", "o°")  # the sources write these for each other


@dataclass
class RealWord:
    left: float  # fine pixels, from the middle of one space to the next
    right: float
    text: str | None
    centres: list[float]
    flags: np.ndarray


@dataclass
class RealLine:
    fine: np.ndarray
    words: list[RealWord]  # without those whose truth is in doubt


def _flags(**known: float) -> np.ndarray:
    known |= {"upside_down": 0, "foreign": 0}
    return np.array([known.get(name, np.nan) for name in FLAGS], np.float32)


def _as_printed(truth: str, sight: Sight) -> str:
    """The truth with the network's reading wherever the sources follow a convention rather than the image."""
    emitted = np.flatnonzero((sight.best > 0) & (sight.best != np.r_[0, sight.best[:-1]]))
    read = "".join(shipped_network().alphabet[index] for index in sight.best[emitted])
    smallcaps = sigmoid(sight.columns.traits[emitted, FLAG["smallcaps"]]) > 0.5
    printed = list(truth) + [""]
    for tag, at, other in reversed(Levenshtein.editops(truth, read).as_list()):
        if tag == "replace":
            alike = any(truth[at] in group and read[other] in group for group in ALIKE)
            if alike or (smallcaps[other] and truth[at].lower() == read[other].lower()):
                printed[at] = read[other]
        elif tag == "insert" and read[other] == " " and not truth[max(at - 1, 0) : at + 1].isalnum():
            printed[at] = " " + printed[at]
        elif tag == "delete" and truth[at] == " " and not (truth[at - 1] + truth[at + 1]).isalnum():
            printed[at] = ""
    return " ".join("".join(printed).split())


def _placed_words(truth: str, sight: Sight, flags: np.ndarray) -> Iterator[RealWord]:
    text = _as_printed(truth, sight)
    aligned = ctc.align(sight.columns.characters, [CLASS[character] for character in text])
    if aligned is None or aligned[0] < -1.2 * len(text):
        return
    places = aligned[1]
    spaces = [-1, *(index for index, character in enumerate(text) if character == " "), len(text)]
    ends = [0, *((places[index - 1] + places[index + 1] + 1) / 2 for index in spaces[1:-1]), len(sight.best)]
    for before, after, left, right in zip(spaces, spaces[1:], ends, ends[1:], strict=False):
        word, span = text[before + 1 : after], sight.columns.characters[round(left) : round(right)]
        read = "".join(shipped_network().alphabet[index] for index in ctc.search(span, 1, 0.05)[0][0]).strip()
        spaced_out = len(word) == 1 and sigmoid(sight.columns.traits[places[before + 1], FLAG["spaced"]]) > 0.3
        if spaced_out or abs(len(read) - len(word)) > 1 or Levenshtein.distance(read, word) > 1 + len(word) / 3:
            continue
        spelled = [1] * (before >= 0) + [CLASS[character] for character in word] + [1] * (after < len(text))
        fit = ctc.align(span, spelled) if word != read else None
        if fit and fit[0] < -11 and sight.sureness[round(left) : round(right)].min() > 0.6:
            continue  # plainly legible and plainly something else: a slip or a mended spelling
        yield RealWord(
            left * COLUMN, right * COLUMN, word, ((places[before + 1 : after] + 0.5) * COLUMN).tolist(), flags
        )


def transcribed_lines(folder: Path) -> Iterator[tuple[str, RealLine]]:
    with zipfile.ZipFile(folder / "lines.zip") as archive:
        for row in map(json.loads, (folder / "lines.jsonl").read_text().splitlines()):
            truth = " ".join(unicodedata.normalize("NFKC", row["text"]).split())
            if not all(character in CLASS for character in truth):
                continue
            grey = cv2.imdecode(np.frombuffer(archive.read(row["image"]), np.uint8), cv2.IMREAD_GRAYSCALE)
            height, width = grey.shape
            piece = Piece(np.linspace(0, width, 8), np.full(8, float(row["baseline"])), 0.42 * height)
            (sight,) = look_closely(shipped_network(), Pyramid(flatten(grey)), Frame(width, height), [piece])
            typed = row["source"].startswith(TYPESCRIPTS) and sight.share("mono") > 0.1
            flags = _flags(mono=1, bold=0, italic=0, smallcaps=0) if typed else _flags()
            yield row["document"], RealLine(sight.fine, list(_placed_words(truth, sight, flags)))


def styled_lines(folder: Path) -> Iterator[tuple[str, RealLine]]:
    for path in sorted(folder.glob("*.json")):
        page = json.loads(path.read_text())
        layout = survey(read_image(folder / page["image"]).grey)
        boxes = np.array([word["box"] for word in page["words"]], float)
        centres = layout.frame.to_level(boxes[:, :2] + boxes[:, 2:] / 2)
        for sight in look_closely(shipped_network(), layout.ink, layout.frame, layout.pieces):
            window, piece = sight.window, sight.window.piece
            rise = (piece.baseline_at(centres[:, 0]) - centres[:, 1]) / piece.ascender
            within = (piece.x[0] < centres[:, 0]) & (centres[:, 0] < piece.x[-1]) & (rise > 0.1) & (rise < 0.8)
            words = []
            for index in sorted(np.flatnonzero(within), key=lambda index: centres[index, 0]):
                middle = (centres[index, 0] - piece.x[0]) / window.step + window.margin
                half, word = boxes[index, 2] * layout.frame.scale / window.step / 2 + 4, page["words"][index]
                flags = _flags(bold=word["bold"], italic=word["italic"], mono=0)
                words.append(RealWord(max(middle - half, 0), min(middle + half, window.width), None, [], flags))
            styled = any(word.flags[FLAG["bold"]] or word.flags[FLAG["italic"]] for word in words)
            yield page["document"] + " styled" * styled, RealLine(sight.fine, words)


class RealLines:
    """Draws lines so that no one document outweighs the others."""

    def __init__(self, lines: Iterator[tuple[str, RealLine]]) -> None:
        self.documents: dict[str, list[RealLine]] = defaultdict(list)
        for document, line in lines:
            if line.words:
                self.documents[document].append(line)
        self.weights = {
            # More than half of the lines are typed, which is far more than users bring.
            document: len(own) ** 0.7 * (0.4 if own[0].words[0].flags[FLAG["mono"]] == 1 else 1)
            for document, own in self.documents.items()
        }

    def sample(self, width: int) -> Sample:
        """Stretches of one document's lines, side by side, scaled and worn a little more."""
        lines = self.documents[random.choices(list(self.weights), list(self.weights.values()))[0]]
        y_scale = np.exp(random.gauss(0, 0.05)) / FINE
        x_scale = y_scale * np.exp(random.gauss(0, 0.07))
        ink = np.zeros((len(lines[0].fine), round(width / x_scale)), np.uint8)
        placed: list[tuple[RealWord, float]] = []
        x = random.randint(0, 10)
        for _ in range(8):
            line = random.choice(lines)
            words = line.words[random.randrange(len(line.words)) :]
            left = right = round(words[0].left)
            for word in words:
                if word.left > right + (1 if word.text else 40) or x + word.right - left > ink.shape[1] - 6:
                    break
                placed.append((word, x - left))
                right = round(word.right)
            ink[:, x : x + right - left] = strip.normalise_contrast(line.fine)[:, left:right] * 200
            x += right - left
        shift = strip.BASELINE * (1 - FINE * y_scale) + random.gauss(0, 0.6) + (y_scale - 1) / 2
        lean = random.gauss(0, 0.03)
        matrix = np.array([[x_scale, lean, -lean * len(ink) / 2], [0, y_scale, shift]])
        image = cv2.warpAffine(_worn(ink), matrix, (width, strip.HEIGHT))
        sample = Sample.unlabelled(strip.normalise_contrast(image) * random.uniform(0.9, 1.1))
        for word, offset in placed:
            sample.flags[columns((word.left + offset + 5) * x_scale, (word.right + offset - 5) * x_scale)] = word.flags
        if placed and placed[0][0].text:
            sample.text = " ".join(word.text or "" for word, _ in placed)
            for word, offset in placed:
                centres = [(centre + offset) * x_scale for centre in word.centres]
                sample.reach += [(sample.reach[-1][0], centres[0])] if sample.reach else []
                sample.reach += [(centre - 8, centre + 8) for centre in centres]
        return sample


def _worn(fine: np.ndarray) -> np.ndarray:
    roll = random.random()
    if roll < 0.35:
        return fine
    ink = strip.normalise_contrast(fine).clip(0, 1)
    if roll < 0.55:
        ink = wear.bend(ink, random.uniform(0.3, 0.8))
    if random.random() < 0.4:
        ink *= (1 + wear.noise(ink.shape, random.choice([1.5, 4])) * random.uniform(0.05, 0.25)).clip(0, 1.2)
    scale = random.uniform(0.45, 1)
    grey = wear.scan(ink ** random.uniform(0.6, 1.15), scale, 39 * scale, random.uniform(0.05, 0.5))
    return cv2.resize(grey, fine.shape[::-1])
