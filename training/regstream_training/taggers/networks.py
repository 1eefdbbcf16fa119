"""The two taggers: BiLSTMs over tokens, and over the pieces of a page's lines."""

import itertools
import math
from typing import NamedTuple

import torch
from tokenizers import Tokenizer
from torch import nn
from torch.nn import functional

from ..text import LAYOUT_FACTORS
from .examples import Heads
from .pieces import CUE_VALUES, SLOTS


class Vocabulary(NamedTuple):
    tokenizer: Tokenizer
    vectors: torch.Tensor  # A language model's embedding of each token.


class Spelled(nn.Module):
    """A token's vector, from a language model's, a convolution over its characters, and a learned remainder.

    All three depend on the token alone, so they are exported as one table and cost nothing to run.
    """

    longest = 12
    meanings: torch.Tensor
    spellings: torch.Tensor

    def __init__(self, vocabulary: Vocabulary, width: int) -> None:
        super().__init__()
        size = vocabulary.tokenizer.get_vocab_size()
        words = [f"^{vocabulary.tokenizer.id_to_token(i)!s:.{self.longest - 2}}$" for i in range(size)]
        spellings = [[min(ord(char), 255) for char in word.ljust(self.longest, "\0")] for word in words]
        vectors = vocabulary.vectors[:size]
        self.register_buffer("meanings", (vectors - vectors.mean(0)) / vectors.std(), persistent=False)
        self.register_buffer("spellings", torch.tensor(spellings), persistent=False)
        self.project = nn.Linear(vectors.shape[1], width, bias=False)
        self.characters = nn.Embedding(256, 16)
        self.convolve = nn.Linear(3 * 16, width)
        self.remainder = nn.Embedding(size, width, sparse=True)
        nn.init.zeros_(self.remainder.weight)

    def table(self, ids: torch.Tensor) -> torch.Tensor:
        triples = self.characters(self.spellings[ids]).unfold(1, 3, 1).flatten(2)
        spelled = 0.5 * self.convolve(triples).amax(1)
        # Now and then a token must do without its remainder, as a rare one always does.
        kept = torch.rand(len(ids), 1) > (0.25 if self.training else -1)
        rows: torch.Tensor = self.project(self.meanings[ids]) + spelled + kept * self.remainder(ids)
        return rows

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        distinct, places = ids.unique(return_inverse=True)
        return functional.embedding(places, self.table(distinct))


class Layout(nn.Module):
    """A layout id's vector: the sum of one for each of its factors."""

    factors: torch.Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        starts = [sum(LAYOUT_FACTORS[:i]) for i in range(len(LAYOUT_FACTORS))]
        factors = torch.zeros(1 + math.prod(LAYOUT_FACTORS), sum(LAYOUT_FACTORS))
        for row, values in enumerate(itertools.product(*map(range, LAYOUT_FACTORS)), 1):
            factors[row, [start + value for start, value in zip(starts, values, strict=True)]] = 1
        self.register_buffer("factors", factors, persistent=False)
        self.vectors = nn.Parameter(0.3 * torch.randn(sum(LAYOUT_FACTORS), width))

    def table(self) -> torch.Tensor:
        return self.factors @ self.vectors

    def forward(self, layout: torch.Tensor) -> torch.Tensor:
        return functional.embedding(layout, self.table())


class Tagger(nn.Module):
    """Its input has a row for each token, and in it the token's id and layout id."""

    hidden_words = 0.04

    def __init__(self, vocabulary: Vocabulary, heads: Heads, width: int = 96, hidden: int = 80, reads: int = 0) -> None:
        super().__init__()
        self.heads = heads
        self.words, self.layout = Spelled(vocabulary, width), Layout(width)
        sizes = (reads or width, 2 * hidden)
        self.layers = nn.ModuleList(nn.LSTM(size, hidden, batch_first=True, bidirectional=True) for size in sizes)
        self.out = nn.Linear(2 * hidden, sum(map(len, heads.values())))

    def tokens(self, ids: torch.Tensor, layout: torch.Tensor) -> torch.Tensor:
        words = self.words(ids)
        if self.training:  # A hidden word must be told from its case and its neighbours, as a new name must.
            words = words * (torch.rand(*ids.shape, 1) > self.hidden_words)
        vectors: torch.Tensor = words + self.layout(layout)
        return vectors

    def rows(self, inputs: torch.Tensor) -> torch.Tensor:
        return self.tokens(inputs[..., 0], inputs[..., 1])

    def drop(self, x: torch.Tensor) -> torch.Tensor:
        """Dropout with one mask for a whole sequence, which is much cheaper on a CPU."""
        return x * functional.dropout(torch.ones(len(x), 1, x.shape[2]), 0.2, self.training)

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        x = self.layers[0](self.drop(self.rows(inputs)))[0]
        x = x + self.layers[1](self.drop(x))[0]
        logits: torch.Tensor = self.out(self.drop(x))
        return logits

    def loss(self, inputs: torch.Tensor, allowed: torch.Tensor) -> torch.Tensor:
        """Minus the log probability of the allowed classes, summed over the heads."""
        total = torch.zeros(())
        for i, logits in enumerate(self(inputs).split([len(classes) for classes in self.heads.values()], -1)):
            barred = (allowed[..., i, None] >> torch.arange(logits.shape[-1])) & 1 == 0
            total = total + (logits.logsumexp(-1) - logits.masked_fill(barred, -1e4).logsumexp(-1)).mean()
        return total


class LineTagger(Tagger):
    """Its input has a row for each piece of a line, and in it SLOTS token ids, layout ids and cues."""

    hidden_words = 0.15

    def __init__(self, vocabulary: Vocabulary, heads: Heads, width: int = 32, hidden: int = 96) -> None:
        super().__init__(vocabulary, heads, width, hidden, reads=2 * hidden)
        self.cues = nn.Embedding(SLOTS * CUE_VALUES, 8)
        self.gather = nn.Linear(SLOTS * (width + 8), 2 * hidden)

    def rows(self, inputs: torch.Tensor) -> torch.Tensor:
        ids, layout, cues = inputs.split(SLOTS, -1)
        slots = torch.cat([self.tokens(ids, layout), self.cues(cues)], -1).flatten(2)
        return functional.relu(self.gather(self.drop(slots)))
