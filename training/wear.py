"""What presses, paper and scanners do to a line. Images are float32 ink, 0 paper to 1 ink."""

from __future__ import annotations

import random
from functools import cache

import cv2
import numpy as np


@cache
def _bank(grain: float) -> np.ndarray:
    noise = np.random.default_rng(int(grain * 10)).standard_normal((700, 5000), dtype=np.float32)
    noise = cv2.GaussianBlur(noise, (0, 0), grain) if grain else noise
    return noise / noise.std()


def noise(shape: tuple[int, ...], grain: float) -> np.ndarray:
    """Unit-variance noise whose blobs are about `grain` pixels in radius."""
    bank = _bank(grain)
    top, left = random.randrange(len(bank) - shape[0]), random.randrange(bank.shape[1] - shape[1])
    return bank[top : top + shape[0], left : left + shape[1]]


def blur(ink: np.ndarray, sigma: float) -> np.ndarray:
    size = 2 * int(2.2 * sigma + 0.5) + 1
    return cv2.GaussianBlur(ink, (size, size), sigma)


def bend(ink: np.ndarray, amount: float) -> np.ndarray:
    """Push the strokes about by `amount` pixels, so that one face stands for many."""
    rows, columns = ink.shape
    x = np.arange(columns, dtype=np.float32) + amount * noise(ink.shape, 9)
    y = np.arange(rows, dtype=np.float32)[:, None] + amount * noise(ink.shape, 9)
    return cv2.remap(ink, x, y, cv2.INTER_LINEAR)


def press(ink: np.ndarray) -> np.ndarray:
    """Letterpress at 64 px/em: ink spreads or starves, edges fray, hairlines and patches drop out."""
    if random.random() < 0.15:  # level hairlines go first: the bars of H and e, the bridges of n and u
        opened = cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones((3, 1), np.uint8))
        ink = np.where(noise(ink.shape, 4) < random.uniform(0, 1.5), opened, ink)
    soft = blur(ink, random.uniform(0.9, 2.1))
    rough = noise(ink.shape, random.choice([1, 1.5, 2.5])) * random.uniform(0.02, 0.2)
    rough += noise(ink.shape, random.choice([4, 9, 25])) * random.uniform(0, 0.17)
    level = random.triangular(0.16, 0.63, 0.41)
    return np.clip((soft * (1 + 1.3 * rough) - level) * random.uniform(2.5, 7) + 0.5, 0, 1) * (soft > 0.03)


def soil(ink: np.ndarray) -> np.ndarray:
    """Specks, scratches and the other side of the leaf."""
    rows, columns = ink.shape
    if random.random() < 0.25:
        for _ in range(random.randint(1, 2 + columns // 80)):
            centre = random.randrange(columns), random.randrange(rows)
            cv2.circle(ink, centre, random.choice([1, 1, 1, 2, 2, 3]), random.choice([random.random(), 1, 0]), -1)
    if random.random() < 0.04:
        ends = [(random.randrange(columns), random.randrange(rows)) for _ in range(2)]
        cv2.line(ink, ends[0], ends[1], random.choice([0, 0, random.uniform(0.2, 0.7)]), random.randint(1, 2))
    if random.random() < 0.12:
        verso = np.roll(ink[:, ::-1], random.randrange(rows), 0)
        ink = np.maximum(ink, blur(verso, 2) * random.uniform(0.08, 0.4))
    if random.random() < 0.015:  # what is left of highlighting or a stain
        left = random.randrange(columns)
        tinted = ink[random.randrange(rows // 4) :, left : left + random.randint(60, 400)]
        np.maximum(tinted, random.uniform(0.1, 0.35), out=tinted)
    return ink


def scan(ink: np.ndarray, scale: float, em: float, severity: float) -> np.ndarray:
    """Scan at `scale` times the image's resolution, where an em then is `em` pixels. Returns uint8 ink."""
    ink = cv2.resize(ink, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    if severity:
        ink = blur(ink, 0.25 + random.random() * severity * min(em / 24, 1.4))
    if em > 21 and random.random() < 0.36:
        level = random.triangular(0.22, 0.58, 0.42) * min(float(ink.max()) + 0.05, 1)
        level += noise(ink.shape, 25) * 0.04 * severity + noise(ink.shape, random.choice([0, 1])) * random.uniform(
            0, 0.08
        )
        return (ink > np.maximum(level, 0.12)).astype(np.uint8) * 255
    contrast = random.uniform(1 - 0.7 * severity, 1) * 220
    ink = ink ** random.uniform(0.75, 1.3) * contrast + 20
    if severity:
        ink += noise(ink.shape, random.choice([0, 0, 1])) * (random.uniform(0, 0.075) * severity * contrast)
        ink += noise(ink.shape, random.choice([4, 25])) * (random.random() ** 3 * 0.07 * contrast)
    grey = np.clip(ink, 0, 255).astype(np.uint8)
    if severity and random.random() < 0.55:
        _, data = cv2.imencode(".jpg", grey, [cv2.IMWRITE_JPEG_QUALITY, random.randint(25, 85)])
        grey = cv2.imdecode(data, cv2.IMREAD_GRAYSCALE)
    return grey


def clutter(shape: tuple[int, int]) -> np.ndarray:
    """Something that is no text: a piece of a picture, an ornament or a page edge."""
    if random.random() < 0.6:
        field = noise(shape, random.choice([1.5, 2.5, 4, 9])) + noise(shape, 25) * random.uniform(0, 2)
        return np.clip((field - random.uniform(-0.5, 2.5)) * random.uniform(0.3, 4), 0, 1)
    ink = np.zeros(shape, np.float32)
    for _ in range(random.randint(1, 25)):
        x, y = random.randrange(shape[1]), random.randrange(shape[0])
        reach = random.choice([(random.randint(100, 500), random.randint(-6, 6)), (random.randint(-40, 40), 200)])
        cv2.line(ink, (x - reach[0], y - reach[1]), (x + reach[0], y + reach[1]), 1, random.randint(1, 7))
    return ink
