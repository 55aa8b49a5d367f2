"""A reference as tokens, and what the sequence model is told about each."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Mapping, Sequence
from functools import lru_cache

from docanalysis.ocr.lexicon import commonness

_TOKEN = re.compile(r"[^\W\d_]+(?:['’-][^\W\d_]+)*|\d+|\S")
_PATTERNS = {
    "url": re.compile(r"(?:https?|ftp) ?: ?//\S*[^\s.,;>)\]]|www\.\S*[^\s.,;>)\]]"),
    "doi": re.compile(r"\b10\.\d{4,5}/\S*[^\s.,;>)\]]"),
    "range": re.compile(r"\b[A-Za-z]?\d+ ?[-–—]+ ?[A-Za-z]?\d+"),
    "quoted": re.compile(r"(?<=[\"“«„‘])(?<!\w.)[^\"”»“]{6,}?(?=[\"”»“]|’(?!\w))|(?<=\s')[^']{6,}(?='\W)"),
    "numbers": re.compile(r"(?<![\w-])\d+(?: \d+)+(?=\W*$)"),
    "bracketed": re.compile(r"(?<=[(\[])[^()\[\]]+(?=[)\]])"),
    "place:": re.compile(
        r"(?<=[.,(] |.\()(?:[A-Z][\w.-]+,? ?){1,3}(?=: ?[A-Z][^.:]{2,45}[.,;)] ?(?:\(?[12]\d{3}|pp?\b|\d|$))"
    ),
}
_CLASSES = {
    "month": "jan feb mar apr may jun jul aug sep sept oct nov dec january february march april june july august "
    "september october november december janvier février mars avril mai juin juillet août octobre novembre décembre "
    "spring summer fall autumn winter januar februar märz juni juli oktober dezember enero marzo abril mayo junio",
    "editor": "ed eds edited editor editors hrsg hg éd éds dir coord org orgs cura herausgegeben edd",
    "in": "in en dans em",
    "volume": "vol vols volume bd band t tome tomo jg v",
    "issue": "no nr n num number issue heft núm nº fasc",
    "page": "p pp page pages s seiten pág págs pag pg",
    "journal": "journal j rev review revue revista rivista zeitschrift letters lett bulletin bull annals ann trans "
    "transactions quarterly acta archives arch phys chem med biol sci res studies magazine annales cahiers",
    "meeting": "proceedings proc conference conf symposium symp workshop congress congrès meeting actes atti "
    "actas colloque",
    "publisher": "press verlag publishers publishing publications books éditions editions editorial editora editore "
    "editrice springer wiley elsevier routledge blackwell sage kluwer academic gallimard seuil suhrkamp beck gruyter "
    "einaudi mulino laterza macmillan penguin pergamon addison prentice mcgraw kaufmann erlbaum acm ieee sons "
    "inc ltd co "
    "presses puf nomos mohr giuffrè palgrave norton harper benjamins brill mit",
    "school": "university univ université universität universidad università universidade institute department "
    "dept college school",
    "place": "york london paris berlin cambridge oxford boston chicago washington amsterdam heidelberg münchen munich "
    "frankfurt stuttgart leipzig wien vienna madrid barcelona roma rome milano milan torino bologna firenze "
    "lisboa paulo "
    "janeiro philadelphia francisco angeles diego princeton dordrecht tübingen zürich genève geneva bruxelles toronto "
    "tokyo usa uk ny nj ma ca dc germany france italy spain england canada japan china hamburg köln göttingen "
    "baltimore",
    "note": "thesis dissertation phd diss report tech technical preprint arxiv edition edn aufl auflage translated "
    "pmid pmcid suppl retrieved accessed available "
    "isbn issn unpublished manuscript submitted forthcoming thèse tesis tesi tese series",
    "see": "vgl cf cfr see voir véase",
    "and": "and et und y e &",
    "particle": "de van von der den du la le da di del della dos",
}
_CLASS_OF = {word: name for name, words in _CLASSES.items() for word in words.split()}
_CUES = {"editor", "in", "meeting", "publisher", "journal", "note", "school", "place"}


def tokenise(text: str) -> list[tuple[int, int]]:
    return [match.span() for match in _TOKEN.finditer(text)]


@lru_cache(maxsize=50_000)
def _describe(token: str) -> tuple[str, str, str | None, list[str]]:
    """A token's lower case, its shape, its class, and its own features."""
    token = unicodedata.normalize("NFKC", token)
    lower = token.lower()
    if token.isdecimal():
        lower = shape = "year" if len(token) == 4 and "1500" < token < "2040" else f"d{min(len(token), 6)}"
    elif token[0].isalpha():
        case = "a" if token.islower() else "A" if token.isupper() else "Aa"
        shape = (
            "roman"
            if len(token) > 1 and not token.strip("IVXL")
            else f"{case}{min(len(token), 2 if case == 'a' else 4)}"
        )
    else:
        lower = shape = "-" if token in "–—‐−" else '"' if token in "“”„«»" else "'" if token in "‘’`" else token
    kind = _CLASS_OF.get(lower)
    own = [f"w={lower}", f"s={shape}", *([f"k={kind}"] if kind else ())]
    if shape[0] in "aA" and len(token) > 2:
        own.append(f"common={shape[:2]}{commonness(token)}")
    return lower, shape, kind, own + ([f"pre={lower[:4]}", f"suf={lower[-3:]}"] if len(lower) > 4 else [])


def _segments(words: Sequence[str], shapes: Sequence[str], kinds: Sequence[str | None]) -> list[list[str]]:
    """For each token, what the stretch between the marks around it is like."""
    ends = [
        index + 1
        for index, word in enumerate(words)
        if word in ',;:()"?'
        or (word == "." and index and not shapes[index - 1].endswith("1") and len(words[index - 1]) > 4)
    ]
    described: list[list[str]] = []
    for start, end in zip([0, *ends], [*ends, len(words)], strict=True):
        small = sum(shape[0] == "a" for shape in shapes[start:end])
        about = [f"len={min((end - start).bit_length(), 4)},{min(small, 3)},{'A1' in shapes[start:end]}"]
        about += [f"has={kind}" for kind in _CUES.intersection(kinds[start:end])]
        following = [kind or shape for kind, shape in zip(kinds[end : end + 2], shapes[end : end + 2], strict=True)]
        about.append(f"then={words[end - 1] if end else ''}{following[0] if following else ''}")
        about.append(
            f"after={words[start - 1] if start else '^'}{kinds[start] or shapes[start] if start < end else ''}"
        )
        described += [about] * (end - start)
    return described


def features(
    text: str, spans: Sequence[tuple[int, int]], styles: str = "", convention: Mapping[str, str] | None = None
) -> list[list[str]]:
    """`styles` has a letter for each character: r regular, i italic, b bold, c small capitals.

    `convention` says which label the entry's list tends to set in each style.
    """
    words, shapes, kinds, owns = zip(*(_describe(text[start:end]) for start, end in spans), strict=True)
    around = _segments(words, shapes, kinds)
    rows = [
        [*own, *segment, f"at={8 * i // len(spans)}", "spaced" if text[start - 1 : start].isspace() else "joined"]
        for i, (own, segment, (start, _)) in enumerate(zip(owns, around, spans, strict=True))
    ]
    for i, (word, segments) in enumerate(zip(words, zip(around, around[1:], strict=False), strict=False)):
        if not word.isalnum() and segments[0] is not segments[1]:
            rows[i] += [f"{word}>{about}" for about in segments[1]]
    token_at = {start: index for index, (start, _) in enumerate(spans)}
    for name, pattern in _PATTERNS.items():
        for match in pattern.finditer(text):
            for position in range(*match.span()):
                if position in token_at:
                    rows[token_at[position]].append(name)
    if styles.strip("r"):
        _add_fonts(rows, [styles[start] for start, _ in spans], [word.isalnum() for word in words], convention or {})
    return rows


def _add_fonts(rows: list[list[str]], styles: list[str], lettered: list[bool], convention: Mapping[str, str]) -> None:
    # Punctuation is too slight to have a style that can be trusted, so it is described by the words around it.
    before, after = ["r"], ["r"]
    for found, order in ((before, range(len(rows))), (after, reversed(range(len(rows))))):
        for index in order:
            found.append(styles[index] if lettered[index] else found[-1])
    for index, row in enumerate(rows):
        own, around = styles[index] if lettered[index] else ".", (before[index], after[len(rows) - 1 - index])
        row.append(f"font={around[0]}{own}{around[1]}")
        if lettered[index]:
            row += [
                f"{'set' if style == own else 'unset'}={label}"
                for style, label in convention.items()
                if style in styles
            ]
