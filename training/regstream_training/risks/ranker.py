"""Fits the LambdaRank model to the signals that regstream computes, and makes its score a probability."""

import json
import subprocess
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

import lightgbm
import numpy as np
from numpy.typing import NDArray

from ..pages import InputError
from .encoder import Statement

SCHEME = "signals-gaps/1"
SIGNALS = (
    "description",
    "mean_example",
    "nearest_example",
    "neighbours",
    "description_words",
    "example_words",
    "word_neighbours",
    "same_type",
    "frequency",
)
FEATURES = [*SIGNALS, *(f"{name}_gap" for name in SIGNALS)]
# A few hundred statements allow only small trees. More of a signal never counts against a risk.
SETTINGS = {
    "objective": "lambdarank",
    "num_leaves": 6,
    "learning_rate": 0.06,
    "min_data_in_leaf": 200,
    "feature_fraction": 0.5,
    "lambda_l2": 10,
    "lambdarank_truncation_level": 15,
    "monotone_constraints": [1] * len(FEATURES),
    "deterministic": True,
    "num_threads": 1,
    "verbosity": -1,
}
TREES = 150


class Query(NamedTuple):
    ids: list[str]
    features: NDArray[np.float64]  # risks × FEATURES
    right: NDArray[np.bool_]

    def only(self, risks: Iterable[str]) -> "Query":
        kept = np.isin(self.ids, list(risks))
        return Query(np.array(self.ids)[kept].tolist(), self.features[kept], self.right[kept])


def as_lines(statements: Iterable[Statement]) -> str:
    return "".join(json.dumps({"id": i, "text": s.text, "risk_ids": s.risks}) + "\n" for i, s in enumerate(statements))


def annotate(regstream: Path, statements: list[Statement], *options: object) -> list[dict[str, Any]]:
    command = [str(part) for part in (regstream, "annotate", "--annotate=none", *options, "-")]
    try:
        done = subprocess.run(command, input=as_lines(statements), stdout=subprocess.PIPE, text=True, check=True)
    except (OSError, subprocess.CalledProcessError) as error:
        raise InputError(f"regstream annotate failed: {error}") from error
    return [json.loads(line) for line in done.stdout.split("\n") if line]


def query(record: dict[str, Any]) -> Query:
    signals = record["risk_signals"]
    features = np.array([[own[name] for name in FEATURES] for own in signals.values()]).reshape(-1, len(FEATURES))
    return Query(list(signals), features, np.isin(list(signals), record["risk_ids"]))


def fit(queries: list[Query], trees: int = TREES) -> lightgbm.Booster:
    features, right = np.concatenate([q.features for q in queries]), np.concatenate([q.right for q in queries])
    data = lightgbm.Dataset(features, right.astype(int), group=[len(q.ids) for q in queries], feature_name=FEATURES)
    return lightgbm.train(SETTINGS, data, trees)


def as_text(model: lightgbm.Booster) -> bytes:
    """The reader in Go knows the format up to version 3, and plain trees have not changed since."""
    return (
        model.model_to_string().replace("version=v4", "version=v3").split("end of trees")[0].encode()
        + b"end of trees\n"
    )


def calibration(model: lightgbm.Booster, queries: list[Query]) -> list[float]:
    """Logistic regression on a constant, the score and the best cosine with any description."""
    scores = np.asarray(model.predict(np.concatenate([q.features for q in queries])))
    best = np.concatenate([q.features[:, 0] - q.features[:, len(SIGNALS)] for q in queries])
    x, right = np.column_stack([np.ones_like(scores), scores, best]), np.concatenate([q.right for q in queries])
    weights = np.zeros(3)
    for _ in range(30):
        p = 1 / (1 + np.exp(-x @ weights))
        weights -= np.linalg.solve((x.T * p * (1 - p)) @ x + np.eye(3), x.T @ (p - right) + weights)
    return [round(weight, 4) for weight in weights.tolist()]
