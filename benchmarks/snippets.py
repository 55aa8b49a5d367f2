"""Lidke's (2010) experiments on a sample of faces: samplers, distances, the discarded methods, the serif vote."""

import random
import re
import string

import cv2
import numpy as np

from docanalysis.arrays import kmeans
from docanalysis.fonts.search.query import Query
from docanalysis.fonts.search.samplers import SAMPLERS
from docanalysis.fonts.search.snippets import DISTANCES, histogram, of_fitting_weight, serif_votes, take_snippets
from training.supply import supplied_faces

FACES, QUERIES, WORDS = 300, 150, 1500
# Model-labelled, from what the designs are known to be. None is a clone of a face that was trained on.
SERIF = (
    "Aboriginal Serif, Alfios, Almendra, Anaktoria, Arapey, Asea, Averia Serif, Berenika, Eczar, ElstobD, "
    "Forum, Galatia, IPAPMincho, NanumMyeongjo, Oldania, Prociono, Suranna, UnBatang, Yrsa"
)
SANS = (
    "AlegreyaSans, Allerta, Andika, Asap, Atkinson, Cabin, Cantarell, Clear Sans, Comfortaa, Dosis, Gudea, Iwona, "
    "Junction, Jura, Karla, Lexend, Magra, Manrope, Mint Spirit, Mukta, NanumGothic, Oxygen, Play, Quicksand, Sora, "
    "Switzera, Tuffy, Ubuntu, Yanone"
)


def top_five(distances):
    """Row i is the query for face i."""
    return 100 * np.mean([number in np.argsort(row)[:5] for number, row in enumerate(distances)])


def glyphs_of(image):
    return [marks.image(mark) for marks in Query(image).marks for mark in range(len(marks))]


def bag_of_words(alphabets, queries, sampler, placed):
    known, asked = ([take_snippets(glyphs, sampler, 30) for glyphs in side] for side in (alphabets, queries))
    features = np.vstack([one.features(placed) for one in known])
    vocabulary = kmeans(np.random.default_rng(0).permutation(features)[:25_000], WORDS, 5)
    histograms = np.column_stack([histogram(one.features(placed), vocabulary) for one in known])
    ranges = np.array([(one.weights.min(), one.weights.max()) for one in known])
    rows = {
        name: [distance(histogram(one.features(placed), vocabulary), histograms) for one in asked]
        for name, distance in DISTANCES.items()
    }
    rows["bhattacharyya with weight filter"] = [
        np.where(of_fitting_weight(one.weights, ranges), row, np.inf)
        for one, row in zip(asked, rows["bhattacharyya"], strict=True)
    ]
    return ", ".join(f"{name} {top_five(distances):.1f}" for name, distances in rows.items())


def depth_histograms(alphabets, queries):
    """Section 4.2: a histogram of the distance transform's values."""

    def described(glyphs):
        depths = np.concatenate(
            [cv2.distanceTransform(np.pad(glyph > 127, 1).view(np.uint8), cv2.DIST_L2, 5).ravel() for glyph in glyphs]
        )
        return np.histogram(depths[depths > 0], 10, (0, depths.max() + 1e-6))[0] / max((depths > 0).sum(), 1)

    known = np.column_stack(list(map(described, alphabets)))
    return top_five([DISTANCES["bhattacharyya"](described(glyphs), known) for glyphs in queries])


def nmf_votes(alphabets, queries, parts=12):
    """Section 4.3: each face's patches are factorised into parts; a patch votes for its nearest part's face."""
    generator, bases = np.random.default_rng(0), []
    for glyphs in alphabets:
        data = take_snippets(glyphs, points=20).patches.clip(0) + 1e-6
        mix, basis = generator.random((len(data), parts)), generator.random((parts, data.shape[1]))
        for _ in range(40):
            basis *= mix.T @ data / (mix.T @ mix @ basis + 1e-9)
            mix *= data @ basis.T / (mix @ (basis @ basis.T) + 1e-9)
        bases.append(basis / np.linalg.norm(basis, axis=1, keepdims=True))
    votes = [(take_snippets(glyphs, points=30).patches @ np.vstack(bases).T).argmax(1) // parts for glyphs in queries]
    return top_five([-np.bincount(own, minlength=len(alphabets)) for own in votes])


def serif_or_sans(faces, draw):
    """On text families that neither the k-NN nor the line network has seen."""
    tested = [
        (face, serif)
        for serif, families in ((True, SERIF), (False, SANS))
        for family in families.split(", ")
        for face in random.choices([face for face in faces if re.match(rf"{family}\b", face[0].face)], k=8)
    ]
    trained = [
        (
            take_snippets([item.face.draw(c).ink for c in random.sample(string.ascii_lowercase, 4)], points=8).patches,
            item.face.serif,
        )
        for item in supplied_faces()
    ]
    known, serif = (
        np.vstack([patches for patches, _ in trained]),
        np.concatenate([[flag] * len(patches) for patches, flag in trained]),
    )
    by_patch, by_word, by_network = [], [], []
    for face, truth in tested:
        image = draw(face, 9)
        votes = serif_votes(take_snippets(glyphs_of(image), points=30).patches, known, serif)
        by_patch += ((votes > 0.5) == truth).tolist()
        by_word.append((votes.mean() > serif.mean()) == truth)
        by_network.append((Query(image).sights[0].share("serif") > 0.5) == truth)
    figures = (100 * np.mean(right) for right in (by_patch, by_word, by_network))
    print(
        "serif or sans, {} words: k-NN by patch {:.1f}, by word {:.1f}; line network by word {:.1f}".format(
            len(tested), *figures
        )
    )


def report(faces, draw):
    random.seed(2)
    sample = random.sample(faces, FACES)
    alphabets = [[rasters[letter].ink for letter in string.ascii_lowercase] for _, rasters, _ in sample]
    queries = [glyphs_of(draw(face, 9)) for face in sample[:QUERIES]]
    print(f"top-5 among {FACES} faces, 9 letters")
    for name, sampler in SAMPLERS.items():
        print(f"  {name}: {bag_of_words(alphabets, queries, sampler, False)}", flush=True)
    print(f"  laplacian, placed: {bag_of_words(alphabets, queries, SAMPLERS['laplacian'], True)}")
    print(
        f"  distance-transform histograms {depth_histograms(alphabets, queries):.1f}, NMF votes "
        f"{nmf_votes(alphabets, queries):.1f}"
    )
    serif_or_sans(faces, draw)
