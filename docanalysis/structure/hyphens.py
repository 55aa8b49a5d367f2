"""The whole form of what is broken at a line end."""

from __future__ import annotations

import re
from collections.abc import Sequence

from docanalysis.ocr.lexicon import Lexicon

COMPOUNDING = ("de", "nl", "da", "sv", "nb", "fi", "hu", "is")  # languages that write new compounds solid
_ADDRESS = re.compile(r"https?:|www\.|\b10\.\d{4,5}/|doi:|^10\.(?:\d{4,5})?$", re.IGNORECASE)
_PARTS = re.compile(r"([^\W\d_]+)-\n([^\W\d_]+)")
_CONJUNCTIONS = ("and", "or", "und", "oder", "bzw", "en", "og")


class Joiner:
    """Knows a text's language, and how it spells its own words where they are not broken."""

    def __init__(self, words: Sequence[str]) -> None:
        self._lexicon = Lexicon(words[:200])
        self._text = " ".join(words).casefold()

    def whole(self, head: str, tail: str) -> str | None:
        """The last word of a line and the first of the next as one, or None if they are two."""
        if _ADDRESS.search(head):
            open_end = (
                head[-1] in "/-_=?&:~#"
                or tail[0] in "/._-"
                or (
                    head[-1] == "."
                    and bool(re.match(r"[a-z\d]\S*[/.\d]|(?:html?|pdf|org|com)\b", tail))
                    and not re.fullmatch(r"(?:19|20)\d\d\W*", tail)
                )
            )
            return head + tail if open_end else None
        if re.search(r"\d[-–]$", head) and tail[0].isdigit():
            return head + tail
        if not re.search(r"\w-$", head) or not tail[0].isalnum():
            return None
        if not (parts := _PARTS.search(f"{head}\n{tail}")) or (tail[0].isupper() and not parts[1].isupper()):
            return head + tail
        first, second = parts[1].casefold(), parts[2].casefold()
        solid, alone, rest = self._lexicon.shares([first + second, first, second])
        if f"{first}-{second}" in self._text and first + second not in self._text:
            return head + tail
        if solid > 1e-7 or first + second in self._text:
            return head[:-1] + tail
        if second in _CONJUNCTIONS:
            return None  # as in "pre- and post-war"
        compound = (
            min(alone, rest) > 3e-6
            and min(len(first), len(second)) > 2
            and not solid
            and self._lexicon.language not in COMPOUNDING
        )
        return head + tail if compound else head[:-1] + tail

    def running(self, text: str) -> str:
        """Lines as one, with what is broken at their ends joined."""
        words: list[str] = []
        for first, *rest in filter(None, map(str.split, text.splitlines())):
            whole = self.whole(words[-1], first) if words else None
            words[len(words) - bool(whole) :] = [whole or first, *rest]
        return " ".join(words)
