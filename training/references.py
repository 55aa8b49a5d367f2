"""Train the model that labels the fields of references."""

from __future__ import annotations

import argparse
import json
import random
from pathlib import Path

import pycrfsuite

from docanalysis.document import Field
from docanalysis.references.features import features, tokenise
from docanalysis.references.tagger import AFTER, SHIPPED
from training.citations import CitationStyle, Pool, joined


def labels(spans: list[tuple[int, int]], fields: list[Field]) -> list[str]:
    found, last = [], "start"
    for start, end in spans:
        inside = next((field.label for field in fields if field.start < end and start < field.end), None)
        found.append(inside or AFTER + last)
        last = inside or last
    return found


def dressed(text: str, fields: list[Field]) -> tuple[str, dict[str, str]]:
    """Styles as some list might have them, with the recogniser's slips, and that list's convention."""
    in_container = any(field.label == "container-title" for field in fields)
    italic = random.choices(["container-title", "title", None], [16, 2, 1])[0]
    chosen = {italic if in_container or not italic else "title": "i"}
    chosen |= {
        "volume": random.choice("bbirrr"),
        "author": random.choice("cccbrrrrrr"),
        "issued": random.choice("b" + "r" * 15),
    }
    chosen["editor"] = "c" if chosen["author"] == "c" and random.random() < 0.6 else "r"
    styles = ["r"] * len(text)
    for field in fields:
        styles[field.start : field.end] = chosen.get(field.label, "r") * (field.end - field.start)
    for start, end in tokenise(text):
        if styles[start] == "c" and not any(map(str.islower, text[start:end])) or random.random() < 0.01:
            styles[start:end] = "r" * (end - start)
    convention = {style: label for label, style in chosen.items() if style in "bc" and label != "editor"} | (
        {"i": italic} if italic else {}
    )
    return "".join(styles), convention if random.random() < 0.7 else {}


def train(rows: list[dict], generated: int, output: Path) -> None:
    random.seed(0)
    real = [(row["text"], [Field(text="", p=1, **field) for field in row["fields"]]) for row in rows]
    pool = Pool(rows)
    made = [joined(CitationStyle(pool).entry(random.randint(1, 60))) for _ in range(generated)]
    trainer = pycrfsuite.Trainer(
        params={"c1": 0.05, "c2": 0.5, "max_iterations": 130, "feature.minfreq": 2}, verbose=False
    )
    for share, examples in ((0, real), (1, real), (0.6, made)):
        for text, fields in examples:
            spans = tokenise(text)
            fonts = dressed(text, fields) if random.random() < share else ()
            described = features(text, spans, *fonts)
            if fonts and random.random() < 0.4:  # else the words would settle nearly all, and fonts be learnt weakly
                described = [
                    [name for name in row if name.startswith(("s=", "+s=", "-s=", "at=", "font=", "set=", "unset="))]
                    for row in described
                ]
            trainer.append(described, labels(spans, fields))
    trainer.train(str(output))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("references", type=Path, help="labelled references (.jsonl); only the train split is used")
    parser.add_argument("--generated", type=int, default=4000)
    arguments = parser.parse_args()
    train(
        [row for row in map(json.loads, arguments.references.read_text().splitlines()) if row["split"] == "train"],
        arguments.generated,
        SHIPPED,
    )
