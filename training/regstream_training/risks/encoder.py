"""Tunes a sentence encoder so that a statement lies nearest to the descriptions of its own risks."""

import hashlib
import random
import sys
from pathlib import Path
from typing import NamedTuple

import torch
from tokenizers import Tokenizer
from torch import nn
from tqdm import tqdm
from transformers import BertModel

from ..builder import OUTPUT
from ..graph import INPUTS, Int8Graph
from ..text import clean

WINDOW = 128  # Tokens, with the two special ones. The rest of a text is not read.
BATCH = 16
HARD_NEGATIVES = 24  # In each batch, besides the other statements' risks.
TEMPERATURE = 0.05
NOTHING = 0.25  # The similarity of a rival that stands for no risk, so that a low one means that nothing fits.
LEARNING_RATE = 8e-5
MINE_EVERY = 15  # Steps.


class Statement(NamedTuple):
    text: str
    risks: list[str]  # The most relevant first.


class Encoder(nn.Module):
    def __init__(self, bert: BertModel, tokenizer: Tokenizer) -> None:
        super().__init__()
        self.bert, self.tokenizer = bert, tokenizer
        bert.embeddings.word_embeddings.requires_grad_(False)  # So that the region model's table serves here too.

    def tokens(self, text: str) -> list[int]:
        ids: list[int] = self.tokenizer.encode(clean(text)[0]).ids
        return ids[:-1][: WINDOW - 1] + ids[-1:]

    def forward(self, texts: list[list[int]]) -> torch.Tensor:
        """The mean of each text's states, at a length of 1."""
        ids = nn.utils.rnn.pad_sequence([torch.tensor(text) for text in texts], batch_first=True)
        mask = torch.arange(ids.shape[1]) < torch.tensor([[len(text)] for text in texts])
        states = self.bert(input_ids=ids, attention_mask=mask).last_hidden_state
        return nn.functional.normalize((states * mask[..., None]).sum(1), dim=-1)

    def fit(self, statements: list[Statement], register: dict[str, str], epochs: int, checkpoint: Path) -> None:
        """Go on from checkpoint, which is written after each epoch."""
        ids, descriptions = list(register), [self.tokens(text) for text in register.values()]
        known = [(self.tokens(text), [ids.index(risk) for risk in risks]) for text, risks in statements]
        optimizer = torch.optim.AdamW([p for p in self.parameters() if p.requires_grad], fused=True)
        done = 0
        if checkpoint.exists():
            done, weights, moments = torch.load(checkpoint)
            self.load_state_dict(weights)
            optimizer.load_state_dict(moments)
        for epoch in range(done, epochs):
            rng = random.Random(f"{len(register)} {epoch}")
            torch.manual_seed(rng.getrandbits(63))
            alike = sorted(known, key=lambda statement: len(statement[0]) + rng.uniform(0, 10))
            batches = [alike[i : i + BATCH] for i in range(0, len(alike), BATCH)]
            rng.shuffle(batches)
            for step, batch in enumerate(tqdm(batches, f"epoch {epoch + 1}/{epochs}", mininterval=30, file=sys.stderr)):
                if step % MINE_EVERY == 0:
                    with torch.no_grad():
                        recent = self.eval()(descriptions)
                share = (epoch + (step + 0.5) / len(batches)) / epochs
                optimizer.param_groups[0]["lr"] = LEARNING_RATE * min(share / 0.08, (1 - share) / 0.92)
                torch.autograd.backward(self.train()._loss(batch, descriptions, recent))
                nn.utils.clip_grad_norm_(self.parameters(), 1.0)
                optimizer.step()
                optimizer.zero_grad()
            torch.save((epoch + 1, self.state_dict(), optimizer.state_dict()), checkpoint.with_suffix(".partial"))
            checkpoint.with_suffix(".partial").replace(checkpoint)

    def _loss(
        self, batch: list[tuple[list[int], list[int]]], descriptions: list[list[int]], recent: torch.Tensor
    ) -> torch.Tensor:
        """A softmax over the batch's risks, and over the wrong ones that its statements come nearest to."""
        statements, right = self([text for text, _ in batch]), sorted({risk for _, risks in batch for risk in risks})
        threat = (statements.detach() @ recent.T / TEMPERATURE).softmax(1).sum(0)
        chosen = (
            right + [risk for risk in threat.argsort(descending=True).tolist() if risk not in right][:HARD_NEGATIVES]
        )
        similarities = nn.functional.pad(statements @ self([descriptions[i] for i in chosen]).T, (0, 1), value=NOTHING)
        targets = torch.zeros_like(similarities)
        for row, (_, risks) in enumerate(batch):
            targets[row, -1] = not risks
            for place, risk in enumerate(risks):
                targets[row, chosen.index(risk)] = 0.8**place
        return nn.functional.cross_entropy(similarities / TEMPERATURE, targets / targets.sum(1, keepdim=True))

    def graph(self, borrow: bool) -> tuple[bytes, dict[str, object]]:
        """The int8 graph, and its part of a manifest. borrow leaves out the words, which the region model has too."""
        builder, size = Int8Graph(self.bert), self.bert.config.hidden_size
        inputs = {name: INPUTS[name] for name in ("ids", "mask")}
        model = builder.finish(builder.encoded(builder.embeddings()), inputs.values(), size)
        fields: dict[str, object] = {"inputs": inputs, "output": OUTPUT, "window": WINDOW, "dimensions": size}
        if borrow:
            table = next(tensor for tensor in model.graph.initializer if tensor.name == "words")
            fields["borrows"] = hashlib.sha256(table.SerializeToString()).hexdigest()
            model.graph.initializer.remove(table)
        return model.SerializeToString(), fields
