"""Splits a list of authors or editors into names."""

from __future__ import annotations

import re

from docanalysis.document import Name

OTHERS = Name(literal="others")
_ET_AL = re.compile(r"[,;]?\s*\b(?:et\.? ?al(?:ii)?|and others|u\. ?a|et coll|y otros|e outros)\b\.?", re.IGNORECASE)
_AND = re.compile(r",?\s+(?:and|AND|und|et|&)\s+|\s*[;/&]\s*|\s+[–—]\s+")
_SOUTHERN_AND = re.compile(r"(?<=\.),?\s+[ye]\s+|\s+[ye]\s+(?=\w+,? \w)")  # but not in Ortega y Gasset
_BODY = re.compile(
    r"\b(?:collaboration|consortium|group|team|committee|commission|council|organi[sz]ation|association|society|institute?|"
    r"university|department|ministry|agency|office|bureau|foundation|cent(?:re|er)s?|bank|nations|union|academy|board|"
    r"inc|ltd|gmbh|corporation|project|société|minist[eèé]ri?[eo]|verein|gesellschaft|bundes\w+|instituto|istituto)\b",
    re.IGNORECASE,
)
_SUFFIX = re.compile(r"(?:Jr|Sr|II|III|IV|2nd|3rd)\.?")
_PARTICLES = {
    "van",
    "von",
    "der",
    "den",
    "de",
    "du",
    "da",
    "das",
    "dos",
    "di",
    "del",
    "della",
    "la",
    "le",
    "ten",
    "ter",
    "zu",
}


def _is_initials(word: str) -> bool:
    letters = word.replace(".", "").replace("-", "")
    dotted = bool(re.fullmatch(r"(?:-?\w{1,2}\.)+-?\w?", word)) and word[0].isupper()
    return (dotted or (letters.isupper() and len(letters) <= 3)) and not _SUFFIX.fullmatch(word)


def _name(family: list[str], given: list[str], suffix: str = "") -> Name:
    particles = []
    while len(family) > 1 and family[0] in _PARTICLES:
        particles.append(family.pop(0))
    trailing: list[str] = []
    while given and given[-1] in _PARTICLES:
        trailing.insert(0, given.pop())
    parts = (
        word
        if not _is_initials(word)
        else re.sub(r"\. -", ".-", " ".join(part + "." for part in re.findall(r"-?\w[a-z]?", word)))
        for word in given
    )
    surname = " ".join(family)
    return Name(
        surname.title() if surname.isupper() and len(surname) > 2 else surname,
        " ".join(parts),
        " ".join(trailing + particles),
        suffix,
    )


def _undivided(words: list[str]) -> Name:
    """A name with no comma in it: J. van Dam, Jan van Dam, or van Dam JH."""
    suffix = words.pop() if len(words) > 2 and _SUFFIX.fullmatch(words[-1]) else ""
    if len(words) == 1:
        return Name(literal=words[0]) if words[0].isupper() else Name(words[0])
    if _is_initials(words[-1]) and not (_is_initials(words[0]) and "." in words[0]):
        cut = next(index for index in range(1, len(words)) if all(map(_is_initials, words[index:])))
        return _name(words[:cut], words[cut:], suffix)
    initials = [index + 1 for index, word in enumerate(words[:-1]) if _is_initials(word)]
    cut = next(
        (index for index, word in enumerate(words[:-1]) if index and word in _PARTICLES),
        max(initials, default=len(words) - 1),
    )
    return _name(words[cut:], words[:cut], suffix)


def _people(text: str) -> list[Name]:
    parts = [re.sub(r"(?<=\.)(?=\w{3})", " ", part).split() for part in text.split(",") if part.strip(" .")]
    names: list[Name] = []
    while parts:
        words = parts.pop(0)
        suffix = next(
            (
                parts.pop(at)[0]
                for at in (0, 1)
                if at < len(parts) and len(parts[at]) == 1 and _SUFFIX.fullmatch(parts[at][0])
            ),
            "",
        )
        core = [word for word in words if word not in _PARTICLES]
        bare = len(core) == 1 or not any(map(_is_initials, core))
        given = [word for word in parts[0] if word not in _PARTICLES] if parts else []
        if (
            given
            and bare
            and (len(core) == 1 or all(map(_is_initials, given)) or len(given) == 1 or _is_initials(given[-1]))
        ):
            names.append(_name(words, parts.pop(0), suffix))
        else:
            name = _undivided(words)
            names.append(name._replace(suffix=suffix or name.suffix))
    return names


def split_names(text: str) -> list[Name]:
    text, shortened = _ET_AL.subn("", text)
    if _BODY.search(text) and not re.search(r"\b[A-Z]\.|, ?[A-Z]\b", text):
        names = [Name(literal=part.strip(" .,")) for part in text.split(";")]
    else:
        parts = [part for piece in _AND.split(text) for part in _SOUTHERN_AND.split(piece)]
        names = [
            name
            for part in parts
            for name in (
                [Name(literal=part.strip(" .,()"))] if _BODY.search(part) and "," not in part else _people(part)
            )
        ]
    return names + [OTHERS] * bool(shortened)
