"""Writes the token model as ONNX, with ONNX Runtime's fused operators and int8 weights.

The graph is built node by node, not traced, so that the CPU and CUDA graphs can share one set of weights and
the fusions don't depend on what a tracer's output happens to look like.
"""

from typing import Any

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper
from transformers import BertModel

from .builder import FUSED, Builder, floats
from .lines import STATE, Lines
from .model import TokenModel
from .thinning import thin

INPUTS = {"ids": "input_ids", "mask": "attention_mask", "layout": "layout_ids"}


class Graph(Builder):
    """The network's structure. A subclass says how to multiply."""

    real: type[np.floating[Any]]

    def __init__(self, encoder: BertModel) -> None:
        super().__init__()
        self.encoder = encoder

    def residual(self, x: str, skip: str, name: str, block: Any) -> str:
        """BERT's dense layer, skip connection and layer norm."""
        raise NotImplementedError

    def widened(self, x: str, name: str, dense: Any) -> str:
        """A dense layer and GELU."""
        raise NotImplementedError

    def encoded(self, embeddings: str) -> str:
        raise NotImplementedError

    def reals(self, name: str, tensor: torch.Tensor) -> str:
        return self.constant(name, floats(tensor).astype(self.real))

    def exact(self, name: str, tensor: torch.Tensor) -> str:
        return self.constant(name, floats(tensor))

    def embeddings(self, layout: torch.Tensor | None = None) -> str:
        tables = self.encoder.embeddings
        zero, one = (self.constant(f"int{i}", np.array([i], np.int64)) for i in range(2))
        length = self.node("Squeeze", self.node("Shape", INPUTS["ids"], start=1))
        positions = self.node("Range", self.node("Squeeze", zero), length, self.node("Squeeze", one))
        places = tables.position_embeddings.weight + tables.token_type_embeddings.weight[0]
        x = self.lookup("words", tables.word_embeddings.weight, INPUTS["ids"])
        if layout is not None:
            x = self.node("Add", x, self.lookup("layout", layout, INPUTS["layout"]))
        x = self.node("Add", x, self.lookup("positions", places, positions))
        scale, shift = (
            self.exact("norm.weight", tables.LayerNorm.weight),
            self.exact("norm.bias", tables.LayerNorm.bias),
        )
        return self.node("LayerNormalization", x, scale, shift, epsilon=tables.LayerNorm.eps)

    def lines(self, tokens: str, lines: Lines) -> str:
        """What Lines.forward gives. It is small, so it stays in fp32."""
        node = self.node
        last = self.constant("int2", np.array([2], np.int64))
        zero, one = node("Squeeze", "int0"), node("Squeeze", "int1")
        opens = node("Gather", self.constant("lines.opens", lines.opens_line.cpu().numpy()), INPUTS["layout"])
        line_of = node("Unsqueeze", node("CumSum", opens, one), "int1")
        counts = node("Add", node("ReduceSum", opens, "int1", keepdims=0), one)
        numbers = node("Unsqueeze", node("Range", zero, node("ReduceMax", counts, keepdims=0), one), "int1")

        def by_token(values: str) -> str:
            return node("Unsqueeze", node("Cast", values, to=TensorProto.FLOAT), "int1")

        members = node("Cast", node("Equal", line_of, numbers), to=TensorProto.FLOAT)
        members = node("Mul", members, by_token(INPUTS["mask"]))
        sizes = node("Max", node("ReduceSum", members, last), self.exact("one", torch.tensor(1.0)))
        means = node("MatMul", node("Div", members, sizes), tokens)
        firsts = node("MatMul", node("Mul", members, by_token(opens)), tokens)
        summaries = node("Concat", means, firsts, axis=2)
        summaries = node("MatMul", summaries, self.exact("lines.summary", lines.summary.weight.T))
        summaries = node("Tanh", node("Add", summaries, self.exact("lines.summary.bias", lines.summary.bias)))

        weights = [self.exact(f"lines.{name}", tensor) for name, tensor in lines.lstm_weights().items()]
        in_time = node("Transpose", summaries, perm=[1, 0, 2])
        lengths = node("Cast", counts, to=TensorProto.INT32)
        states = node("LSTM", in_time, *weights, lengths, direction="bidirectional", hidden_size=STATE)
        both_ways = self.constant("lines.shape", np.array([0, 0, 2 * STATE], np.int64))
        states = node("Reshape", node("Transpose", states, perm=[2, 0, 1, 3]), both_ways)
        told = node("MatMul", states, self.exact("lines.back", lines.back.weight.T))
        return node("MatMul", node("Transpose", members, perm=[0, 2, 1]), told)

    def norm_parameters(self, name: str, block: Any) -> list[str]:
        parts = {"scale": block.LayerNorm.weight, "shift": block.LayerNorm.bias, "bias": block.dense.bias}
        return [self.reals(f"{name}.{part}", tensor) for part, tensor in parts.items()]

    def projections(self, name: str, layer: Any) -> tuple[torch.Tensor, str]:
        """The weights of the queries, keys and values, and their bias in the graph."""
        parts = [layer.attention.self.query, layer.attention.self.key, layer.attention.self.value]
        return torch.cat([p.weight for p in parts]), self.reals(f"{name}.bias", torch.cat([p.bias for p in parts]))

    def after_attention(self, attended: str, x: str, name: str, layer: Any) -> str:
        x = self.residual(attended, x, f"{name}.mix", layer.attention.output)
        wide = self.widened(x, f"{name}.up", layer.intermediate.dense)
        return self.residual(wide, x, f"{name}.down", layer.output)

    def build(self, model: TokenModel) -> onnx.ModelProto:
        x = self.encoded(self.embeddings(model.layout_table()))
        x = self.node("Add", x, self.lines(x, model.lines))
        x = self.node("MatMul", x, self.constant("heads", floats(model.heads.weight).T))
        x = self.node("Add", x, self.exact("heads.bias", model.heads.bias))
        return self.finish(x, INPUTS.values(), model.spec.width())


class Int8Graph(Graph):
    """For the CPU. Activations are scaled by their own range, so a window must run alone to be repeatable."""

    real = np.float32

    def __init__(self, encoder: BertModel, thinned: bool = False) -> None:
        super().__init__(encoder)
        self.thinned = thinned

    def linear(self, x: str, name: str, weights: torch.Tensor, bias: str) -> str:
        return self.node("DynamicQuantizeMatMul", x, *self.matrix(name, weights), "", bias, domain=FUSED)

    def residual(self, x: str, skip: str, name: str, block: Any) -> str:
        # On a CPU the fused operator is several times slower than its parts, and an Add would be fused into it.
        scale, shift, bias = self.norm_parameters(name, block)
        x = self.linear(x, name, block.dense.weight, bias)
        return self.node("LayerNormalization", self.node("Sum", x, skip), scale, shift, epsilon=block.LayerNorm.eps)

    def widened(self, x: str, name: str, dense: Any) -> str:
        bias = self.reals(f"{name}.bias", dense.bias)
        return self.node("Gelu", self.linear(x, name, dense.weight, bias), domain=FUSED)

    def layer(self, x: str, name: str, layer: Any, kept: str = "") -> str:
        """With kept, it gives only the tokens at those positions."""
        projected = self.linear(x, f"{name}.qkv", *self.projections(f"{name}.qkv", layer))
        queries, keys, values = (f"{name}.qkv.{part}" for part in "qkv")
        self.nodes.append(helper.make_node("Split", [projected], [queries, keys, values], axis=2))
        if kept:
            x, queries = (self.node("Gather", tensor, kept, axis=1) for tensor in (x, queries))
        # The mask is left out: it would rule out the flash kernel, and a window that runs alone has no padding.
        heads = self.encoder.config.num_attention_heads
        attended = self.node("MultiHeadAttention", queries, keys, values, domain=FUSED, num_heads=heads)
        return self.after_attention(attended, x, name, layer)

    def encoded(self, embeddings: str) -> str:
        *earlier, last = self.encoder.encoder.layer
        x = embeddings
        for i, layer in enumerate(earlier):
            x = self.layer(x, f"layer{i}", layer)
        name = f"layer{len(earlier)}"
        if not self.thinned:
            return self.layer(x, name, last)
        kept, speakers = thin(self, INPUTS["layout"])
        return self.node("Gather", self.layer(x, name, last, kept), speakers, axis=1)


class Fp16Graph(Graph):
    """For CUDA. ONNX Runtime folds the int8 weights into fp16 once, when it loads the graph."""

    real = np.float16

    def halves(self, name: str, weights: torch.Tensor) -> str:
        values, scales = self.matrix(name, weights)
        whole = self.node("Mul", self.node("Cast", values, to=TensorProto.FLOAT), scales)
        return self.node("Cast", whole, to=TensorProto.FLOAT16)

    def residual(self, x: str, skip: str, name: str, block: Any) -> str:
        x = self.node("MatMul", x, self.halves(name, block.dense.weight))
        parameters = self.norm_parameters(name, block)
        return self.node("SkipLayerNormalization", x, skip, *parameters, domain=FUSED, epsilon=block.LayerNorm.eps)

    def widened(self, x: str, name: str, dense: Any) -> str:
        x = self.node("MatMul", x, self.halves(name, dense.weight))
        return self.node("BiasGelu", x, self.reals(f"{name}.bias", dense.bias), domain=FUSED)

    def encoded(self, embeddings: str) -> str:
        x = self.node("Cast", embeddings, to=TensorProto.FLOAT16)
        lengths = self.node("ReduceSum", self.node("Cast", INPUTS["mask"], to=TensorProto.INT32), "int1", keepdims=0)
        heads = self.encoder.config.num_attention_heads
        for i, layer in enumerate(self.encoder.encoder.layer):
            name = f"layer{i}.qkv"
            weights, bias = self.projections(name, layer)
            halves = self.halves(name, weights)
            attended = self.node("Attention", x, halves, bias, lengths, domain=FUSED, num_heads=heads)
            x = self.after_attention(attended, x, f"layer{i}", layer)
        return self.node("Cast", x, to=TensorProto.FLOAT)


def share_weights(graph: onnx.ModelProto, owner: bytes, owner_name: str) -> None:
    """Turn graph's int8 tensors into ONNX external data that points at the same bytes inside the file owner."""
    for tensor in graph.graph.initializer:
        if tensor.data_type != TensorProto.INT8:
            continue
        place = {"location": owner_name, "offset": owner.index(tensor.raw_data), "length": len(tensor.raw_data)}
        tensor.ClearField("raw_data")
        tensor.data_location = TensorProto.EXTERNAL
        for key, value in place.items():
            tensor.external_data.add(key=key, value=str(value))
