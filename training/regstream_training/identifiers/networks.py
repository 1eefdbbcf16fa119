"""The classifiers over segments' embeddings. Each also writes itself as ONNX."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper
from torch import nn
from torch.nn import functional

from ..builder import FUSED, floats
from ..taggers.export import TaggerGraph
from .segments import UNKNOWN, Heads

INPUT = "vectors"
ATTENTION_HEADS = 4


class Shape(NamedTuple):
    variant: str  # dense reads each segment alone; transformer and bilstm-crf read the page.
    width: int = 128
    layers: int = 2
    dropout: float = 0.2
    alpha: float = 0.7  # The boundary's share of the loss, as in FRIDAY's equation 5.1.
    learning_rate: float = 2e-3


class Block(nn.Module):
    """A transformer layer. A convolution tells a sentence its neighbours, in place of a position."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.near = nn.Conv1d(width, width, 3, padding=1)
        self.query, self.key, self.value, self.merge = (nn.Linear(width, width) for _ in range(4))
        self.up, self.down = nn.Linear(width, 2 * width), nn.Linear(2 * width, width)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        normal = functional.layer_norm(x, x.shape[2:])
        near = self.near(normal.mT).mT
        parts = (
            part(near).unflatten(2, (ATTENTION_HEADS, -1)).transpose(1, 2)
            for part in (self.query, self.key, self.value)
        )
        mixed = near + self.merge(functional.scaled_dot_product_attention(*parts).transpose(1, 2).flatten(2))
        change: torch.Tensor = self.down(functional.relu(self.up(mixed)))
        return change

    def write(self, graph: TaggerGraph, x: str, name: str) -> str:
        ones = graph.constant(f"{name}.ones", np.ones(self.near.in_channels, np.float32))
        x = graph.node("Transpose", graph.node("LayerNormalization", x, ones), perm=[0, 2, 1])
        weights = (graph.constant(f"{name}.{part}", floats(values)) for part, values in self.near.named_parameters())
        near = graph.node("Transpose", graph.node("Conv", x, *weights, pads=[1, 1]), perm=[0, 2, 1])
        parts = (graph.dense(near, f"{name}.{i}", part) for i, part in enumerate((self.query, self.key, self.value)))
        attended = graph.node("MultiHeadAttention", *parts, domain=FUSED, num_heads=ATTENTION_HEADS)
        mixed = graph.node("Add", near, graph.dense(attended, f"{name}.merge", self.merge))
        return graph.dense(graph.node("Relu", graph.dense(mixed, f"{name}.up", self.up)), f"{name}.down", self.down)


class Classifier(nn.Module):
    """Its input is pages × segments × features, with no padding."""

    def __init__(self, sample: torch.Tensor, heads: Heads, shape: Shape) -> None:
        """sample has segments' vectors, by which they are standardised."""
        super().__init__()
        self.heads, self.shape, width, tags = heads, shape, shape.width, len(heads["boundary"])
        self.mean, self.spread = sample.mean(0), sample.std(0, correction=0) + 0.1
        self.first, self.drop = nn.Linear(len(self.mean), width), nn.Dropout(shape.dropout)
        layers: dict[str, Callable[[], nn.Module]] = {
            "dense": lambda: nn.Linear(width, width),
            "transformer": lambda: Block(width),
            "bilstm-crf": lambda: nn.LSTM(width, width // 2, batch_first=True, bidirectional=True),
        }
        self.layers = nn.ModuleList(layers[shape.variant]() for _ in range(shape.layers))
        self.out = nn.Linear(width, sum(map(len, heads.values())))
        self.moves = nn.Parameter(torch.zeros(tags, tags)) if shape.variant == "bilstm-crf" else None

    def forward(self, vectors: torch.Tensor) -> list[torch.Tensor]:
        """Each head's logits."""
        x = functional.relu(self.first(self.drop((vectors - self.mean) / self.spread)))
        for layer in self.layers:
            change = layer(self.drop(x))
            x = x + (
                change[0] if isinstance(layer, nn.LSTM) else change.relu() if isinstance(layer, nn.Linear) else change
            )
        return list(self.out(self.drop(x)).split([len(classes) for classes in self.heads.values()], -1))

    def log_partition(self, scores: torch.Tensor) -> torch.Tensor:
        """Of a CRF over the boundary's tags, summed over the pages."""
        assert self.moves is not None
        total = scores[:, 0]
        for row in scores.unbind(1)[1:]:
            total = row + (total[:, :, None] + self.moves).logsumexp(1)
        return total.logsumexp(1).sum()

    def loss(self, vectors: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
        logits, tags = self(vectors), targets[..., 0]
        losses = [
            functional.cross_entropy(own.mT, wanted, ignore_index=UNKNOWN, reduction="sum")
            for own, wanted in zip(logits, targets.unbind(2), strict=True)
        ]
        if self.shape.variant == "dense":  # Few segments are regions, and F1 gains from keeping the doubtful ones.
            losses[0] = functional.cross_entropy(logits[0].mT, tags, torch.tensor([1.0, 2.0]), reduction="sum")
        elif self.moves is not None:
            path = logits[0].gather(2, tags[..., None]).sum() + self.moves[tags[:, :-1], tags[:, 1:]].sum()
            losses[0] = self.log_partition(logits[0]) - path
        return (
            self.shape.alpha * losses[0] + (1 - self.shape.alpha) * torch.stack(losses[1:]).sum() / 2
        ) / tags.numel()

    def tags(self, vectors: torch.Tensor) -> torch.Tensor:
        """The probabilities of one page's tags. A CRF's are the gradient of its log partition."""
        scores: torch.Tensor = self.eval()(vectors[None])[0].detach()
        if self.moves is None:
            return scores[0].softmax(1)
        return torch.autograd.grad(self.log_partition(scores.requires_grad_()), scores)[0][0]

    def graph(self) -> onnx.ModelProto:
        """It takes one page."""
        graph = TaggerGraph()
        x = graph.node("Sub", INPUT, graph.constant("mean", floats(self.mean)))
        x = graph.node(
            "Relu",
            graph.dense(graph.node("Div", x, graph.constant("spread", floats(self.spread))), "first", self.first),
        )
        for i, layer in enumerate(self.layers):
            if isinstance(layer, Block):
                change = layer.write(graph, x, f"layer{i}")
            elif isinstance(layer, nn.Linear):
                change = graph.node("Relu", graph.dense(x, f"layer{i}", layer))
            else:
                rows = graph.bilstm(graph.reshape(x, -1, 1, self.shape.width), f"layer{i}", layer)
                change = graph.reshape(rows, 1, -1, self.shape.width)
            x = graph.node("Add", x, change)
        model = graph.finish(graph.dense(x, "out", self.out), [], self.out.out_features, "segments")
        model.graph.input.append(
            helper.make_tensor_value_info(INPUT, TensorProto.FLOAT, [1, "segments", len(self.mean)])
        )
        return model
