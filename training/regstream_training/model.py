"""The token model: a BERT encoder with a layout input, a layer over the lines, and one linear layer for all heads."""

from itertools import product

import torch
from torch import nn
from transformers import BertModel

from . import attention
from .batches import Batch
from .lines import Lines
from .spec import REGION_HEADS, Spec
from .text import LAYOUT_FACTORS

LOSS_WEIGHTS = {
    "boundary": 1.0,
    "kind": 0.7,
    "theme": 0.2,
    "topic": 0.3,
    "subtopic": 0.3,
    "role": 0.3,
    "continued": 0.1,
    "continues": 0.1,
}
# A region is labelled by the mean of its tokens' logits, so that one word can decide. This share of the loss is on that
# mean, and the rest on each token, which keeps a snippet's label right where its ends are wrong.
POOLED_SHARE = 0.6


def _layout_features() -> torch.Tensor:
    """A row per layout id: each factor one-hot, then the pairs (before, shape) and (after, width).

    Most ids are rare, so they share parameters through their factors.
    """
    factors = torch.tensor(list(product(*map(range, LAYOUT_FACTORS))))
    before, after, shape, width = factors.T
    columns = [before, after, shape, width, before * LAYOUT_FACTORS[2] + shape, after * LAYOUT_FACTORS[3] + width]
    features = torch.cat([nn.functional.one_hot(column) for column in columns], dim=1).float()
    return torch.cat([torch.zeros(1, features.shape[1]), features])


class TokenModel(nn.Module):
    features: torch.Tensor

    def __init__(self, encoder: BertModel, spec: Spec) -> None:
        super().__init__()
        self.encoder = encoder
        encoder.config._attn_implementation = attention.NAME
        self.spec = spec
        hidden = encoder.config.hidden_size
        self.register_buffer("features", _layout_features(), persistent=False)
        self.layout = nn.Parameter(torch.zeros(self.features.shape[1], hidden))
        self.lines = Lines(hidden)
        self.heads = nn.Linear(hidden, spec.width())
        # Frozen, so that the words which training never sees stay comparable with those it does.
        encoder.embeddings.word_embeddings.requires_grad_(False)

    def layout_table(self) -> torch.Tensor:
        return self.features @ self.layout

    def forward(self, ids: torch.Tensor, layout: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        tables = self.encoder.embeddings
        hidden = tables(inputs_embeds=tables.word_embeddings(ids) + self.features[layout] @ self.layout)
        for layer in self.encoder.encoder.layer:
            hidden = layer(hidden, (mask > 0)[:, None, None])
        with torch.autocast(ids.device.type, enabled=False):
            hidden = hidden.float()
            logits: torch.Tensor = self.heads(hidden + self.lines(hidden, layout, mask))
        return logits

    def loss(self, batch: Batch) -> torch.Tensor:
        logits = self(batch.ids, batch.layout, batch.mask)
        same_region = (batch.regions[:, :, None] == batch.regions[:, None]).float()
        pooled = (same_region @ logits).float() / same_region.sum(-1, keepdim=True)
        total = torch.zeros((), device=logits.device)
        for name, columns in self.spec.columns().items():
            beliefs = logits[..., columns].log_softmax(-1)
            if name in REGION_HEADS:
                beliefs = beliefs.lerp(pooled[..., columns].log_softmax(-1), POOLED_SHARE)
            total = total - LOSS_WEIGHTS[name] * (beliefs * batch.targets[..., columns]).sum()
        loss: torch.Tensor = total / batch.mask.sum()
        return loss
