"""Macro structure: roles for blocks, and the ties between them, over a stream of pages."""

from __future__ import annotations

import itertools
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from docanalysis.document import FURNITURE, Block, Box, Page, Reference
from docanalysis.structure import links, phrases
from docanalysis.structure.chunks import find_chunks
from docanalysis.structure.entries import split_entries
from docanalysis.structure.furniture import edge_signatures, find_furniture, page_number
from docanalysis.structure.hyphens import Joiner
from docanalysis.structure.roles import assign_roles
from docanalysis.structure.rows import Chunk, PageFrame, Row, body_size
from docanalysis.structure.view import Context, PageView, opens_chapter

AROUND = 2  # pages before and after in which a running head is looked for, since left and right pages differ
MAX_ROWS = 1500  # beyond this a page is a map or a table, whose blocks stay as the page analyzer found them


@dataclass
class _Leaf:
    page: Page
    rows: list[Row]
    edges: set[str]
    chunks: list[tuple[Chunk, Block]] = field(default_factory=list)


class _Structure:
    def __init__(self, fonts: bool) -> None:
        self._context, self._fonts = Context(), fonts
        self._heading_styles: set[tuple[float, bool, bool]] = set()
        self._last_reference: Reference | None = None

    def label(self, leaf: _Leaf, repeated: set[str], before: _Leaf | None) -> None:
        """Replace the page's blocks by blocks with roles."""
        page, rows = leaf.page, leaf.rows
        if not 0 < len(rows) <= MAX_ROWS:
            return
        body, frame = body_size(rows), PageFrame(page)
        furniture = find_furniture(rows, body, frame.height, repeated)
        taken = {id(row) for chunk in furniture for row in chunk.rows}
        page.label = next((number for chunk in furniture for row in chunk.rows if (number := page_number(row))), None)
        chunks: list[Chunk] = []
        if text := [row for row in rows if id(row) not in taken]:
            found = assign_roles(PageView(find_chunks(text, body), body, frame.height, self._context))
            for role, group in itertools.groupby(found, lambda chunk: chunk.role):
                own = list(group)
                chunks += split_entries(own) if role == "reference" else own
        heads, feet = ([chunk for chunk in furniture if chunk.role == role] for role in FURNITURE)
        chunks = [*heads, *chunks, *reversed(feet)]
        if frame.width > frame.height:  # perhaps a spread, whose pages each keep their own furniture
            apart = [Chunk([row], chunk.role, chunk.p) for chunk in furniture for row in chunk.rows]
            chunks = sorted(
                apart + [chunk for chunk in chunks if chunk not in furniture],
                key=lambda chunk: rows.index(chunk.rows[0]),
            )
        leaf.chunks = [(chunk, self._block(chunk, body)) for chunk in chunks]
        self._link(leaf, before)
        places = [(chunk.rows[0].block, block) for chunk, block in leaf.chunks]
        for index, figure in enumerate(page.blocks):
            if not figure.lines:
                after = [
                    place + 1
                    for place, (origin, block) in enumerate(places)
                    if origin < index and block.role != "page-footer"
                ]
                places.insert(max(after, default=len(heads)), (index, figure))
        page.blocks = [block for _, block in places]

    def _block(self, chunk: Chunk, body: float) -> Block:
        lines = [row.line for row in chunk.rows]
        level = self._level(chunk, body) if chunk.role == "heading" else None
        return Block(Box.around(line.box for line in lines), lines, chunk.role, round(min(chunk.p, 0.99), 2), level)

    def _level(self, heading: Chunk, body: float) -> int:
        """By the heading's number, or else by how many of the document's heading styles so far stand out more."""
        style = round(heading.size / body * 8) / 8, heading.share("bold") > 0.5, heading.share("italic") < 0.5
        if (number := phrases.NUMBERED.match(heading.text)) and number[1][-1].isdigit():
            level = number[1].count(".") + 1
        elif phrases.ABSTRACT_ALONE.match(heading.text) or phrases.KEYWORDS.match(heading.text):
            return 1
        elif opens_chapter(heading):
            level = 1
        else:
            level = 1 + sum(other > style for other in self._heading_styles)
        self._heading_styles.add(style)
        return min(level, 6)

    def _link(self, leaf: _Leaf, before: _Leaf | None) -> None:
        joiner = Joiner([word.text for word in leaf.page.words])
        earlier = before.chunks if before and before.page.number + 1 == leaf.page.number else []
        last = {
            chunk.role == "footnote": (chunk, block, True)
            for chunk, block in earlier
            if chunk.role not in (*FURNITURE, "caption", "other")
        }
        notes: dict[str, str] = {}
        for chunk, block in leaf.chunks:
            if chunk.role in (*FURNITURE, "caption", "other"):
                links.join_words(block, joiner)
                continue
            previous, previous_block, turned = last.get(chunk.role == "footnote", (None, block, False))
            if (
                previous
                and previous.role == chunk.role
                and (turned or chunk.top < previous.bottom or previous.text.endswith("-"))
            ):
                block.continues = chunk.continues or (chunk.role in links.FLOWING and links.runs_on(previous, chunk))
            if chunk.role not in ("code", "table", "formula"):
                links.join_words(block, joiner)
            if block.continues:
                links.join(previous_block.lines[-1], block.lines[0], joiner)
            elif chunk.role == "footnote" and (mark := links.mark_of(chunk)) and mark not in notes:
                block.id = notes[mark] = f"n{leaf.page.number}-{len(notes) + 1}"
            last[chunk.role == "footnote"] = chunk, block, False
        blocks = [block for _, block in leaf.chunks]
        for mark, block in links.guess_marks(blocks, notes):
            block.id = notes[mark] = f"n{leaf.page.number}-{len(notes) + 1}"
        if notes:
            links.link_notes(blocks, notes)

    def finish(self, page: Page, following: Page | None) -> Page:
        """Parse the references that start on a page; the last may end on the following one."""
        entries: list[list[Block]] = []
        for block in page.blocks:
            if block.role == "reference" and not block.continues:
                entries.append([block])
            elif block.role == "reference" and entries:
                entries[-1].append(block)
        if entries:
            from docanalysis.structure.bibliography import parse_entries

            later = (block for block in (following.blocks if following else []) if block.role == "reference")
            entries[-1] += itertools.takewhile(lambda block: block.continues, later)
            self._last_reference = parse_entries(entries, self._last_reference, self._fonts)
        return page


def with_structure(pages: Iterable[Page], fonts: bool = True) -> Iterator[Page]:
    """The pages with their structure, a few pages behind. `fonts` lets the reference parser see the styles."""
    structure = _Structure(fonts)
    ahead: deque[_Leaf] = deque()
    behind: deque[_Leaf] = deque(maxlen=AROUND)

    def advance() -> Iterator[Page]:
        leaf = ahead.popleft()
        before = behind[-1] if behind else None
        structure.label(leaf, {edge for other in (*behind, *ahead) for edge in other.edges}, before)
        behind.append(leaf)
        if before:
            yield structure.finish(before.page, leaf.page)

    for page in pages:
        rows = PageFrame(page).rows()
        ahead.append(_Leaf(page, rows, edge_signatures(rows)))
        if len(ahead) > AROUND:
            yield from advance()
    while ahead:
        yield from advance()
    if behind:
        yield structure.finish(behind[-1].page, None)
