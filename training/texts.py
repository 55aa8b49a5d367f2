"""Endless text to typeset: words by their frequency, dressed with punctuation, numbers and signs."""

from __future__ import annotations

import itertools
import json
import random
import re
import string
import sysconfig
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import wordfreq

from training.alphabet import CLASS, GREEK, LETTERS, MATHS, SIGNS

LANGUAGES = {"en": 28, "fr": 14, "de": 12, "es": 8, "it": 7, "pt": 6, "nl": 2, "pl": 2.5, "cs": 2.5, "da": 2.5}
LANGUAGES |= dict.fromkeys(["sv", "nb", "fi", "hu", "ro", "sk", "sl", "sh", "lt", "lv", "tr", "is", "ca"], 0.9)
QUOTES = ["“”", "“”", "‘’", '""', "''", "«»", "„“", "»«", "‚‘", "‹›", "()", "()", "()", "()", "[]", "[]", "{}", "<>"]
STOPS = [","] * 22 + ["."] * 18 + [";"] * 4 + [":"] * 4 + ["!", "?", "!", "?", ".,", "...", ".)", ").", "),", "*", ".—"]
NUMBERS = """
    # ## ### #### 1### 19## 20## 18## 17## (19##) (20##) [#] [##] [#,#] #.# #.## ##.# 0.### #,### ##,## ###.### #. ##.
    ###. #) (#) ##–## ###–### ###-### 19##-## ##(#):###–### ##(#), ###(##) #(#), ##% #.#% $##.## £## £### ©20## ##.#M
    €### ##° §## #/# ##/##/19## ##:## #.#.# ##th #st #nd #rd 20##a -#.## +## #½ #¼ #¾ ###### p.## n°## in-#° A# B## ##mm
    #x# (#.##) ±#.# <0.0# ##; 1 1. 1, 1# 11 #1 I 1## #1# 14# S####### .### V.## i## ##×##
    ###×## Q# $#.##A #00 #,000 ##0,000 0.00# 1000 0000-000#-####-#### 00## 11# 111
""".split()
SHORT = """
    p. pp. vol. Vol. No. no. ed. eds. et al. cf. Cf. e.g., i.e., etc. Mr. Mrs. Dr. St. M. Fr. fr. Id. Ibid., S. f. ff.
    Fig. v. n. Art. Abs. Rn. § § & & — — – – - -- • • / = + * * † ‡ ¶ © © © ® | | || { } }; < > ______. ... op. cit.
    t. l. a. I l' U.S. A.D. Ph.D. [...] .... · X ***
""".split()
FORMULAS = "@ @ @ @ @, @@ (@) @(@) @(@,@) @/@ @=@ @+@ = = < 2@ @-@".split()
CODE = r"\@{@} \@{@} \@[@=@]{@} \@ <@> </@> @(@); @->@(); @{@} .@ @.@ $@ {@} '@' @[@]; --@ @::@ \\".split()


@cache
def vocabulary(language: str) -> tuple[list[str], list[float]]:
    """Words and cumulative weights, flattened so that rare words are seen too."""
    frequent = itertools.islice(wordfreq.get_frequency_dict(language).items(), 80_000)
    letters = set(LETTERS + "'")
    latin = language in LANGUAGES
    kept = [(word, share**0.72) for word, share in frequent if (letters.issuperset(word) if latin else word.isalpha())]
    wordfreq.get_frequency_dict.cache_clear()
    wordfreq.get_frequency_list.cache_clear()
    return [word for word, _ in kept], list(itertools.accumulate(weight for _, weight in kept))


def draw_word(language: str) -> str:
    words, weights = vocabulary(language)
    return random.choices(words, cum_weights=weights)[0]


def number() -> str:
    return re.sub("#", lambda _: random.choice(string.digits), random.choice(NUMBERS))


def _roman() -> str:
    """Mostly with a run of I, which is the hardest to count."""
    tens = random.choice(["", "", "", "", "", "X", "X", "X", "XX", "XXX", "XL", "L", "LXX", "CX", "MDCCC"])
    return tens + random.choice(["I", "II", "II", "III", "III", "IV", "V", "VI", "VII", "VIII", "VIII", "IX", "X"])


def _gibberish(characters: str, longest: int) -> str:
    return "".join(random.choices(characters, k=random.randint(1, longest)))


def _address() -> str:
    name, host, last = (draw_word("en") for _ in range(3))
    domain = random.choice(["com", "org", "edu", "de", "fr", "ac.uk", "it", "net", "gov"])
    code = _gibberish(string.ascii_letters + string.digits * 5 + "-._/", 14)
    return random.choice(
        [f"{name}.{last}@{host}.{domain}",
            f"{name[0]}{last}@{host}.{domain}",
            f"{name}{random.randint(1, 19)}@{host}{random.choice(['', '', '1'])}.{domain}",
            f"{host}.{domain}/~{name}/", f"https://www.{host}.{domain}/{name}", f"http://{host}.{domain}/{code}",
         f"doi:10.{random.randint(1000, 29999)}/{code}", f"{name}_{last}", f"{name}{last.title()}", f"{name}({last})"]
    )  # fmt: skip


def _markup() -> str:
    return re.sub("@", lambda _: draw_word("en"), random.choice(CODE))


def _formula() -> str:
    """Maths as it stands in a sentence, where α and ν have to be told from a and v."""
    symbols = "αααββγδεθλμμνπρσστφχψωΔΓΩΣ" + "abcdfijknprtuvxyzABCNT12"
    return re.sub("@", lambda _: random.choice(symbols), random.choice(FORMULAS))


def _oddity() -> str:
    return random.choice(
        [
            lambda: _gibberish(string.ascii_uppercase, 5),
            lambda: _gibberish(string.ascii_uppercase, 5),
            lambda: _gibberish(string.ascii_letters + string.digits * 2, 7),
            lambda: _gibberish(LETTERS, 5),
            lambda: _gibberish(string.ascii_lowercase, 8),
            lambda: random.choice(SIGNS + string.punctuation),
            lambda: random.choice(MATHS + GREEK),
            lambda: _gibberish(MATHS + GREEK + "=+()<>/|" * 3 + string.digits + "abcknxy" * 3, 5),
            _address,
            _markup,
        ]
    )()


def _spelled(language: str) -> str:
    """A word with what the frequency lists fold away: sharp s, elisions, inverted marks, compounds."""
    word = draw_word(language if random.random() < 0.95 else random.choice(list(LANGUAGES)))
    if language == "de" and random.random() < 0.4:
        word = word.replace("ss", "ß")
    if language in ("fr", "it", "ca") and word[0] in "aeéiouh" and random.random() < 0.35:
        word = (
            random.choice(["l", "d", "qu", "n", "s", "j"] if language == "fr" else ["l", "dell", "un", "d"])
            + "'"
            + word
        )
    if language == "es" and random.random() < 0.025:
        word = random.choice("¿¡") + word.title()
    if language == "es" and random.random() < 0.03:
        word = random.choice("óóáé")  # as spelled until 1911
    if random.random() < 0.03:
        word += random.choice("------/—–") + draw_word(language)
    return word


def prose(language: str) -> Iterator[str]:
    capitals = random.choice([0.04, 0.1, 0.1, 0.3, 0.8]) + 0.2 * (language == "de")
    numbers = random.choices([0.02, 0.1, 0.4, 0.9], [10, 5, 2, 0.6])[0]
    apostrophe = random.choice("’’'")
    word = ""
    while True:
        roll = random.random()
        if random.random() < 0.006:
            word = _address()
        elif random.random() < numbers:
            word = number()
        elif roll < 0.035:
            word = _oddity()
        elif roll < 0.07:
            word = random.choice(SHORT)
        elif roll < 0.09:
            word = _roman() if random.random() < 0.85 else _roman().lower()
        elif roll < 0.09 + capitals / 8:
            word = random.choice(string.ascii_uppercase) + "."
        else:
            starts = random.random() < (0.7 if word.endswith((".", "!", "?")) else capitals)
            word = _spelled(language).replace("'", apostrophe)
            word = word.upper() if random.random() < 0.015 else word[0].upper() + word[1:] if starts else word
        if random.random() < 0.07:
            opening, closing = random.choice(QUOTES)
            word = random.choice([opening + word, word + closing, opening + word + closing])
            if word.endswith(closing) and closing in '”’"' and random.random() < 0.4:
                word = word[:-1] + random.choice(",.,.!?") + closing
        if random.random() < 0.16 and word[-1] not in ".,;":
            word += random.choice(STOPS)
        yield word


class Texts:
    """Streams of words: mostly generated prose, some references, transcribed lines and program code."""

    def __init__(self, corpus: Path | None) -> None:
        code = [
            word
            for path in sorted(Path(sysconfig.get_path("stdlib")).glob("[a-s]*.py"))
            for word in path.read_text().split()
        ]
        self.passages = [(0.025, code)]
        if corpus:
            references = map(json.loads, (corpus / "references.jsonl").read_text().splitlines())
            lines = map(json.loads, (corpus / "train/lines.jsonl").read_text().splitlines())
            self.passages.append((0.09, " ".join(row["text"] for row in references if row["split"] == "train").split()))
            self.passages.append((0.06, " ".join(row["text"] for row in lines).split()))
        for language in LANGUAGES:
            vocabulary(language)

    def words(self) -> Iterator[str]:
        return (word for word in self._stream() if all(character in CLASS for character in word))

    def _stream(self) -> Iterator[str]:
        roll = random.random()
        for share, words in self.passages:
            if (roll := roll - share) < 0:
                return (words[index % len(words)] for index in itertools.count(random.randrange(len(words))))
        words_ = prose(random.choices(list(LANGUAGES), list(LANGUAGES.values()))[0])
        if random.random() < 0.012:
            return (re.sub("σ$", "ς", draw_word("el")) if random.random() < 0.4 else word for word in words_)
        if random.random() < 0.025:
            return (_formula() if random.random() < 0.35 else word for word in words_)
        if random.random() < 0.012:
            return (_markup() if random.random() < 0.5 else word for word in words_)
        if random.random() < 0.006:
            return (re.sub(r"s(?=[a-z])", "ſ", word) for word in words_)
        return words_
