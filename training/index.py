"""Make the search index from the folder that training.debian filled."""

from __future__ import annotations

import pickle
import random
import string
import sys
from pathlib import Path

import cv2
import numpy as np
import scipy.linalg

from docanalysis.arrays import kmeans
from docanalysis.fonts.faces import EM, Raster
from docanalysis.fonts.library import listing_of, rasters_of
from docanalysis.fonts.search import index
from docanalysis.fonts.search.index import Listing, SearchIndex
from docanalysis.fonts.search.letters import LETTERS, SIZE, normalised
from docanalysis.fonts.search.snippets import take_snippets
from training import wear
from training.debian import debian_faces
from training.supply import supplied_faces

SAME = 0.05  # relative difference of the small letters below which two faces are one
VISUAL_WORDS = 3072
DRIFTS = 10
Rasters = dict[str, Raster]


def _fingerprint(rasters: Rasters) -> np.ndarray:
    patches, heights = zip(*(normalised(rasters[letter].ink) for letter in string.ascii_lowercase), strict=True)
    return np.nan_to_num(np.r_[np.concatenate(patches), 8 * (np.array(heights) - np.mean(heights))]).astype(np.float32)


def distinct_faces(folder: Path) -> list[tuple[Listing, Rasters, Path]]:
    """One face for each look, named by the text catalogue's face if it has one, with the others' names as aliases."""
    if (saved := folder / "distinct.pickle").exists():
        return pickle.loads(saved.read_bytes())
    preferred = {item.face.name for item in supplied_faces() if item.in_catalogue}
    found = [
        (listing_of(face, package, file), rasters_of(face), face.path) for face, package, file in debian_faces(folder)
    ]
    found.sort(key=lambda one: (one[0].face not in preferred, one[0].file.endswith((".pfb", ".t1")), len(one[0].face)))
    prints = np.array([_fingerprint(rasters) for _, rasters, _ in found])
    products = prints @ prints.T
    norms = np.diag(products)
    near = norms[:, None] + norms - 2 * products < SAME**2 * (norms[:, None] + norms) / 2
    kept: dict[int, list[str]] = {}
    taken = np.zeros(len(found), bool)
    for number, (listing, _, _) in enumerate(found):
        if len(twins := np.flatnonzero(near[number] & taken)):
            kept[twins[0]].append(listing.face)
        else:
            kept[number], taken[number] = [], True
    faces = [
        (found[number][0]._replace(aliases=sorted(set(names) - {found[number][0].face})), *found[number][1:])
        for number, names in kept.items()
    ]
    print(f"{len(faces)} distinct faces of {len(found)}")
    saved.write_bytes(pickle.dumps(faces))
    return faces


def _printed(glyph: np.ndarray, worn: bool, press: random.Random) -> np.ndarray:
    """A glyph drawn at another size and place, or scanned. `press` draws what the letters of one word share."""
    ink = np.pad(glyph, 5).astype(np.float32) / 255
    scale = press.uniform(28, 60) / EM if worn else press.uniform(0.6, 1.8)
    matrix = cv2.getRotationMatrix2D((0, 0), press.gauss(0, 0.4) * worn, scale)
    matrix[:, 2] = random.random(), random.random()
    ink = cv2.warpAffine(ink, matrix, (int(ink.shape[1] * scale) + 1, int(len(ink) * scale) + 1), flags=cv2.INTER_CUBIC)
    if worn:
        ink = wear.blur(ink, press.uniform(0.4, 1.2)) + wear.noise(ink.shape, 0) * press.uniform(0, 0.06)
        ink = ink > press.uniform(0.33, 0.6) if press.random() < 0.55 else (ink - 0.1) * 1.25
    return (np.clip(ink, 0, 1) * 255).astype(np.uint8)


def _fit_letter(glyphs: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The axes along which faces differ most against the wear of their prints."""
    clean = np.array([normalised(glyph)[0] for glyph in glyphs])
    principal = np.linalg.eigh(np.cov(clean.T))[1][:, -90:]
    errors = [
        (np.array([normalised(_printed(glyph, worn, random.Random(random.random())))[0] for glyph in glyphs]) - clean)
        @ principal
        for worn in (False, True)
    ]
    errors = [error[(sizes := (error**2).sum(1)) < np.percentile(sizes, 88)] for error in errors]  # hairlines vanish
    noise = sum(weight * error.T @ error / len(error) for weight, error in zip((3, 1), errors, strict=True))
    turn = scipy.linalg.eigh(np.cov((clean @ principal).T), noise)[1][:, -SIZE:]
    turn *= 30 / (clean @ principal @ turn).std(0)
    axes = (principal @ turn).astype(np.float16)
    return axes, (clean @ axes).mean(0), np.sqrt([((error @ turn) ** 2).mean(0) + 0.1 for error in errors])


def _fit_drift(
    faces: list[dict[str, np.ndarray]], axes: np.ndarray, noise: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The directions in which wear moves all letters of a word together, and the worn noise that is left."""
    errors = np.array(
        [
            [normalised(_printed(face[c], True, random.Random(seed)))[0] - normalised(face[c])[0] for c in LETTERS]
            for seed, face in enumerate(faces)
        ]
    )
    errors = np.einsum("flp,lps->fls", errors, axes.astype(np.float32)) / noise
    sizes = (errors**2).sum((1, 2))
    errors = errors[sizes < np.percentile(sizes, 85)].clip(-4, 4)  # hairlines vanish
    amounts, lengths, directions = np.linalg.svd(errors.reshape(len(errors), -1), full_matrices=False)
    drift = directions[:DRIFTS] * lengths[:DRIFTS, None]
    rest = errors - (amounts[:, :DRIFTS] @ drift).reshape(errors.shape)
    drift = drift.reshape(DRIFTS, *noise.shape) * noise / np.sqrt(len(errors))
    return drift.transpose(1, 0, 2), np.sqrt((rest**2).mean(0)) * noise


def fit_basis(rasters: list[Rasters]) -> None:
    random.seed(0)
    faces = [{letter: raster.ink for letter, raster in own.items()} for own in rasters]
    fitted = [
        _fit_letter([face[letter] for face in random.sample(faces, 1500) if letter in face]) for letter in LETTERS
    ]
    axes, centres, noise = map(np.array, zip(*fitted, strict=True))
    complete = [face for face in faces if len(face) == len(LETTERS)]
    drift, noise[:, 1] = _fit_drift(random.sample(complete, 1200), axes, noise[:, 1])
    glyphs = [face[letter] for face in faces for letter in random.sample(string.ascii_letters, 3)]
    features = take_snippets(glyphs, points=10).features(placed=True)
    vocabulary = kmeans(np.random.default_rng(0).permutation(features), VISUAL_WORDS, 8)
    with index.BASIS.open("wb") as file:
        np.savez(
            file,
            axes=axes,
            centres=centres.astype(np.float32),
            noise=noise.astype(np.float32),
            drift=drift.astype(np.float32),
            vocabulary=vocabulary.astype(np.float16),
        )


if __name__ == "__main__":
    cv2.setNumThreads(1)
    listings, rasters, _ = map(list, zip(*distinct_faces(Path(sys.argv[1])), strict=True))
    fit_basis(rasters)
    with index.SHIPPED.open("wb") as output:
        np.savez(output, **SearchIndex.of(listings, list(map(index.shipped_basis().record, rasters))).arrays())
