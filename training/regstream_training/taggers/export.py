"""Writes a tagger as ONNX, with int8 weights."""

import numpy as np
import onnx
import torch
from onnx import TensorProto
from torch import nn

from ..builder import FUSED, MATMUL_LIMIT, Builder, floats, quantise
from .networks import LineTagger, Tagger

INPUTS = {"ids": "input_ids", "layout": "layout_ids"}
LINE_INPUTS = INPUTS | {"cues": "cue_ids"}


class TaggerGraph(Builder):
    def stored(self, name: str, weights: torch.Tensor) -> str:
        """Weights of any shape, with a scale for each row of the last dimension."""
        values, scales = quantise(floats(weights).reshape(-1, weights.shape[-1]), 0, 127)
        whole = self.node("Cast", self.constant(name, values.reshape(weights.shape)), to=TensorProto.FLOAT)
        return self.node("Mul", whole, self.constant(f"{name}.scales", scales.reshape(*weights.shape[:-1], 1)))

    def reshape(self, x: str, *shape: int) -> str:
        return self.node("Reshape", x, self.constant(f"shape{len(self.nodes)}", np.array(shape, np.int64)))

    def dense(self, x: str, name: str, layer: nn.Linear) -> str:
        product = self.node("MatMul", x, self.node("Transpose", self.stored(name, layer.weight)))
        return self.node("Add", product, self.constant(f"{name}.bias", floats(layer.bias)))

    def bilstm(self, x: str, name: str, layer: nn.Module) -> str:
        """From and to (rows, 1, features)."""

        def gates(parameter: str) -> torch.Tensor:  # PyTorch's order is i, f, c, o, and ONNX's is i, o, f, c.
            ways = [layer.get_parameter(f"{parameter}_l0{way}").chunk(4) for way in ("", "_reverse")]
            return torch.stack([torch.cat([way[i] for i in (0, 3, 1, 2)]) for way in ways])

        bias = self.constant(f"{name}.bias", floats(torch.cat([gates("bias_ih"), gates("bias_hh")], 1)))
        weights, scaling = [], []
        for part in ("ih", "hh"):
            ways = [quantise(floats(way).T, 1, MATMUL_LIMIT) for way in gates(f"weight_{part}")]
            values, scales = np.stack([way[0] for way in ways]), np.concatenate([way[1] for way in ways])
            weights.append(self.constant(f"{name}.{part}", values))
            scaling.append(self.constant(f"{name}.{part}.scales", scales))
            scaling.append(self.constant(f"{name}.{part}.zeros", np.zeros(scales.shape, np.int8)))
        inputs, size = [x, *weights, bias, "", "", "", "", *scaling], layer.hidden_size
        states = self.node("DynamicQuantizeLSTM", *inputs, domain=FUSED, direction="bidirectional", hidden_size=size)
        return self.reshape(states, 0, 1, -1)

    def build(self, tagger: Tagger) -> onnx.ModelProto:
        """The graph takes a batch of one."""
        words = tagger.eval().words.table(torch.arange(len(tagger.words.meanings)))
        x = self.lookup("words", words, INPUTS["ids"])
        x = self.node("Add", x, self.lookup("layout", tagger.layout.table(), INPUTS["layout"]))
        if isinstance(tagger, LineTagger):
            x = self.node("Concat", x, self.lookup("cues", tagger.cues.weight, LINE_INPUTS["cues"]), axis=2)
            x = self.node("Relu", self.dense(self.reshape(x, -1, tagger.gather.in_features), "gather", tagger.gather))
        x = self.reshape(x, -1, 1, tagger.gather.out_features if isinstance(tagger, LineTagger) else words.shape[1])
        x = self.bilstm(x, "first", tagger.layers[0])
        x = self.node("Add", x, self.bilstm(x, "second", tagger.layers[1]))
        x = self.dense(self.reshape(x, 1, -1, tagger.out.in_features), "out", tagger.out)
        return self.finish(x, inputs_of(tagger).values(), tagger.out.out_features, "rows")


def inputs_of(tagger: Tagger) -> dict[str, str]:
    return LINE_INPUTS if isinstance(tagger, LineTagger) else INPUTS
