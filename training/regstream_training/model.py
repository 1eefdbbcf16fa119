"""The token model: a BERT encoder over groups of tokens, with a layout input and one linear layer for all heads."""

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
COPYING = 0.7  # The share of the loss that goes to a teacher, if there is one.
LOGIT_WEIGHT = 0.3
LEAST_SHARE = 1e-6  # Keeps padding finite.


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
        # How much each word counts in its group, as a logarithm, and what a group's size says.
        self.salience = nn.Parameter(torch.zeros(encoder.config.vocab_size))
        self.sizes = nn.Parameter(torch.zeros(spec.grouping.size + 1, hidden))
        self.heads = nn.Linear(hidden, spec.width())
        # Frozen, so that the words which training never sees stay comparable with those it does.
        encoder.embeddings.word_embeddings.requires_grad_(False)

    def layout_table(self) -> torch.Tensor:
        return self.features @ self.layout

    def forward(self, ids: torch.Tensor, layout: torch.Tensor, sizes: torch.Tensor) -> torch.Tensor:
        """A group is a weighted mean of its tokens' embeddings, which leaves a trained model nearly as it was."""
        tables = self.encoder.embeddings
        tokens = tables(inputs_embeds=tables.word_embeddings(ids) + self.features[layout] @ self.layout)
        places, ends = torch.arange(ids.shape[1], device=ids.device), sizes.cumsum(1)[..., None]
        shares = ((places < ends) & (places >= ends - sizes[..., None])) * self.salience[ids].exp()[:, None]
        hidden = shares / (shares.sum(-1, keepdim=True) + LEAST_SHARE) @ tokens + self.sizes[sizes]
        for layer in self.encoder.encoder.layer:
            hidden = layer(hidden, (sizes > 0)[:, None, None])
        logits: torch.Tensor = self.heads(hidden)
        return logits

    def loss(self, batch: Batch) -> torch.Tensor:
        logits = self(batch.ids, batch.layout, batch.sizes).float()
        total = torch.zeros((), device=logits.device)
        for name, columns in self.spec.columns().items():
            own, targets = logits[..., columns], batch.targets[..., columns]
            losses = -(own.log_softmax(-1) * targets).sum(-1)
            if batch.guide.numel():  # A softmax ignores what all logits share, so only the variance counts.
                distance = (own - batch.guide[..., columns]).var(-1, correction=0)
                losses = (1 - COPYING) * losses + COPYING * LOGIT_WEIGHT * distance * targets.sum(-1)
            total = total + LOSS_WEIGHTS[name] * losses.sum()
        loss: torch.Tensor = total / (batch.sizes > 0).sum()
        return loss
