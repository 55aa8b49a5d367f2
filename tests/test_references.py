import io
import json

import jsonschema
import pybtex.database
import pytest
import rispy
from conftest import SAMPLES, docanalyze, official_schema
from hypothesis import given, settings
from hypothesis import strategies as st

from docanalysis import parse_reference
from docanalysis.document import Field, Name, Reference
from docanalysis.formats import bibtex, csl, ris
from docanalysis.references import parse_list
from docanalysis.references.names import OTHERS, split_names

ENTRIES = [
    "van der Berg, J. and O’Neil, M. (2004). DNA & the 100% rule in Paris. Journal of Odd Results, 12(3), "
    "45–67. doi:10.1000/a_b.1",
    "———. (2006). A Second Book. Oxford: Clarendon Press.",
    "Meyer, K. (1999). Old types. In A. Roth (Ed.), The Printed Word (pp. 3–20). Berlin: Springer.",
    "Meyer, K. (1999). Old types. PhD thesis, University of Leeds.",
]


def test_fields():
    reference = parse_reference(ENTRIES[0])
    assert [(field.label, ENTRIES[0][field.start : field.end]) for field in reference.fields] == [
        ("author", "van der Berg, J. and O’Neil, M"), ("issued", "2004"), ("title", "DNA & the 100% rule in Paris"),
        ("container-title", "Journal of Odd Results"), ("volume", "12"), ("issue", "3"), ("page", "45–67"),
        ("DOI", "10.1000/a_b.1"),
    ]  # fmt: skip
    assert all(0.5 < field.p <= 1 for field in reference.fields)


def test_types_and_the_repeated_author():
    references = parse_list(ENTRIES)
    assert [reference.type for reference in references] == ["article-journal", "book", "chapter", "thesis"]
    assert references[1].authors == references[0].authors == [Name("Berg", "J.", "van der"), Name("O’Neil", "M.")]
    assert references[2].editors == [Name("Roth", "A.")]


def test_italics_settle_what_the_text_leaves_open():
    text = "A. Roth, Printing in Basel, New Findings, Library History, 12, 45 (1999)."
    for container in ("New Findings, Library History", "Library History"):
        styles = "".join("i" if 0 <= at - text.index(container) < len(container) else "r" for at in range(len(text)))
        assert parse_list([text] * 3, [styles] * 3)[0].get("container-title") == container


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Smith JA, de la Cruz B, et al", [Name("Smith", "J. A."), Name("Cruz", "B.", "de la"), OTHERS]),
        ("J.-P. Serre and Ludwig van Beethoven", [Name("Serre", "J.-P."), Name("Beethoven", "Ludwig", "van")]),
        (
            "Lee, L. L., W. E. Howard, and R. Marsh",
            [Name("Lee", "L. L."), Name("Howard", "W. E."), Name("Marsh", "R.")],
        ),
        (
            "GARCÍA MÁRQUEZ, Gabriel; King, M. L., Jr",
            [Name("García Márquez", "Gabriel"), Name("King", "M. L.", suffix="Jr")],
        ),
        ("Ada Byron, Alan Turing", [Name("Byron", "Ada"), Name("Turing", "Alan")]),
        ("Food and Agriculture Organization", [Name(literal="Food and Agriculture Organization")]),
    ],
)
def test_names(text, names):
    assert split_names(text) == names


def written(module, references):
    module.write(references, file := io.BytesIO())
    return file.getvalue().decode()


def test_bibtex():
    entries = pybtex.database.parse_string(
        written(bibtex, [*parse_list(ENTRIES), parse_reference("Ibid. }")]), "bibtex"
    ).entries
    assert [(key, entry.type) for key, entry in entries.items()] == [
        ("berg2004rule", "article"), ("berg2006second", "book"), ("meyer1999types", "incollection"),
        ("meyer1999types-2", "phdthesis"), ("ibid", "misc"),
    ]  # fmt: skip
    first = entries["berg2004rule"]
    assert (first.fields["title"], first.fields["pages"], first.fields["doi"]) == (
        r"{DNA} \& the 100\% rule in {Paris}",
        "45--67",
        "10.1000/a_b.1",
    )
    assert first.persons["author"][0].prelast_names == ["van", "der"]
    assert entries["ibid"].fields["note"] == r"Ibid. \textbraceright{}"
    assert "\\input" not in written(bibtex, [Reference("", [Field("title", "\\input{x}", 0, 9, 1)])])


def test_ris():
    first, _, chapter, _ = rispy.loads(written(ris, parse_list(ENTRIES)))
    assert (first["authors"], first["start_page"], first["end_page"], first["year"]) == (
        ["van der Berg, J.", "O’Neil, M."],
        "45",
        "67",
        "2004",
    )
    assert (chapter["type_of_reference"], chapter["secondary_title"]) == ("CHAP", "The Printed Word")


def test_csl():
    items = json.loads(written(csl, parse_list(ENTRIES)))
    assert items[0]["author"][0] == {"family": "Berg", "given": "J.", "non-dropping-particle": "van der"}
    jsonschema.validate(items, json.loads(official_schema("csl-data.json").read_text()))


@settings(max_examples=300, derandomize=True, deadline=None)
@given(
    st.lists(
        st.sampled_from(" ".join(ENTRIES).split() + list("{}\\,;.&@") + ["and", "Jr", "et al.", "\n"])
        | st.text(max_size=3),
        max_size=25,
    )
)
def test_any_text_gives_readable_files(words):
    references = parse_list([" ".join(words)] * 2)
    assert all(
        reference.text[field.start : field.end] == field.text for reference in references for field in reference.fields
    )
    assert len(pybtex.database.parse_string(written(bibtex, references), "bibtex").entries) == 2
    assert len(rispy.loads(written(ris, references))) == 2


def wrapped(entry, indent=""):
    return (
        entry.replace("). ", ").\n" + indent, 1)
        .replace("45–", "45–\n" + indent)
        .replace("10.1000/", "10.1000/\n" + indent)
    )


@pytest.mark.parametrize(
    "data",
    [
        ("\ufeffReferences\r\n\r\n" + "\r\n".join(ENTRIES)).encode(),
        "\n".join(ENTRIES).encode("utf-16"),
        "\n\n".join(map(wrapped, ENTRIES)).encode(),
        "\n".join(wrapped(entry, "\t") for entry in ENTRIES).encode(),
        "\n".join(f"[{number}] {wrapped(entry)}" for number, entry in enumerate(ENTRIES, 1)).encode(),
    ],
    ids=["windows", "utf-16", "blank lines", "hanging", "numbered"],
)
def test_text_files_as_people_save_them(tmp_path, data):
    (tmp_path / "list.txt").write_bytes(data)
    assert docanalyze("references", tmp_path / "list.txt").stdout == written(bibtex, parse_list(ENTRIES))


def test_scan_and_result_give_the_same(bibliography, tmp_path):
    bibliography.save(tmp_path / "out.xml")
    assert docanalyze("references", SAMPLES / "references.tif", "-o", tmp_path / "refs.json").returncode == 0
    items = json.loads((tmp_path / "refs.json").read_text())
    assert [item["author"][0]["family"] for item in items] == [
        "Arden",
        "Bellamy",
        "Castellanos",
        "Dufresne",
        "Engelhardt",
        "Ferreira",
        "Grant",
        "Haddad",
    ]
    assert json.loads(docanalyze("references", tmp_path / "out.xml", "--format", "json").stdout) == items
    result = docanalyze("references", SAMPLES / "dictionary.tif")
    assert (result.returncode, result.stdout) == (3, "")
