"""Make the word list that the package ships, from wordfreq's frequencies."""

from __future__ import annotations

import itertools
import math

import numpy as np
import wordfreq

from docanalysis.ocr.lexicon import SHIPPED, key, language_salts
from training.texts import LANGUAGES

if __name__ == "__main__":
    entries = {}
    for (language, share), salt in zip(LANGUAGES.items(), language_salts(len(LANGUAGES)).tolist(), strict=True):
        frequent = itertools.islice(
            wordfreq.get_frequency_dict(language).items(), 110_000 if share > 5 else 50_000 if share > 1 else 15_000
        )
        for word, frequency in reversed(list(frequent)):
            if word.replace("'", "").isalpha():
                entries[key(word) ^ salt] = round(-10 * math.log(frequency))
    keys = np.array(sorted(entries), np.uint32)
    rarity = np.array([entries[number] for number in keys.tolist()], np.uint8)
    np.savez(SHIPPED, keys=keys, rarity=rarity, languages=list(LANGUAGES))
    print(f"{len(keys)} words")
