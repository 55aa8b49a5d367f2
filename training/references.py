"""Train the model that labels the fields of references."""

from __future__ import annotations

import argparse
import json
import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper
from onnxruntime import quantization
from torch import Tensor, nn

from docanalysis.document import Field
from docanalysis.references.features import features, tokenise
from docanalysis.references.tagger import AFTER, SHIPPED, numbered
from training.citations import CitationStyle, Pool, joined
from training.graph import INT8, Graph, declare

WIDTH = 64
MEMORY = 96
Example = tuple[list[list[str]], list[str]]  # each token's features, and its label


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


def example(text: str, fields: list[Field]) -> Example:
    spans = tokenise(text)
    fonts = dressed(text, fields) if random.random() < 0.4 else ()
    described = features(text, spans, *fonts)
    if fonts and random.random() < 0.3:  # else the words would settle nearly all, and fonts be learnt weakly
        described = [
            [name for name in row if not name.startswith(("w=", "pre=", "suf=", "k=", "has="))] for row in described
        ]
    return described, labels(spans, fields)


def epoch(rows: list[dict], pool: Pool) -> list[Example]:
    """The real references, each again with other fields, and nearly as many in invented styles."""
    real = [(row["text"], [Field(text="", p=1, **field) for field in row["fields"]]) for row in rows]
    refilled = [joined(pool.refilled(row)) for row in rows]
    made = [joined(CitationStyle(pool).entry(random.randint(1, 60))) for _ in range(len(rows) * 3 // 4)]
    return [example(*reference) for reference in real + refilled + made]


class Tagger(nn.Module):
    def __init__(self, features: int, labels: int) -> None:
        super().__init__()
        self.features = nn.EmbeddingBag(features + 1, WIDTH, mode="sum", padding_idx=0)
        self.features.weight.data *= 0.05
        self.memory = nn.LSTM(WIDTH, MEMORY, 2, dropout=0.2, bidirectional=True)
        self.labels = nn.Linear(2 * MEMORY, labels)

    def forward(self, numbers: Tensor) -> Tensor:
        """Tokens x references x features, to logits. With dropout, since it runs only in training."""
        kept = (torch.rand(numbers.shape) > 0.15).flatten(0, 1) / 0.85
        tokens = self.features(numbers.flatten(0, 1), per_sample_weights=kept).view(*numbers.shape[:2], WIDTH)
        return self.labels(nn.functional.dropout(self.memory(nn.functional.dropout(tokens, 0.25))[0], 0.25))

    def to_onnx(self) -> onnx.ModelProto:
        graph = Graph()
        tokens = graph.add("ReduceSum", graph.add("Gather", self.features.weight, "features"), np.array([1]))
        memory = graph.add("Squeeze", graph.memory(tokens, self.memory), np.array([1]))
        graph.add(
            "LogSoftmax",
            graph.add("Add", graph.add("MatMul", memory, self.labels.weight.T), self.labels.bias),
            output="labels",
        )
        return graph.model(
            [declare("features", TensorProto.INT64, ["tokens", "width"])],
            [declare("labels", TensorProto.FLOAT, ["tokens", None])],
        )


def batches(examples: list[Example]) -> Iterator[list[Example]]:
    """Each of one length, which spares padding."""
    by_length = defaultdict(list)
    for one in random.sample(examples, len(examples)):
        by_length[len(one[1])].append(one)
    return (own[start : start + 32] for own in by_length.values() for start in range(0, len(own), 32))


def transitions(examples: list[Example], names: list[str]) -> list[list[float]]:
    """The log probability of each label after each."""
    counts = np.full((len(names), len(names)), 0.05)
    for _, own in examples:
        path = [0, *map(names.index, own)]
        np.add.at(counts, (path[:-1], path[1:]), 1)
    return np.log(counts / counts.sum(1, keepdims=True)).round(2).tolist()


def train(rows: list[dict], epochs: int, output: Path) -> None:
    random.seed(0)
    torch.manual_seed(0)
    pool = Pool(rows)
    first = epoch(rows, pool)
    counts = Counter(name for described, _ in first for row in described for name in row)
    numbers = {name: number for number, name in enumerate((name for name in counts if counts[name] >= 5), 1)}
    fields = sorted(pool.values.keys() - {"book"})
    names = [AFTER + "start", *fields, *(AFTER + label for label in fields)]
    tagger = Tagger(len(numbers), len(names))
    optimiser = torch.optim.AdamW(tagger.parameters(), weight_decay=0.08, fused=True)
    for done in range(epochs):
        steps = list(batches(epoch(rows, pool)))
        for step, batch in enumerate(random.sample(steps, len(steps))):
            optimiser.param_groups[0]["lr"] = 5e-3 * (1 - (done + step / len(steps)) / epochs)
            inputs = torch.from_numpy(numbered([row for described, _ in batch for row in described], numbers))
            logits = tagger(inputs.view(len(batch), -1, inputs.shape[1]).transpose(0, 1)).transpose(0, 1)
            truth = torch.tensor([names.index(label) for _, own in batch for label in own])
            (nn.functional.cross_entropy(logits.flatten(0, 1), truth, reduction="sum") / 32).backward()
            nn.utils.clip_grad_norm_(tagger.parameters(), 5)
            optimiser.step()
            optimiser.zero_grad()
    quantization.quantize_dynamic(tagger.to_onnx(), output, ["LSTM", "Gather"], **INT8)
    model = onnx.load(output)
    about = {"features": list(numbers), "labels": names, "transitions": transitions(first, names)}
    helper.set_model_props(model, {"about": json.dumps(about)})
    onnx.save(model, output)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("references", type=Path, help="labelled references (.jsonl); only the train split is used")
    parser.add_argument("--epochs", type=int, default=45)
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    train(
        [row for row in map(json.loads, arguments.references.read_text().splitlines()) if row["split"] == "train"],
        arguments.epochs,
        SHIPPED,
    )
