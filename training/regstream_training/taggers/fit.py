"""The taggers' training loop: seeded, and resumed from its last epoch."""

import random
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Protocol

import numpy as np
import torch
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from ..pages import InputError
from .examples import ANY, Example, Ints
from .networks import Tagger


class Course(Protocol):
    """A tagger's data."""

    batch_rows: int

    def epoch(self, rng: random.Random) -> list[Example]: ...

    def score(self, tagger: Tagger) -> dict[str, float]: ...


def batches(examples: list[Example], rows: int, rng: random.Random) -> Iterator[tuple[torch.Tensor, torch.Tensor]]:
    """Examples of like length go together, so there is little padding."""
    groups: list[list[Example]] = []
    for example in sorted(examples, key=lambda e: (-len(e.inputs) // 4, rng.random())):
        if not groups or len(groups[-1]) * len(groups[-1][0].inputs) >= rows:
            groups.append([])
        groups[-1].append(example)
    rng.shuffle(groups)
    for group in groups:
        longest = max(len(example.inputs) for example in group)
        inputs = np.zeros((len(group), longest, group[0].inputs.shape[1]), np.int64)
        allowed = np.full((len(group), longest, group[0].allowed.shape[1]), ANY)
        for i, example in enumerate(group):
            inputs[i, : len(example.inputs)], allowed[i, : len(example.inputs)] = example
        yield torch.from_numpy(inputs), torch.from_numpy(allowed)


def log_probabilities(tagger: Tagger, inputs: Ints) -> list[torch.Tensor]:
    """Each head's, for one sequence."""
    with torch.no_grad():
        logits = tagger.eval()(torch.from_numpy(inputs.astype(np.int64))[None])[0]
    return [head.log_softmax(-1) for head in logits.split([len(classes) for classes in tagger.heads.values()], -1)]


def fit(tagger: Tagger, course: Course, epochs: int, seed: int, checkpoint: Path) -> dict[str, float]:
    """Leave the tagger with a running average of its weights, and return that one's dev figures."""
    remainder = tagger.words.remainder.weight
    dense = [p for p in tagger.parameters() if p is not remainder]
    optimizers = [torch.optim.AdamW(dense, weight_decay=0.03, fused=True), torch.optim.SparseAdam([remainder])]
    average = AveragedModel(tagger, multi_avg_fn=get_ema_multi_avg_fn(0.9))
    parts: list[torch.nn.Module | torch.optim.Optimizer] = [tagger, average, *optimizers]
    done = 0
    if checkpoint.exists():
        recipe, done, states = torch.load(checkpoint)
        if recipe != (epochs, seed):
            raise InputError(f"{checkpoint} is of a run with other settings: remove it, or choose another --work")
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)
    for epoch in range(done, epochs):
        rng = random.Random(f"{seed} {epoch}")
        torch.manual_seed(rng.getrandbits(63))
        todo = list(batches(course.epoch(rng), course.batch_rows, rng))
        tagger.train()
        for step, batch in enumerate(todo):
            progress = (epoch + (step + 0.5) / len(todo)) / epochs
            torch.autograd.backward(tagger.loss(*batch))
            torch.nn.utils.clip_grad_norm_(dense, 0.5)
            for optimizer in optimizers:
                optimizer.param_groups[0]["lr"] = 4e-3 * min(progress / 0.02, 1.02 - progress)
                optimizer.step()
                optimizer.zero_grad()
            if step % 20 == 0 or step == len(todo) - 1:
                average.update_parameters(tagger)
        checkpoint.parent.mkdir(parents=True, exist_ok=True)
        torch.save(((epochs, seed), epoch + 1, [part.state_dict() for part in parts]), checkpoint.with_suffix(".part"))
        checkpoint.with_suffix(".part").replace(checkpoint)
        print(f"epoch {epoch + 1}/{epochs}: dev {course.score(tagger)}", file=sys.stderr)
    tagger.load_state_dict(average.module.state_dict())
    return course.score(tagger)
