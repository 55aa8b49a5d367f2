"""Generated references: the fields of real ones, recombined and written in citation styles drawn at random."""

from __future__ import annotations

import random
from collections import defaultdict
from collections.abc import Collection

from docanalysis.document import Field, Name
from docanalysis.references.names import split_names

Piece = tuple[str | None, str]  # label, text
PLACES = """
    Paris Berlin München Wien Madrid Barcelona Roma Milano Torino Bologna Lisboa Coimbra Lyon Leipzig Tübingen Napoli
    Genève Bruxelles Padova Firenze Stuttgart Baden-Baden Warszawa Kraków México Porto Leiden Oxford Cambridge
""".split()
PUBLISHERS = (
    "Gallimard; Éditions du Seuil; Suhrkamp; C.H. Beck; Mohr Siebeck; Il Mulino; Einaudi; Laterza; Alianza; Cátedra; "
    "Almedina; Saraiva; Armand Colin; Giuffrè; Nomos; De Gruyter; Flammarion; Carocci; Brill; Routledge; Springer"
).split("; ")
EDITIONS = ["2nd ed", "3rd ed", "4th edn", "2nd edition", "Second Edition", "2. Aufl", "5. Auflage", "2e éd", "2. ed"]
DEGREES = ["PhD thesis", "Ph.D. dissertation", "Master’s thesis", "Technical Report", "Diss", "Thèse de doctorat"]
SERIES = ["Lecture Notes in Computer Science", "Lecture Notes in Mathematics", "LNCS", "Graduate Texts in Mathematics"]
AFTERWORDS = ["in press", "to appear", "submitted", "in German", "in Russian", "in Chinese", "à paraître", "preprint"]
MONTHS = "January February March April May June July August September October November December".split()


def _is_book(label: str, labels: Collection[str]) -> bool:
    if label == "container-title":
        return "editor" in labels or "publisher" in labels or "volume" not in labels
    return label == "title" and "container-title" not in labels


def _outline(text: str) -> float:
    """Near for values that are written alike."""
    return text.count(".") / (text.count(" ") + 1)


class Pool:
    def __init__(self, rows: list[dict]) -> None:
        self.values: dict[str, list[str]] = defaultdict(list)
        for row in rows:
            texts = {field["label"]: row["text"][field["start"] : field["end"]] for field in row["fields"]}
            for label, text in texts.items():
                self.values["book" if _is_book(label, texts.keys()) else label].append(text)
        self.journals = [text for text in self.values["container-title"] if "." in text]
        self.names = [
            name for text in self.values["author"] for name in split_names(text) if name.family and name.given
        ]
        self.given = [name.given for name in self.names if "." not in name.given]
        self.values["publisher-place"] += PLACES * 8
        self.values["publisher"] += PUBLISHERS * 8

    def draw(self, label: str) -> str:
        return random.choice(self.values[label])

    def refilled(self, row: dict) -> list[Piece]:
        """A real reference's punctuation around the fields of others."""
        pieces, end = [], 0
        labels = {field["label"] for field in row["fields"]}
        for field in row["fields"]:
            label, text = field["label"], row["text"][field["start"] : field["end"]]
            if label not in ("note", "issued", "citation-number") and random.random() < 0.6:
                others = [self.draw("book" if _is_book(label, labels) else label) for _ in range(4)]
                text = min(others, key=lambda other: abs(_outline(other) - _outline(text)))
            pieces += [(None, row["text"][end : field["start"]]), (label, text)]
            end = field["end"]
        return [*pieces, (None, row["text"][end:])]

    def people(self, most: int) -> list[Name]:
        return [
            name._replace(given=random.choice(self.given)) if random.random() < 0.8 else name
            for name in random.choices(self.names, k=random.randint(1, most))
        ]


class CitationStyle:
    """A house style: every choice is made once and holds for a whole list."""

    def __init__(self, pool: Pool) -> None:
        self.pool, self.seed = pool, random.random()

    def pick(self, *options: object):
        return random.Random(repr((self.seed, options))).choice(options)

    def _name(self, name: Name, first: bool) -> str:
        family = " ".join(filter(None, (name.particle, name.family)))
        family = family.upper() if self.pick("caps", "a", "b", "c", "d", "e") == "caps" else family
        letters = [part[0] for part in name.given.replace("-", " ").split()]
        form = self.pick("full", "full", "A. B.", "A. B. ", "A.B.", "AB")
        given = (
            name.given
            if form == "full"
            else "".join(letters)
            if form == "AB"
            else (". " if " " in form else ".").join(letters) + "."
        )
        inverted = self.pick("all", "all", "first", "first", "none")
        if form == "AB" or inverted == "all" or (inverted == "first" and first):
            return (
                family
                + (" " if form == "AB" or (form != "full" and self.pick("comma", "comma ", "bare") == "bare") else ", ")
                + given
            )
        return f"{given} {family}"

    def names(self, most: int, first: bool = True) -> str:
        names = [self._name(name, first and not index) for index, name in enumerate(self.pool.people(most))]
        between = self.pick(", ", ", ", ", ", "; ", "; ", "/")
        if random.random() < 0.1:
            return between.join(names[:3]) + self.pick(" et al.", ", et al.", " et al")
        last = self.pick(between, between, " and ", ", and ", " & ", ", & ", " et ", " und ", " y ", " e ")
        return last.join(filter(None, (between.join(names[:-1]), names[-1])))

    def _fill(self, template: str, values: dict[str, str]) -> list[Piece]:
        """A template's fields stand between bars. A second word tells fields with one label apart."""
        return [
            (part.split()[0], values[part]) if index % 2 else (None, part)
            for index, part in enumerate(template.split("|"))
        ]

    def entry(self, number: int) -> list[Piece]:
        pool, pick = self.pool, self.pick
        kind = random.choices(["article", "book", "chapter", "paper", "thesis", "web"], [42, 22, 16, 13, 4, 3])[0]
        start = random.randint(1, random.choice([99, 999, 3000]))
        values = {
            "citation-number": str(number),
            "author": self.names(random.choice([1, 2, 3, 6])),
            "editor": self.names(3, False),
            "title": pool.draw("book" if kind == "book" else "title"),
            "container-title": pool.draw("container-title" if kind == "article" else "book"),
            "volume": str(random.randint(1, random.choice([30, 150]))),
            "issue": str(random.randint(1, 12)),
            "page": f"{start}{pick('–', '–', '-')}{start + random.randint(1, 40)}",
            "issued": str(random.randint(1890, 2026)),
            "publisher": pool.draw("publisher"),
            "publisher-place": pool.draw("publisher-place"),
            "DOI": pool.draw("DOI"),
            "URL": pool.draw("URL") if kind == "web" else "https://doi.org/" + pool.draw("DOI"),
            "note": random.choice(DEGREES),
            "note edition": random.choice(EDITIONS),
            "note series": random.choice(SERIES),
            "note last": random.choice([*AFTERWORDS, f"arXiv:{random.uniform(1000, 2400):.5f}", pool.draw("note")]),
            "note seen": f"{pick('accessed', 'Accessed:', 'Accessed on', 'last accessed')} {random.randint(1, 28)} "
            f"{random.choice(MONTHS)} {random.randint(2000, 2026)}",
        }
        if kind == "article" and random.random() < 0.15:
            values["page"] = random.choice([str(start), f"{start * 37:06}", f"e{start * 11}", f"S{start}–S{start + 5}"])
        if kind == "article" and pick("short", "long", "longer") == "short":
            values["container-title"] = random.choice(pool.journals) + random.choice(["", ".", ".", ".", ". B"])
        stop = pick(". ", ". ", ". ", ", ")
        early = pick(
            " (|issued|). ",
            " (|issued|) ",
            ". |issued|. ",
            ", |issued|. ",
            " (|issued|): ",
            " (|issued|), ",
            ", |issued|, ",
            " |issued| ",
            " |issued|. ",
            *[""] * 7,
        )
        year = "" if early else ", |issued|"
        quotes = pick(
            ("", ""), ("", ""), ("", ""), ("", ""), ("“", "”"), ("“", "”"), ("‘", "’"), ("« ", " »"), ('"', '"')
        )
        inside = quotes[1] in ("”", '"') and pick("inside", "inside ", "outside") != "outside"
        title = (
            "|title|" + stop
            if kind == "book"
            else quotes[0] + "|title|" + (stop[0] + quotes[1] + " " if inside else quotes[1] + stop)
        )
        if kind == "article" and pick("untitled", "a", "b", "c", "d", "e", "f") == "untitled":
            title = ""
        if kind == "book" and random.random() < 0.2:
            title = "|title|" + pick(
                ", |note edition|. ", ". |note edition|. ", " (|note edition|.). ", ", |note edition|., "
            )
        if kind == "paper" and random.random() < 0.2:
            values["container-title"] += random.choice([" (ACL)", " (CHI ’18)", " 2019", " (ICML-04)"])
        imprint = pick(
            "|publisher-place|: |publisher|",
            "|publisher-place|: |publisher|",
            "|publisher|, |publisher-place|",
            "|publisher-place|, |publisher|",
            "|publisher|",
            "|publisher-place|",
        )
        imprint = (
            f"({imprint}{year})"
            if not early and pick("(", "a", "b", "c", "d") == "("
            else imprint + year.replace(",", pick(",", ",", ",", ";", ""))
        )
        pages = pick(
            ", pp. |page|",
            ", pp. |page|",
            ", |page|",
            ", p. |page|",
            ", pages |page|",
            ", S. |page|",
            ": |page|",
            ". p. |page|",
        )
        within = pick("In ", "In ", "In: ", "in ", "in: ")
        series = pick(
            ", volume |volume| of |note series|", ". |note series|, vol. |volume|", ", |note series| |volume|"
        )
        if kind == "article":
            issue = random.random() < 0.55
            forms = [
                (" |volume|", "(|issue|)"), (", |volume|", "(|issue|)"), (", |volume|", " (|issue|)"),
                (" |volume|", " (|issue|)"), (", vol. |volume|", ", no. |issue|"),
                (" |volume|", ", no. |issue|"), (", v. |volume|", ", n. |issue|"),
                (", Vol. |volume|", ", No. |issue|"), (" |volume|", "/|issue|"), (". |volume|", "(|issue|)"),
            ]  # fmt: skip
            where = "".join(pick(*forms)[: 1 + issue])
            spot = pick(", |page|", ", |page|", ":|page|", ": |page|", " |page|", pages)
            dated = pick(
                where + spot + ", |issued|",
                where + " (|issued|)" + spot,
                where + spot + " (|issued|)",
                ". |issued|;" + where.lstrip(", .") + spot,
                ", |issued|" + where + spot,
                where + ", |issued|" + spot,
            )
            body = "|container-title|" + (where + spot if early else dated)
        elif kind == "chapter":
            role = pick(
                " (eds.), ",
                " (Eds.), ",
                " (ed.) ",
                ", editors, ",
                ", eds. ",
                " (Hrsg.): ",
                " (a cura di), ",
                " (dir.), ",
                ", editors. ",
            )
            book = pick(
                "|editor|" + role + "|container-title|",
                "|editor|" + role + "|container-title|",
                "|container-title|, edited by |editor|",
                "|container-title|, ed. |editor|",
                "|container-title| (eds |editor|)",
            )
            body = within + book + pick(pages + stop + imprint, stop + imprint + pages, " (pp. |page|). " + imprint)
        elif kind == "paper":
            body = (
                within
                + "|container-title|"
                + random.choice(
                    [
                        pages + year,
                        pages + year,
                        year + pages,
                        year,
                        pages + stop + imprint,
                        series + pages + stop + imprint,
                    ]
                )
            )
        else:
            body = {
                "book": imprint,
                "thesis": "|note|, |publisher|" + year,
                "web": pick("", "URL ", "Available at: ", "Retrieved from ")
                + "|URL|"
                + (year or pick(" (|note seen|)", ". |note seen|", " [|note seen|]", "")),
            }[kind]
        link = (
            pick(". doi:|DOI|", ". DOI: |DOI|", ". |URL|", ", doi: |DOI|.")
            if kind != "web" and random.random() < pick(0, 0, 0.5)
            else "."
        )
        if random.random() < 0.05:
            link = pick(" (|note last|)", ", |note last|", ". |note last|") + link
        who = "|author|"
        if kind == "book" and random.random() < 0.15:
            who = "|editor|" + pick(" (ed.)", " (Eds.)", ", eds", ", editors", " (Hrsg.)", " (a cura di)", " (dir.)")
        if random.random() < 0.02:
            who = random.choice(["Vgl. ", "Cf. ", "See ", "Cfr. ", "See also "]) + who
        label = pick(
            "",
            "",
            "",
            "[|citation-number|] ",
            "[|citation-number|] ",
            "|citation-number|. ",
            "|citation-number| ",
            "(|citation-number|) ",
        )
        return self._fill(label + who + (early or pick(stop, stop, stop, ": ")) + title + body + link, values)


def joined(pieces: list[Piece]) -> tuple[str, list[Field]]:
    """The text, with spans that leave out a last full stop as the labelled references do."""
    text, fields = "", []
    for label, piece in pieces:
        piece = piece[1:] if not label and piece.startswith(".") and text.endswith((".", "?")) else piece
        if label:
            fields.append(Field(label, piece, len(text), len(text) + len(piece.rstrip(".")), 1))
        text += piece
    return text, fields
