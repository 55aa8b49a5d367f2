"""PyTorch layers as an ONNX graph."""

from __future__ import annotations

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from onnxruntime import quantization
from torch import Tensor, nn

declare = helper.make_tensor_value_info
# Seven-bit weights: processors without VNNI overflow on eight.
INT8 = {"per_channel": True, "reduce_range": True, "weight_type": quantization.QuantType.QInt8}


class Graph:
    """Built node by node: PyTorch's exporters can't pass line lengths to the LSTM."""

    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def add(self, operator: str, *inputs: str | np.ndarray | Tensor, output: str = "", **attributes: object) -> str:
        names = []
        for value in inputs:
            if not isinstance(value, str):
                array = value.detach().numpy() if isinstance(value, Tensor) else value
                self.constants.append(numpy_helper.from_array(array, value := f"constant{len(self.constants)}"))
            names.append(value)
        name = f"{operator}{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [output or name], name, **attributes))
        return output or name

    def model(self, inputs: list[onnx.ValueInfoProto], outputs: list[onnx.ValueInfoProto]) -> onnx.ModelProto:
        body = helper.make_graph(self.nodes, "network", inputs, outputs, self.constants)
        return helper.make_model(body, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)

    def convolution(self, source: str, block: nn.Sequential) -> str:
        fused = nn.utils.fuse_conv_bn_eval(block[0], block[1])
        options = {"strides": fused.stride, "pads": fused.padding * 2, "dilations": fused.dilation}
        return self.add("Relu", self.add("Conv", source, fused.weight, fused.bias, **options))

    def memory(self, source: str, memory: nn.LSTM, *lengths: str) -> str:
        """A bidirectional LSTM over steps x sequences x channels."""
        for layer in range(memory.num_layers):
            inputs, hidden, *biases = (
                _gates(memory, f"{name}_l{layer}") for name in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
            )
            options = {"direction": "bidirectional", "hidden_size": memory.hidden_size}
            both = self.add("LSTM", source, inputs, hidden, np.hstack(biases), *lengths, **options)
            source = self.add("Reshape", self.add("Transpose", both, perm=(0, 2, 1, 3)), np.array([0, 0, -1]))
        return source


def _gates(memory: nn.LSTM, name: str) -> np.ndarray:
    """Both directions' parameters, with the gates in ONNX's order."""
    both = [getattr(memory, f"{name}{suffix}").detach().numpy() for suffix in ("", "_reverse")]
    return np.stack([np.concatenate([np.split(array, 4)[gate] for gate in (0, 3, 1, 2)]) for array in both])
