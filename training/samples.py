"""Training samples: a strip with its truth for every column."""

from __future__ import annotations

import math
import random
from dataclasses import dataclass, field

import cv2
import numpy as np

from docanalysis.fonts.faces import EM
from docanalysis.ocr import strip
from docanalysis.ocr.strip import ASCENDER, BASELINE, FLAG, FLAGS, HEIGHT, STRIDE
from training import wear
from training.compose import Compositor
from training.setter import CANVAS_BASELINE, SetLine


@dataclass
class Sample:
    """x is in strip pixels. NaN marks a target that is not known."""

    image: np.ndarray
    flags: np.ndarray  # columns x FLAGS
    geometry: np.ndarray  # columns x 3
    cuts: np.ndarray  # one for each pixel
    text: str | None = None
    reach: list[tuple[float, float]] = field(default_factory=list)  # where each character may be emitted
    looks: list[tuple[int, int, int]] = field(default_factory=list)  # first column, last column + 1, face

    @classmethod
    def unlabelled(cls, image: np.ndarray) -> Sample:
        width = image.shape[1]
        shapes = (width // STRIDE, len(FLAGS)), (width // STRIDE, 3), (width,)
        flags, geometry, cuts = (np.full(shape, np.nan, np.float32) for shape in shapes)
        return cls(image, flags, geometry, cuts)


def columns(left: float, right: float) -> slice:
    return slice(max(round(left / STRIDE), 0), max(round(right / STRIDE), 0))


def _window(canvas: np.ndarray, top: int, height: int) -> np.ndarray:
    window = np.zeros((height, canvas.shape[1]), np.uint8)
    part = canvas[max(top, 0) : max(top + height, 0)]
    window[max(-top, 0) :][: len(part)] = part
    return window


def with_neighbours(line: SetLine, top: int, height: int) -> np.ndarray:
    window = _window(line.canvas, top, height)
    leading = random.triangular(0.92, 1.45, 1.15) * EM
    for side in (-1, 1):
        if random.random() < 0.7:
            other = _window(line.canvas, round(top + side * leading), height)
            np.maximum(window, np.roll(other, random.randrange(window.shape[1]), 1), out=window)
    if random.random() < 0.03:  # a table's rule
        row = CANVAS_BASELINE - top + round(random.choice([random.uniform(0.27, 0.4), -random.uniform(0.8, 1)]) * EM)
        window[max(row, 0) : max(row + random.randint(2, 4), 0)] = 255
    if random.random() < 0.02:
        gaps = [extent for extent, character in zip(line.extents, line.text, strict=True) if character == " "]
        x = round(sum(random.choice([(0, 6), *(gap for gap in gaps if gap[1] - gap[0] > EM / 2)])) / 2)
        window[:, x : x + random.randint(2, 5)] = 255
    return window


def printed_and_scanned(ink: np.ndarray) -> np.ndarray:
    severity = random.choices([0, random.uniform(0.2, 0.7), 1], [1, 4, 4])[0]
    if severity and random.random() < 0.55:
        ink = wear.press(ink)
    if severity:
        ink = wear.soil(ink)
    em = random.choices([random.uniform(13, 20), random.uniform(19, 32), random.uniform(30, 56)], [1, 3.5, 5])[0]
    return wear.scan(ink, em / EM, em, severity)


def _photograph(ink: np.ndarray, width: int) -> np.ndarray:
    grey = printed_and_scanned(ink)
    method = cv2.INTER_AREA if len(grey) > HEIGHT and random.random() < 0.6 else cv2.INTER_LINEAR
    image = cv2.resize(grey, (width, HEIGHT), interpolation=method)
    if random.random() < 0.5:
        image = wear.blur(image, random.uniform(0.3, 0.55))
    return strip.normalise_contrast(image) * random.uniform(0.9, 1.1)


def synthetic(compositor: Compositor, width: int) -> Sample:
    roll = random.random()
    if roll < 0.008 or (width < 200 and roll > 0.96):
        ink = wear.clutter((80, width * 9 // 4))
        if width < 200:  # a lone blot, enlarged to the height of a letter
            ink[:, : random.randint(12, 24)] = ink[:, random.randint(40, 130) :] = 0
        sample = Sample.unlabelled(_photograph(ink, width))
        sample.text = ""
        return sample
    base = compositor.base_style()
    misjudged = random.random() < 0.07  # lines that the page analyzer measured badly
    log_size = random.uniform(-0.55, 0.45) if misjudged else random.gauss(0, 0.06)
    shift = random.gauss(0, 0.16 if misjudged else 0.04)
    squeeze = random.uniform(-0.25, 0.25) if random.random() < 0.2 else random.gauss(0, 0.02)
    height = round(HEIGHT * base.shaper.face.ascender * EM / ASCENDER / math.exp(log_size))
    scale = HEIGHT / height
    canvas_width = round(width / (scale * math.exp(squeeze)))
    margin = random.uniform(3, 14) / scale
    if roll < 0.02:
        line, base = compositor.set_foreign(canvas_width, margin)
    else:
        line = compositor.set_line(base, canvas_width, margin)
    top = CANVAS_BASELINE - round((BASELINE + shift * ASCENDER) / scale)
    ink = with_neighbours(line, top, height).astype(np.float32) / 255
    bent = random.random() < 0.25
    if bent:
        ink = wear.bend(ink, random.uniform(0.4, 1.3))
    tilt = random.gauss(0, 1.3) if random.random() < 0.3 else 0  # strip pixels from the middle to the right end
    if tilt:
        slope, lean = 2 * tilt / scale / canvas_width, random.gauss(0, 0.025)
        ink = cv2.warpAffine(ink, np.array([[1, lean, -lean * height / 2], [slope, 1, -tilt / scale]]), ink.shape[::-1])
    sample = Sample.unlabelled(_photograph(ink, width))
    x_scale = width / canvas_width
    baseline = (CANVAS_BASELINE - top) * scale + np.linspace(-tilt, tilt, width // STRIDE)
    for span in line.spans:
        at = columns(span.left * x_scale, span.right * x_scale)
        sample.flags[at] = span.flags
        if line.readable:
            sample.geometry[at, 0] = math.log(span.em * scale / ASCENDER)
            sample.geometry[at, 1] = math.log(base.shaper.face.ascender * EM * scale / ASCENDER)
            sample.geometry[at, 2] = (baseline[at] - BASELINE) / ASCENDER
        if span.face >= 0 and not misjudged and abs(squeeze) < 0.07 and at.stop - at.start > 3:
            sample.looks.append((at.start, at.stop, span.face))
    if 0.02 < roll < 0.03:
        return _upside_down(sample)
    if line.readable:
        _label_characters(sample, line, x_scale)
    return sample


def _label_characters(sample: Sample, line: SetLine, x_scale: float) -> None:
    sample.text = line.text
    extents = np.array(line.extents).reshape(-1, 2) * x_scale
    for character, (left, right) in zip(line.text, extents.tolist(), strict=True):
        reach = max((right - left) / 2, 4.5) if character == " " else 4.5
        sample.reach.append(((left + right) / 2 - reach, (left + right) / 2 + reach))
    if line.text:
        distance = np.abs(np.arange(len(sample.cuts))[:, None] + 0.5 - np.unique(extents.round(2))).min(1)
        sample.cuts[:] = np.exp(-(distance**2) / 1.3)


def _upside_down(sample: Sample) -> Sample:
    # The page analyzer takes the x-line of a turned line for its baseline.
    turned = Sample.unlabelled(np.roll(sample.image[::-1, ::-1], random.randint(1, 6), 0))
    turned.flags[~np.isnan(sample.flags[::-1, FLAG["mono"]]), FLAG["upside_down"]] = 1
    turned.flags[~np.isnan(sample.flags[::-1, FLAG["mono"]]), FLAG["foreign"]] = 0
    return turned
