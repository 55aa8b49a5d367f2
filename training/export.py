"""Write trained weights as the int8 ONNX network that the package ships."""

from __future__ import annotations

import argparse
import random
import tempfile
from pathlib import Path

import numpy as np
import onnx
from onnx import TensorProto, helper
from onnxruntime import quantization

from docanalysis.ocr.network import SHIPPED
from docanalysis.ocr.strip import HEIGHT
from training import weights
from training.alphabet import ALPHABET
from training.compose import Compositor
from training.graph import INT8, Graph, declare
from training.model import MEMORY, LineNetwork
from training.samples import synthetic


def to_onnx(network: LineNetwork) -> onnx.ModelProto:
    graph, features = Graph(), "strips"
    for block in network.trunk.stem:
        features = graph.convolution(features, block)
    for block in network.trunk.blocks:
        features = graph.add("Add", features, graph.convolution(features, block))
    features = graph.add("Squeeze", graph.add("Transpose", features, perm=(2, 3, 0, 1)), np.array([0]))
    memory = graph.memory(features, network.memory, "lengths")
    # Each part has its own product, because the two differ too much in range to share an 8-bit scale.
    for name, weight, bias in (
        ("logits", network.character_weights(), network.characters.bias),
        ("traits", network.traits.weight, network.traits.bias),
    ):
        parts = [
            graph.add("MatMul", *pair) for pair in zip((features, memory), weight.T.split(2 * MEMORY), strict=True)
        ]
        graph.add("Add", graph.add("Add", parts[0], bias), parts[1], output=name)
    graph.add("Softmax", "logits", output="characters")
    return graph.model(
        [
            declare("strips", TensorProto.FLOAT, ["lines", 1, HEIGHT, "width"]),
            declare("lengths", TensorProto.INT32, ["lines"]),
        ],
        [declare(name, TensorProto.FLOAT, ["columns", "lines", None]) for name in ("characters", "traits")],
    )


class Calibration(quantization.CalibrationDataReader):
    def __init__(self) -> None:
        random.seed(0)
        compositor = Compositor(None)
        batches = [np.stack([synthetic(compositor, 384).image for _ in range(4)])[:, None] for _ in range(30)]
        self._batches = iter(batches)

    def get_next(self) -> dict[str, np.ndarray] | None:
        strips = next(self._batches, None)
        return None if strips is None else {"strips": strips.astype(np.float32), "lengths": np.full(4, 96, np.int32)}


def export(network: LineNetwork, output: Path) -> None:
    model = to_onnx(network.eval())
    trunk = [node.name for node in model.graph.node[: [node.op_type for node in model.graph.node].index("Transpose")]]
    with tempfile.TemporaryDirectory() as folder:
        static = Path(folder, "static.onnx")
        quantization.quantize_static(
            model, static, Calibration(), quantization.QuantFormat.QOperator, nodes_to_quantize=trunk,
            activation_type=quantization.QuantType.QUInt8, extra_options={"CalibMovingAverage": True}, **INT8,
        )  # fmt: skip
        quantization.quantize_dynamic(
            static, static, ["LSTM", "MatMul"], extra_options={"DefaultTensorType": TensorProto.FLOAT}, **INT8
        )
        model = onnx.load(static)
    helper.set_model_props(model, {"alphabet": ALPHABET[1:]})
    onnx.save(model, output)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("weights", type=Path, nargs="?", default=weights.COMMITTED)
    parser.add_argument("-o", "--output", type=Path, default=SHIPPED)
    arguments = parser.parse_args()
    export(weights.load(arguments.weights), arguments.output)
