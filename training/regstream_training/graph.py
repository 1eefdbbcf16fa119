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
from .model import LEAST_SHARE, TokenModel

INPUTS = {"ids": "input_ids", "mask": "attention_mask", "layout": "layout_ids", "sizes": "group_sizes"}


class Graph(Builder):
    """The network's structure. A subclass says how to multiply."""

    real: type[np.floating[Any]]

    def __init__(self, encoder: BertModel) -> None:
        super().__init__()
        self.encoder, self.positions = encoder, ""

    def linear(self, x: str, name: str, weights: torch.Tensor) -> str:
        raise NotImplementedError

    def attention(self, x: str, name: str, weights: torch.Tensor, bias: str, lengths: str) -> str:
        raise NotImplementedError

    def reals(self, name: str, tensor: torch.Tensor) -> str:
        return self.constant(name, floats(tensor).astype(self.real))

    def exact(self, name: str, tensor: torch.Tensor) -> str:
        return self.constant(name, floats(tensor))

    def embeddings(self, layout: torch.Tensor | None = None) -> str:
        tables = self.encoder.embeddings
        zero, one = (self.constant(f"int{i}", np.array([i], np.int64)) for i in range(2))
        length = self.node("Squeeze", self.node("Shape", INPUTS["ids"], start=1))
        self.positions = self.node("Range", self.node("Squeeze", zero), length, self.node("Squeeze", one))
        places = tables.position_embeddings.weight + tables.token_type_embeddings.weight[0]
        x = self.lookup("words", tables.word_embeddings.weight, INPUTS["ids"])
        if layout is not None:
            x = self.node("Add", x, self.lookup("layout", layout, INPUTS["layout"]))
        x = self.node("Add", x, self.lookup("positions", places, self.positions))
        scale, shift = (
            self.exact("norm.weight", tables.LayerNorm.weight),
            self.exact("norm.bias", tables.LayerNorm.bias),
        )
        return self.node("LayerNormalization", x, scale, shift, epsilon=tables.LayerNorm.eps)

    def groups(self, tokens: str, model: TokenModel) -> str:
        """The weighted mean of each group's tokens, and the vector of its size."""
        node, last = self.node, self.constant("int2", np.array([2], np.int64))
        ends = node("CumSum", INPUTS["sizes"], node("Squeeze", "int1"))
        before_end = node("Less", self.positions, node("Unsqueeze", ends, last))
        from_start = node("GreaterOrEqual", self.positions, node("Unsqueeze", node("Sub", ends, INPUTS["sizes"]), last))
        shares = node("Unsqueeze", node("Gather", self.exact("shares", model.salience.exp()), INPUTS["ids"]), "int1")
        shares = node("Mul", node("Cast", node("And", before_end, from_start), to=TensorProto.FLOAT), shares)
        totals = node("Add", node("ReduceSum", shares, last), self.exact("least", torch.tensor(LEAST_SHARE)))
        means = node("MatMul", node("Div", shares, totals), tokens)
        return node("Add", means, node("Gather", self.exact("sizes", model.sizes), INPUTS["sizes"]))

    def residual(self, x: str, skip: str, name: str, block: Any) -> str:
        """BERT's dense layer, skip connection and layer norm."""
        x = self.linear(x, name, block.dense.weight)
        parts = {"scale": block.LayerNorm.weight, "shift": block.LayerNorm.bias, "bias": block.dense.bias}
        parameters = [self.reals(f"{name}.{part}", tensor) for part, tensor in parts.items()]
        return self.node("SkipLayerNormalization", x, skip, *parameters, domain=FUSED, epsilon=block.LayerNorm.eps)

    def layer(self, x: str, name: str, layer: Any, lengths: str) -> str:
        projections = [layer.attention.self.query, layer.attention.self.key, layer.attention.self.value]
        bias = self.reals(f"{name}.qkv.bias", torch.cat([p.bias for p in projections]))
        attended = self.attention(x, f"{name}.qkv", torch.cat([p.weight for p in projections]), bias, lengths)
        x = self.residual(attended, x, f"{name}.mix", layer.attention.output)
        wide = self.linear(x, f"{name}.up", layer.intermediate.dense.weight)
        wide = self.node("BiasGelu", wide, self.reals(f"{name}.up.bias", layer.intermediate.dense.bias), domain=FUSED)
        return self.residual(wide, x, f"{name}.down", layer.output)

    def encoded(self, embeddings: str) -> str:
        x = self.node("Cast", embeddings, to=helper.np_dtype_to_tensor_dtype(np.dtype(self.real)))
        lengths = self.node("ReduceSum", self.node("Cast", INPUTS["mask"], to=TensorProto.INT32), "int1", keepdims=0)
        for i, layer in enumerate(self.encoder.encoder.layer):
            x = self.layer(x, f"layer{i}", layer, lengths)
        return self.node("Cast", x, to=TensorProto.FLOAT)

    def build(self, model: TokenModel) -> onnx.ModelProto:
        x = self.encoded(self.groups(self.embeddings(model.layout_table()), model))
        x = self.node("MatMul", x, self.constant("heads", floats(model.heads.weight).T))
        x = self.node("Add", x, self.exact("heads.bias", model.heads.bias))
        return self.finish(x, INPUTS.values(), model.spec.width())


class Int8Graph(Graph):
    """For the CPU. Activations are scaled by their own range, so a window must run alone to be repeatable."""

    real = np.float32

    def linear(self, x: str, name: str, weights: torch.Tensor) -> str:
        return self.node("DynamicQuantizeMatMul", x, *self.matrix(name, weights), domain=FUSED)

    def residual(self, x: str, skip: str, name: str, block: Any) -> str:
        # On a CPU the fused operator is several times slower than its parts, and an Add would be fused into it.
        parts = {"scale": block.LayerNorm.weight, "shift": block.LayerNorm.bias, "bias": block.dense.bias}
        scale, shift, bias = (self.reals(f"{name}.{part}", tensor) for part, tensor in parts.items())
        x = self.node("DynamicQuantizeMatMul", x, *self.matrix(name, block.dense.weight), "", bias, domain=FUSED)
        return self.node("LayerNormalization", self.node("Sum", x, skip), scale, shift, epsilon=block.LayerNorm.eps)

    def attention(self, x: str, name: str, weights: torch.Tensor, bias: str, lengths: str) -> str:
        # The mask is left out: it would rule out the flash kernel, and a window that runs alone has no padding.
        outputs = [f"{name}.{part}" for part in "qkv"]
        projected = self.node("DynamicQuantizeMatMul", x, *self.matrix(name, weights), "", bias, domain=FUSED)
        self.nodes.append(helper.make_node("Split", [projected], outputs, axis=2))
        heads = self.encoder.config.num_attention_heads
        return self.node("MultiHeadAttention", *outputs, domain=FUSED, num_heads=heads)


class Fp16Graph(Graph):
    """For CUDA. ONNX Runtime folds the int8 weights into fp16 once, when it loads the graph."""

    real = np.float16

    def halves(self, name: str, weights: torch.Tensor) -> str:
        values, scales = self.matrix(name, weights)
        whole = self.node("Mul", self.node("Cast", values, to=TensorProto.FLOAT), scales)
        return self.node("Cast", whole, to=TensorProto.FLOAT16)

    def linear(self, x: str, name: str, weights: torch.Tensor) -> str:
        return self.node("MatMul", x, self.halves(name, weights))

    def attention(self, x: str, name: str, weights: torch.Tensor, bias: str, lengths: str) -> str:
        heads = self.encoder.config.num_attention_heads
        return self.node("Attention", x, self.halves(name, weights), bias, lengths, domain=FUSED, num_heads=heads)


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
