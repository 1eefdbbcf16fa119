"""Builds an ONNX graph node by node, with its weights stored as int8."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

OUTPUT = "logits"
FUSED = "com.microsoft"
# Without VNNI, x86 adds pairs of uint8 × int8 products in 16 bits, which larger weights would overflow.
MATMUL_LIMIT = 63


def quantise(weights: NDArray[np.float32], axis: int, limit: int) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """Symmetric quantisation with a scale for each slice along axis."""
    scales = np.maximum(np.abs(weights).max(axis=1 - axis, keepdims=True), 1e-8) / limit
    return np.rint(weights / scales).astype(np.int8), scales.astype(np.float32)


def floats(tensor: torch.Tensor) -> NDArray[np.float32]:
    return tensor.detach().float().cpu().numpy()


class Builder:
    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.weights: list[TensorProto] = []

    def node(self, op: str, *inputs: str, **attributes: Any) -> str:
        output = f"{op}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(op, inputs, [output], output, **attributes))
        return output

    def constant(self, name: str, value: NDArray[Any]) -> str:
        self.weights.append(numpy_helper.from_array(np.ascontiguousarray(value), name))
        return name

    def matrix(self, name: str, weights: torch.Tensor) -> tuple[str, str]:
        values, scales = quantise(floats(weights).T, 1, MATMUL_LIMIT)
        return self.constant(name, values), self.constant(f"{name}.scales", scales[0])

    def lookup(self, name: str, table: torch.Tensor, ids: str) -> str:
        values, scales = quantise(floats(table), 0, 127)
        rows = self.node("Cast", self.node("Gather", self.constant(name, values), ids), to=TensorProto.FLOAT)
        return self.node("Mul", rows, self.node("Gather", self.constant(f"{name}.scales", scales), ids))

    def finish(self, logits: str, inputs: Iterable[str], width: int, rows: str = "tokens") -> onnx.ModelProto:
        self.nodes.append(helper.make_node("Identity", [logits], [OUTPUT]))
        graph = helper.make_graph(
            self.nodes,
            "regstream",
            [helper.make_tensor_value_info(name, TensorProto.INT64, ["batch", f"{name}.length"]) for name in inputs],
            [helper.make_tensor_value_info(OUTPUT, TensorProto.FLOAT, ["batch", rows, width])],
            self.weights,
        )
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=8)
