"""The token model: a BERT encoder with a layout input, and one linear layer that holds every head."""

from itertools import product

import torch
from torch import nn
from transformers import BertModel

from .batches import Batch
from .spec import Spec
from .text import LAYOUT_FACTORS

LOSS_WEIGHTS = {
    "boundary": 1.0,
    "kind": 0.6,
    "theme": 0.2,
    "topic": 0.3,
    "subtopic": 0.3,
    "role": 0.3,
    "continued": 0.1,
    "continues": 0.1,
}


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
        self.spec = spec
        hidden = encoder.config.hidden_size
        self.register_buffer("features", _layout_features(), persistent=False)
        self.layout = nn.Parameter(torch.zeros(self.features.shape[1], hidden))
        self.heads = nn.Linear(hidden, spec.width())
        # Frozen, so that the words which training never sees stay comparable with those it does.
        encoder.embeddings.word_embeddings.requires_grad_(False)

    def layout_table(self) -> torch.Tensor:
        return self.features @ self.layout

    def forward(self, ids: torch.Tensor, layout: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        embedded = self.encoder.embeddings.word_embeddings(ids) + self.features[layout] @ self.layout
        hidden = self.encoder(inputs_embeds=embedded, attention_mask=mask).last_hidden_state
        logits: torch.Tensor = self.heads(hidden)
        return logits

    def loss(self, batch: Batch) -> torch.Tensor:
        logits = self(batch.ids, batch.layout, batch.mask).float().flatten(0, 1)
        targets, weights = batch.targets.flatten(0, 1), batch.weights.flatten(0, 1)
        total = torch.zeros((), device=logits.device)
        for i, (name, columns) in enumerate(self.spec.columns().items()):
            losses = nn.functional.cross_entropy(logits[:, columns], targets[:, i], reduction="none")
            total = total + LOSS_WEIGHTS[name] * (losses * weights[:, i]).sum()
        loss: torch.Tensor = total / batch.mask.sum()
        return loss
