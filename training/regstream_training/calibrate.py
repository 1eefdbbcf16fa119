"""Makes a snippet's confidences into probabilities, on pages that the models have not learned from."""

from dataclasses import dataclass

import numpy as np

from .decode import Snippet, softmax
from .evaluate import pairs
from .pages import Label, Page

# How many snippets' worth of belief the earlier calibration gets. It is what a small dev set falls back on.
FIRMNESS = 10


@dataclass(frozen=True)
class Calibration:
    confidence: tuple[float, ...] = (0, 0.3, 0.3, 0.3, 0, 0)  # The weight of each piece of a snippet's evidence.
    label_temperature: float = 4


def fit(pages: list[Page], found: list[list[Snippet]], labels: list[Label], earlier: Calibration) -> Calibration:
    """Confidence is that of being paired with a region, and label confidence that of then having its whole label."""
    names = ["-".join(label) for label in labels]
    evidence, paired, labelled = [], [], []
    for page, snippets in zip(pages, found, strict=True):
        partners = {snippet: region for _, snippet, region in pairs(page, [s.region for s in snippets])}
        for snippet in snippets:
            partner = partners.get(snippet.region)
            evidence.append(snippet.evidence)
            paired.append(partner is not None)
            if partner and partner.label:
                labelled.append((snippet.label_scores, names[snippet.label_scores.argmax()] == partner.label))

    prior = np.array(earlier.confidence, np.float64)
    x, weights = np.array(evidence).reshape(-1, len(prior)), prior.copy()
    for _ in range(2000):  # Logistic regression, by Böhning's bound, which can't overshoot as Newton's method can.
        gradient = x.T @ (1 / (1 + np.exp(-x @ weights)) - np.array(paired)) + FIRMNESS * (weights - prior)
        weights -= np.linalg.solve(x.T @ x / 4 + FIRMNESS * np.eye(len(prior)), gradient)

    def surprise(temperature: float) -> float:
        beliefs = ((float(softmax(scores / temperature).max()), right) for scores, right in labelled)
        squares = sum((belief - right) ** 2 for belief, right in beliefs)
        return squares + float(np.log(temperature / earlier.label_temperature) ** 2)

    temperature = min((earlier.label_temperature * 1.05**step for step in range(-40, 41)), key=surprise)
    return Calibration(tuple(round(weight, 4) for weight in weights.tolist()), round(temperature, 3))
