"""Writes a tagger's graph for CUDA, which takes padded batches. It is in fp32, with the CPU graph's weights."""

import argparse
import hashlib
import json
from pathlib import Path

import numpy as np
import onnx
from onnx import TensorProto

from ..builder import Builder
from ..bundle import CPU_GRAPH
from ..graph import share_weights
from .export import LINE_INPUTS

GRAPH, MASK = "model.cuda.onnx", "attention_mask"


class BatchedGraph(Builder):
    """It follows export.TaggerGraph."""

    def __init__(self, cpu: onnx.GraphProto) -> None:
        super().__init__()
        self.stored = {tensor.name: tensor for tensor in cpu.initializer}
        self.inputs = [value.name for value in cpu.input]

    def shared(self, name: str) -> str:
        self.weights.append(self.stored[name])
        return name

    def integers(self, *values: int) -> str:
        return self.constant(f"integers{len(self.weights)}", np.array(values, np.int64))

    def scaled(self, values: str, scales: str) -> str:
        return self.node("Mul", self.node("Cast", values, to=TensorProto.FLOAT), scales)

    def looked_up(self, name: str, ids: str) -> str:
        return self.scaled(*(self.node("Gather", self.shared(table), ids) for table in (name, f"{name}.scales")))

    def dense(self, x: str, name: str) -> str:
        weights = self.node("Transpose", self.scaled(self.shared(name), self.shared(f"{name}.scales")))
        return self.node("Add", self.node("MatMul", x, weights), self.shared(f"{name}.bias"))

    def bilstm(self, x: str, name: str, lengths: str) -> str:
        """From and to (rows, batch, features)."""
        weights = []
        for part in (f"{name}.ih", f"{name}.hh"):
            scales = self.node("Unsqueeze", self.shared(f"{part}.scales"), self.integers(1))
            weights.append(self.node("Transpose", self.scaled(self.shared(part), scales), perm=[0, 2, 1]))
        bias, size = self.shared(f"{name}.bias"), self.stored[f"{name}.hh"].dims[1]
        states = self.node("LSTM", x, *weights, bias, lengths, direction="bidirectional", hidden_size=size)
        return self.node("Reshape", self.node("Transpose", states, perm=[0, 2, 1, 3]), self.integers(0, 0, -1))

    def build(self) -> onnx.ModelProto:
        node = self.node
        x = node("Add", self.looked_up("words", LINE_INPUTS["ids"]), self.looked_up("layout", LINE_INPUTS["layout"]))
        if LINE_INPUTS["cues"] in self.inputs:
            x = node("Concat", x, self.looked_up("cues", LINE_INPUTS["cues"]), axis=2)
            x = node("Reshape", x, self.integers(0, -1, self.stored["gather"].dims[1]))
            x = node("Max", self.dense(x, "gather"), self.constant("zero", np.zeros(1, np.float32)))
        lengths = node("ReduceSum", node("Cast", MASK, to=TensorProto.INT32), self.integers(1), keepdims=0)
        x = self.bilstm(node("Transpose", x, perm=[1, 0, 2]), "first", lengths)
        x = node("Add", x, self.bilstm(x, "second", lengths))
        x = self.dense(node("Transpose", x, perm=[1, 0, 2]), "out")
        return self.finish(x, [*self.inputs, MASK], self.stored["out"].dims[0], "rows")


def add_to(folder: Path) -> None:
    """Write the graph into a tagger's bundle, and name it in the manifest."""
    cpu = (folder / CPU_GRAPH).read_bytes()
    graph = BatchedGraph(onnx.load_from_string(cpu).graph).build()
    share_weights(graph, cpu, CPU_GRAPH)
    data = graph.SerializeToString()
    manifest = json.loads((folder / "manifest.json").read_text())
    manifest["graphs"]["cuda"] = GRAPH
    manifest["inputs"]["cuda_mask"] = MASK
    manifest["sha256"][GRAPH] = hashlib.sha256(data).hexdigest()
    (folder / GRAPH).write_bytes(data)
    (folder / "manifest.json").write_text(json.dumps(manifest, indent=1) + "\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m regstream_training.taggers.cuda", description=__doc__)
    parser.add_argument("bundle", type=Path, help="a tagger's bundle that has no such graph")
    add_to(parser.parse_args().bundle)
