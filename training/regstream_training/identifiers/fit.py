"""Fits a classifier, and searches for its shape."""

import random
import sys
from collections import defaultdict
from typing import NamedTuple

import optuna
import torch

from ..evaluate import score
from ..pages import Page, Region
from .networks import Classifier, Shape
from .segments import Heads, Segmented

WINDOW, OVERLAP = 128, 32  # Segments.
BATCH_ROWS = 400


class Data(NamedTuple):
    heads: Heads
    train: list[tuple[torch.Tensor, torch.Tensor]]  # Each page's vectors and targets.
    dev: list[Segmented]

    def batches(self, rng: random.Random) -> list[tuple[torch.Tensor, torch.Tensor]]:
        """Pages go together only if they have as many segments, so there is no padding."""
        by_length = defaultdict(list)
        for vectors, targets in rng.sample(self.train, len(self.train)):
            for part in zip(vectors.split(WINDOW), targets.split(WINDOW), strict=True):
                by_length[len(part[0])].append(part)
        found: list[tuple[torch.Tensor, torch.Tensor]] = []
        for length, parts in by_length.items():
            vectors, targets = (torch.stack(column).split(BATCH_ROWS // length) for column in zip(*parts, strict=True))
            found += zip(vectors, targets, strict=True)
        return rng.sample(found, len(found))

    def dev_f1(self, model: Classifier) -> float:
        """Region F1 by each segment's likeliest tag, which is near enough to regstream's decoding to choose by."""
        pages: list[Page] = [one.page for one in self.dev]
        return score(pages, [self._regions(one, model) for one in self.dev])["region_f1"]

    def _regions(self, one: Segmented, model: Classifier) -> list[Region]:
        found: list[Region] = []
        before = "O"
        for (start, end), column in zip(one.spans, model.tags(one.vectors).argmax(1), strict=True):
            tag = self.heads["boundary"][column]
            if tag != "O":
                found.append(Region(found.pop().start if before in "BI" and tag in "IE" else start, end, "", ""))
            before = tag
        return found


def fit(data: Data, shape: Shape, epochs: int, seed: int) -> Classifier:
    rng = random.Random(seed)
    torch.manual_seed(seed)
    model = Classifier(torch.cat([vectors for vectors, _ in data.train]), data.heads, shape)
    optimizer = torch.optim.AdamW(model.parameters(), weight_decay=0.05, fused=True)
    for epoch in range(epochs):
        todo = data.batches(rng)
        for step, (vectors, targets) in enumerate(todo):
            done = (epoch + (step + 0.5) / len(todo)) / epochs
            optimizer.param_groups[0]["lr"] = shape.learning_rate * min(done / 0.05, (1 - done) / 0.95)
            torch.autograd.backward(model.train().loss(vectors, targets))
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimizer.step()
            optimizer.zero_grad()
    return model


def search(data: Data, variant: str, trials: int, epochs: int, seed: int) -> Classifier:
    """The best on dev. The first trial has the default shape."""
    models = []

    def objective(trial: optuna.Trial) -> float:
        shape = Shape(
            variant,
            trial.suggest_categorical("width", [64, 128, 192]),
            trial.suggest_int("layers", 1, 3),
            trial.suggest_float("dropout", 0.05, 0.4),
            trial.suggest_float("alpha", 0.4, 0.9),
            trial.suggest_float("learning_rate", 7e-4, 5e-3, log=True),
        )
        models.append(fit(data, shape, epochs, seed))
        f1 = data.dev_f1(models[-1])
        print(f"trial {trial.number + 1}/{trials}: dev region F1 {f1} for {shape}", file=sys.stderr)
        return f1

    optuna.logging.set_verbosity(optuna.logging.WARNING)
    study = optuna.create_study(direction="maximize", sampler=optuna.samplers.TPESampler(seed=seed, n_startup_trials=3))
    study.enqueue_trial(Shape._field_defaults)
    study.optimize(objective, trials)
    return models[study.best_trial.number]
