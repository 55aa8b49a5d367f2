"""The binariser's F-measure beside Otsu's and Sauvola's, on a folder of NAME.png and NAME_truth.tif."""

import sys
from pathlib import Path

import cv2
import numpy as np
from scipy import ndimage

from docanalysis.layout import binarize
from docanalysis.sources import read_image


def otsu(grey):
    return cv2.threshold(grey, 0, 1, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)[1]


def sauvola(grey, window=51, k=0.2):
    mean, square = (ndimage.uniform_filter(grey.astype(float) ** power, window) for power in (1, 2))
    return grey < mean * (1 + k * (np.sqrt((square - mean**2).clip(0)) / 128 - 1))


if __name__ == "__main__":
    truths = sorted(Path(sys.argv[1]).glob("*_truth.tif"))
    pairs = [(read_image(str(path).replace("_truth.tif", ".png")).grey, read_image(path).grey < 128) for path in truths]
    for method in (binarize, otsu, sauvola):
        found = [(method(grey) > 0, truth) for grey, truth in pairs]
        scores = [200 * (ink & truth).sum() / (ink.sum() + truth.sum()) for ink, truth in found]
        print(f"{method.__name__:9} mean {np.mean(scores):.1f} pages", *(f"{score:.1f}" for score in scores))
