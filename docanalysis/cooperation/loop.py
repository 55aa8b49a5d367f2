"""The loop in which the font recogniser proposes, and the mono-font reader confirms or rejects."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias, get_args

import numpy as np

from docanalysis.arrays import Floats, Indices, Mask, members
from docanalysis.cooperation.memory import CATALOGUE_WEIGHT, LearntFont, Memory
from docanalysis.cooperation.naming import name_groups
from docanalysis.cooperation.palette import group_words, in_context
from docanalysis.cooperation.rereading import OpenReadings
from docanalysis.cooperation.sheet import Sheet
from docanalysis.cooperation.weight import judged_weight
from docanalysis.fonts.catalogue import Catalogue
from docanalysis.fonts.omnichar import Appearance, FontRecogniser, likeness
from docanalysis.ocr.monofont import MonoFontReader, log_likelihood, word_likelihood

Strategy: TypeAlias = Literal["cooperative", "a-priori", "a-posteriori"]
STRATEGIES = get_args(Strategy)
MAX_ROUNDS = 5
STYLE_HOLD = 3.0  # how much more the style counts in naming a font than in assigning a word
GLYPH_WEIGHT = 0.4  # of the mono-font reader's evidence against the font recogniser's


class Round(NamedTuple):
    """The words that were tried in a font, which is a column of `Outcome.p`."""

    words: Indices
    fonts: Indices
    p: Floats
    likelihood: Floats


@dataclass
class Outcome:
    faces: Indices  # the page's fonts, by their numbers in the catalogue
    p: Floats  # words x the page's fonts
    appearance: Appearance
    readings: OpenReadings
    rounds: list[Round] = field(default_factory=list)
    learnt: Memory = field(default_factory=Memory)


def catalogue_fits(sheet: Sheet, catalogue: Catalogue) -> Floats:
    """Words x faces: the mono-font reader's log likelihood of each word under each face's dictionary."""
    described = sheet.described
    fits = np.zeros((len(described.characters), len(catalogue)), np.float32)
    for character, own in enumerate(members(np.where(described.telling, described.characters + 1, 0))[1:]):
        if len(own):
            fits[own] = log_likelihood(catalogue.squared_distances(character, described.descriptors[own]))
    return GLYPH_WEIGHT * sheet.glyphs.total(fits)


class _Dictionaries:
    """The dictionaries of a page's fonts: the catalogue's, improved by earlier pages and by confirmed words."""

    def __init__(self, sheet: Sheet, faces: Indices, catalogue: Catalogue, memory: Memory, legible: Mask) -> None:
        self._sheet, self._faces, self._memory = sheet, faces.tolist(), memory
        self._catalogued = [catalogue.dictionary(face) for face in self._faces]
        self._legible = legible
        self.teach(np.zeros(len(sheet), int), np.zeros(len(sheet), bool))

    def teach(self, font_of: Indices, confirmed: Mask) -> None:
        described, owner = self._sheet.described, self._sheet.glyphs.owner
        self._teacher = np.where(confirmed & self._legible, font_of, -1)[owner]
        self.learnt, self.readers, counts = {}, [], []
        for font, (face, catalogued) in enumerate(zip(self._faces, self._catalogued, strict=True)):
            own = self._teacher == font
            self.learnt[face] = known = LearntFont.from_glyphs(
                described.characters[own], described.descriptors[own], len(catalogued)
            )
            known = self._memory.fonts[face] + known if face in self._memory.fonts else known
            self.readers.append(MonoFontReader(known.dictionary(catalogued)))
            counts.append(known.counts)
        self.counts = np.array(counts)

    def fits(self) -> tuple[Floats, Floats]:
        """Words x fonts: log likelihoods, and the number of glyphs that each word's are summed over."""
        described, glyphs = self._sheet.described, self._sheet.glyphs
        models = np.stack([reader.dictionary for reader in self.readers])[:, described.characters]
        squares = ((models - described.descriptors) ** 2).sum(2)
        # A glyph is measured against its model as that would be without the glyph itself.
        weight = self.counts[:, described.characters] + CATALOGUE_WEIGHT
        taught = self._teacher == np.arange(len(models))[:, None]
        squares *= np.where(taught, weight / (weight - 1).clip(min=CATALOGUE_WEIGHT), 1) ** 2
        judged = described.telling & ~np.isnan(squares).any(0)
        return glyphs.total(np.where(judged, log_likelihood(squares), 0).T), glyphs.total(judged.astype(int))


def negotiate(proposals: Floats, fits: Floats, glyphs: Indices, words: Appearance) -> tuple[Floats, list[Round]]:
    """Ask for each word's font until the proposal has been tried and still stands.

    `proposals` and `fits` are the two recognisers' log likelihoods, words x fonts. A font counts as fitting perfectly
    until it is tried, so the loop ends with the font that is best on all the evidence.
    """
    shortfall = GLYPH_WEIGHT * (fits - fits.max(1, keepdims=True))
    tried = np.zeros(proposals.shape, bool)
    rounds = []
    for _ in range(MAX_ROUNDS):
        p = in_context(proposals + np.where(tried, shortfall, 0), words)
        fonts = p.argmax(1)
        asked = np.flatnonzero(~tried[np.arange(len(fonts)), fonts])
        if not len(asked):
            break
        at = asked, fonts[asked]
        tried[at] = True
        tried[asked[(shortfall[at] == 0) & (glyphs[asked] > 0)]] = True  # confirmed: no font fits better
        rounds.append(
            Round(*at, p[at], np.where(glyphs[asked], word_likelihood(fits[at] / glyphs[asked].clip(1)), 0.5))
        )
    return in_context(proposals + shortfall, words), rounds


def recognise(sheet: Sheet, catalogue: Catalogue, memory: Memory, strategy: Strategy, reread: bool = True) -> Outcome:
    """Settle each word's font, and put its best reading first. Without `reread` the glyphs have no say in the text."""
    readings = OpenReadings(sheet.tokens)
    vocabulary = readings.vocabulary()
    cooperative, read_first = strategy == "cooperative", strategy != "a-priori"
    readings.weigh_words(sheet.line_of, [memory.words, vocabulary] if cooperative else [])
    words = judged_weight(sheet)
    recogniser = FontRecogniser(catalogue)
    styles = recogniser.style_scores(words)
    proposals = styles if strategy == "a-posteriori" else styles + recogniser.look_scores(words)
    evidence = proposals + catalogue_fits(sheet, catalogue) if read_first else proposals
    groups = group_words(evidence, words)
    if read_first:
        # The look can only overrule the letters where there are few of them.
        hints = STYLE_HOLD * styles + np.maximum(proposals - styles, -0.15 * words.letters[:, None])
        faces, groups = name_groups(groups, hints, words, sheet, catalogue, memory.fonts)
    else:
        faces, groups = name_groups(groups, proposals, words, None, catalogue, memory.fonts)
    outcome = Outcome(faces, in_context(evidence[:, faces], words), words, readings)
    if strategy == "a-posteriori":
        return outcome
    dictionaries = _Dictionaries(sheet, faces, catalogue, memory, readings.settled())
    if cooperative:
        # The groups teach the page's fonts to both recognisers, so that a word is judged by the page's own type.
        dictionaries.teach(groups, np.ones(len(sheet), bool))
        shares = (groups == np.arange(len(faces))[:, None]) * words.letters
        proposals = styles[:, faces] + likeness(words, shares @ words.looks / shares.sum(1, keepdims=True))
        outcome.p, outcome.rounds = negotiate(proposals, *dictionaries.fits(), words)
        dictionaries.teach(outcome.p.argmax(1), outcome.p.max(1) > 0.9)
        outcome.learnt = Memory(dictionaries.learnt, vocabulary)
    if reread:
        readings.weigh_glyphs(
            sheet, outcome.p.argmax(1), dictionaries.readers, (dictionaries.counts + 0.6) / (dictionaries.counts + 2)
        )
    return outcome
