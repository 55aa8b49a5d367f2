"""The result of an analysis. Boxes are in pixels of the image as a viewer shows it, before any deskewing."""

from __future__ import annotations

import io
import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from os import PathLike
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias

if TYPE_CHECKING:
    from PIL.Image import Image


Position: TypeAlias = Literal["baseline", "superscript", "subscript"]
FURNITURE = ("page-header", "page-footer")


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    @property
    def right(self) -> int:
        return self.x + self.width

    @property
    def bottom(self) -> int:
        return self.y + self.height

    @classmethod
    def between(cls, left: int, top: int, right: int, bottom: int) -> Box:
        return cls(left, top, right - left, bottom - top)

    @classmethod
    def around(cls, boxes: Iterable[Box]) -> Box:
        lefts, tops, rights, bottoms = zip(*((x, y, x + w, y + h) for x, y, w, h in boxes), strict=True)
        return cls.between(min(lefts), min(tops), max(rights), max(bottoms))


@dataclass(frozen=True)
class Font:
    """A face at one size. With `match="similar"` the type is in no catalogue and `face` is its nearest look-alike."""

    face: str
    family: str
    match: Literal["exact", "similar"]
    size: float | None  # the em in points; None where the resolution is unknown
    x_height: int  # pixels
    bold: bool = False
    italic: bool = False
    smallcaps: bool = False
    serif: bool = False
    mono: bool = False


class Alternative(NamedTuple):
    """One way to read a word or a glyph. A word's may hold a space, or stand for it and the next together."""

    text: str
    p: float
    words: int = 1  # that it replaces


class FontChoice(NamedTuple):
    font: Font
    p: float


@dataclass(slots=True)
class Glyph:
    text: str
    p: float
    box: Box
    alternatives: list[Alternative] = field(default_factory=list)  # best first, without `text`


class Span(NamedTuple):
    """`word.text[start:end]`, where its style differs from the word's or it stands off the baseline."""

    start: int
    end: int
    font: Font
    position: Position = "baseline"
    note: str | None = None  # the `id` of the footnote that this mark refers to


class Trial(NamedTuple):
    """One font that the font recogniser proposed for a word, and the mono-font reader's verdict."""

    round: int
    face: str
    p: float
    likelihood: float
    verdict: Literal["confirmed", "rejected"]


@dataclass(slots=True)
class Word:
    """What stands between spaces as printed, with the font of most of its letters."""

    text: str
    p: float
    box: Box
    font: Font
    font_p: float  # that bold, italic, smallcaps, serif and mono are all right; the same along a run
    underlined: bool = False
    struck: bool = False
    spaced: bool = False
    joined: str | None = None  # the whole word, on the first part of one that is broken at a line end
    spans: list[Span] = field(default_factory=list)
    alternatives: list[Alternative] = field(default_factory=list)  # best first, without `text`
    fonts: list[FontChoice] = field(default_factory=list)  # best first, starting with `font`
    glyphs: list[Glyph] = field(default_factory=list)
    trials: list[Trial] = field(default_factory=list)

    def correct(self, text: str) -> None:
        """Put in a corrected reading. The old one becomes an alternative; what described its letters is dropped."""
        if text == self.text:
            return
        if self.joined:
            rest = self.joined.removeprefix(self.stem)
            self.joined = (text if self.stem == self.text else text.removesuffix("-")) + rest
        self.alternatives = [
            Alternative(self.text, self.p),
            *(other for other in self.alternatives if other.text != text),
        ]
        self.spans = self.spans if len(text) == len(self.text) else []
        self.text, self.p, self.glyphs = text, 1.0, []

    @property
    def position(self) -> Position:
        """Where the word as a whole stands."""
        return next((span.position for span in self.spans if span.end - span.start >= len(self.text)), "baseline")

    @property
    def stem(self) -> str:
        """The text without a hyphen that only the line's end has caused."""
        return self.text if not self.joined or self.joined.startswith(self.text) else self.text[:-1]

    def after(self, initial: Word) -> Word:
        """This word with a drop capital before it."""
        shift = len(initial.text)
        moved = [span._replace(start=span.start + shift, end=span.end + shift) for span in self.spans]
        return replace(
            self,
            text=initial.text + self.text,
            p=round(initial.p * self.p, 4),
            box=Box.around([initial.box, self.box]),
            spans=[Span(0, shift, initial.font), *moved],
            alternatives=[other._replace(text=initial.text + other.text) for other in self.alternatives],
            glyphs=initial.glyphs + self.glyphs,
        )


class Run(NamedTuple):
    """Consecutive words in one font."""

    font: Font
    p: float
    words: list[Word]


@dataclass(slots=True)
class Line:
    box: Box
    words: list[Word]

    @classmethod
    def of(cls, words: list[Word]) -> Line:
        """A line around new words, whose `font_p` is evened out along each run."""
        for _, group in itertools.groupby(words, lambda word: word.font):
            run = list(group)
            p = round(sum(word.font_p for word in run) / len(run), 4)
            for word in run:
                word.font_p = p
        return cls(Box.around(word.box for word in words), words)

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    @property
    def runs(self) -> list[Run]:
        groups = itertools.groupby(self.words, lambda word: (word.font, word.font_p))
        return [Run(font, p, list(words)) for (font, p), words in groups]


class Styled(NamedTuple):
    """Running text in one style."""

    text: str
    font: Font
    position: Position = "baseline"
    underlined: bool = False
    struck: bool = False
    note: str | None = None


def styled(words: Sequence[Word]) -> list[Styled]:
    """Words as running text. A space has the font of what stands before it."""
    pieces: list[Styled] = []
    for word, following in itertools.zip_longest(words, words[1:]):
        text, done = word.stem if following else word.text, 0
        marks = word.underlined, word.struck
        for span in word.spans:
            pieces.append(Styled(text[done : span.start], word.font, "baseline", *marks))
            pieces.append(Styled(text[span.start : span.end], span.font, span.position, *marks, span.note))
            done = span.end
        pieces.append(Styled(text[done:], word.font, "baseline", *marks))
        if following and not word.joined:
            font = next((piece.font for piece in reversed(pieces) if piece.text), word.font)
            pieces.append(
                Styled(
                    " ",
                    font,
                    "baseline",
                    word.underlined and following.underlined,
                    word.struck and following.struck,
                )
            )
    groups = itertools.groupby((piece for piece in pieces if piece.text), lambda piece: piece[1:])
    return [Styled("".join(piece.text for piece in group), *style) for style, group in groups]


class Field(NamedTuple):
    """`reference.text[start:end]`. `words` are the first and last of the entry's words that it touches."""

    label: str
    text: str
    start: int
    end: int
    p: float
    words: tuple[int, int] | None = None


class Name(NamedTuple):
    """A person, or with only `literal` a body. `literal` is "others" for et al."""

    family: str = ""
    given: str = ""
    particle: str = ""
    suffix: str = ""
    literal: str = ""


@dataclass(slots=True)
class Reference:
    """An entry of a bibliography. One that could not be parsed has only its text."""

    text: str
    fields: list[Field] = field(default_factory=list)
    type: str = "document"  # as in CSL
    authors: list[Name] = field(default_factory=list)
    editors: list[Name] = field(default_factory=list)

    def get(self, label: str) -> str | None:
        """The text of the first field with a label."""
        return next((found.text for found in self.fields if found.label == label), None)


class Heading(NamedTuple):
    level: int
    text: str
    page: int


@dataclass(slots=True)
class Block:
    box: Box
    lines: list[Line]
    role: str = "paragraph"
    p: float = 1.0  # of the role
    level: int | None = None  # of a heading, from 1
    id: str | None = None  # of a footnote
    continues: bool = False  # the last block with the same role, in an earlier column or page
    reference: Reference | None = None  # on the first block of a bibliography's entry

    @property
    def text(self) -> str:
        return "\n".join(line.text for line in self.lines)

    @property
    def words(self) -> list[Word]:
        return [word for line in self.lines for word in line.words]

    @property
    def runs(self) -> list[Styled]:
        """The text as styled spans, with broken words joined."""
        return styled(self.words)


@dataclass(slots=True)
class Page:
    number: int
    width: int
    height: int
    dpi: int | None = None
    rotation: int = 0  # degrees that the content is turned counter-clockwise in the image: 0, 90, 180 or 270
    skew: float = 0.0  # further degrees, counter-clockwise positive
    blocks: list[Block] = field(default_factory=list)  # in reading order
    warnings: list[str] = field(default_factory=list)
    label: str | None = None  # the page number as printed
    source: str | None = None  # the file, where the document is made of several
    error: str | None = None  # why the page could not be read; it then has no size and no blocks
    scan: Callable[[], Image] | None = field(default=None, compare=False, repr=False)  # loads the page's grey image

    @property
    def text(self) -> str:
        return "\n\n".join(block.text for block in self.blocks if block.lines)

    @property
    def lines(self) -> list[Line]:
        return [line for block in self.blocks for line in block.lines]

    @property
    def words(self) -> list[Word]:
        return [word for block in self.blocks for word in block.words]

    @property
    def fonts(self) -> list[Font]:
        """Every font that the page refers to, in order of first use."""

        def mentioned() -> Iterator[Font]:
            for word in self.words:
                yield word.font
                yield from (span.font for span in word.spans)
                yield from (choice.font for choice in word.fonts)

        return list(dict.fromkeys(mentioned()))

    def draw(self) -> Image:
        """The scan with its words coloured by font and its blocks labelled. Without the scan the words are written."""
        from docanalysis.formats.overlay import draw

        return draw(self)

    def _repr_png_(self) -> bytes:
        image = self.draw()
        image.thumbnail((1100, 1100))
        image.save(data := io.BytesIO(), "PNG")
        return data.getvalue()


@dataclass
class Document:
    source: str
    pages: list[Page]

    @property
    def text(self) -> str:
        """Pages are parted by a form feed."""
        return "\n\f".join(page.text for page in self.pages)

    @property
    def words(self) -> list[Word]:
        return [word for page in self.pages for word in page.words]

    @property
    def outline(self) -> list[Heading]:
        headings = ((page, block) for page in self.pages for block in page.blocks if block.role == "heading")
        return [
            Heading(block.level or 1, "".join(run.text for run in block.runs), page.number) for page, block in headings
        ]

    @property
    def references(self) -> list[Reference]:
        return [block.reference for page in self.pages for block in page.blocks if block.reference]

    def save(self, path: str | PathLike[str], format: str | None = None) -> None:
        """Write the document atomically, in the format that the file's extension names unless `format` is given."""
        from docanalysis.formats import save

        save(self.source, self.pages, path, format)
