"""Sets how readily snippets are found, and makes their confidences probabilities, on pages kept from training."""

from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from .boundaries import Floats
from .decode import Network, Rules, Snippet, softmax
from .evaluate import Finder, pairs
from .pages import Page
from .spec import BEGIN, END, OUTSIDE
from .windows import Inputs

# How many snippets' worth of belief the earlier calibration gets. It is what a small dev set falls back on.
FIRMNESS = 10
# Fewer regions would choose a bias by chance.
FEWEST_REGIONS_FOR_BIAS = 500


@dataclass(frozen=True)
class Calibration:
    confidence: tuple[float, ...] = (0, 0.3, 0.3, 0.3, 0, 0)  # The weight of each piece of a snippet's evidence.
    label_temperature: float = 4
    kind_temperature: float = 1.5
    part_siblings: bool = False

    def rules(self) -> Rules:
        return Rules(self.confidence, self.part_siblings)


def remembering(network: Network) -> Network:
    """Run each window only once."""
    known: dict[str, Floats] = {}

    def remembered(window: Inputs) -> Floats:
        if repr(window) not in known:
            known[repr(window)] = network(window)
        return known[repr(window)]

    return remembered


def _merit(pages: list[Page], finder: Finder, network: Network) -> float:
    figures = finder.score(pages, network)
    return figures["region_f1"] + figures["exact_f1"]


def parts_siblings(pages: list[Page], finder: Finder, network: Network, earlier: bool) -> bool:
    """Whether a second look at each snippet brings it nearer to the labels. If it changes nothing, earlier stands."""
    choices = earlier, not earlier
    return max(choices, key=lambda parts: _merit(pages, finder._replace(rules=Rules(part_siblings=parts)), network))


def boundary_bias(pages: list[Page], finder: Finder, network: Network) -> Floats:
    """What to add to the logits. The loss weighs a region's ends heavily, so a model finds and cuts too readily."""
    if sum(len(page.regions) for page in pages) < FEWEST_REGIONS_FOR_BIAS:
        return np.zeros(finder.spec.width(), np.float32)

    def bias_of(outside: float, cut: float) -> Floats:
        bias = np.zeros(finder.spec.width(), np.float32)
        bias[[OUTSIDE, BEGIN, END]] = outside, cut, cut  # boundary is the first head.
        return bias

    def merit(bias: Floats) -> float:
        return _merit(pages, finder, lambda window: network(window) + bias)

    return max((bias_of(outside, cut) for outside, cut in product((0, 0.5, 1), (0, -0.75, -1.5))), key=merit)


def fit(pages: list[Page], found: list[list[Snippet]], earlier: Calibration) -> Calibration:
    """Confidence is that of being paired with a region. The others are of then having its kind, and its whole label."""
    evidence, paired, labels, kinds = [], [], [], []
    for page, snippets in zip(pages, found, strict=True):
        partners = {snippet: region for _, snippet, region in pairs(page, [s.region for s in snippets])}
        for snippet in snippets:
            partner = partners.get(snippet.region)
            evidence.append(snippet.evidence)
            paired.append(partner is not None)
            if partner and partner.label:
                labels.append((snippet.label_scores, snippet.region.label == partner.label))
            if partner and partner.kind:
                kinds.append((snippet.kind_scores, snippet.region.kind == partner.kind))

    prior = np.array(earlier.confidence, np.float64)
    x, weights = np.array(evidence).reshape(-1, len(prior)), prior.copy()
    for _ in range(2000):  # Logistic regression, by Böhning's bound, which can't overshoot as Newton's method can.
        gradient = x.T @ (1 / (1 + np.exp(-x @ weights)) - np.array(paired)) + FIRMNESS * (weights - prior)
        weights -= np.linalg.solve(x.T @ x / 4 + FIRMNESS * np.eye(len(prior)), gradient)

    confidence = tuple(round(weight, 4) for weight in weights.tolist())
    return replace(
        earlier,
        confidence=confidence,
        label_temperature=_temperature(labels, earlier.label_temperature),
        kind_temperature=_temperature(kinds, earlier.kind_temperature),
    )


def _temperature(choices: list[tuple[Floats, bool]], earlier: float) -> float:
    """Each choice is some scores, and whether the best of them was right."""

    def surprise(temperature: float) -> float:
        squares = sum((float(softmax(scores / temperature).max()) - right) ** 2 for scores, right in choices)
        return squares + float(np.log(temperature / earlier) ** 2)

    return round(min((earlier * 1.05**step for step in range(-40, 41)), key=surprise), 3)
