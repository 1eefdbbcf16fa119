"""The word model: a linear classifier over the words of a snippet, its surroundings and the document's title.

The token model learns its training pages' labels by heart. This one's mistakes are different, and the two together
label better than either. internal/page/identifier/words.go scores it in the same way.
"""

import random
from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from .pages import Page
from .spec import LABEL_HEADS, Spec
from .text import tokenize

SCHEME = "words-pairs-before-page-title/1"
# A feature's key is its field, and one or two token ids.
WORDS, PAIRS, BEFORE, PAGE, TITLE, CONSTANT = range(6)
BEFORE_TOKENS, TITLE_CHARACTERS = 30, 300
# How far each head leans on each field in training.
FIELD_SCALES = {
    "theme": (0.5, 0.0, 0.0, 1.0, 1.0, 1.0),
    "topic": (1.0, 0.6, 0.3, 0.5, 0.3, 1.0),
    "subtopic": (1.0, 0.6, 0.3, 0.5, 0.3, 1.0),
}
# What a score of 1 is worth in the token model's logits.
TRUST = 8
FEWEST_REGIONS = {WORDS: 2, PAIRS: 6, BEFORE: 4, PAGE: 12, TITLE: 1, CONSTANT: 1}  # That a feature must occur in.
COST, PASSES = 0.3, 8
UNTITLED_SHARE = 0.3  # Many publishers give no title.

Features = Counter[int]


def _key(kind: int, first: int = 0, second: int = 0) -> int:
    return kind << 48 | first << 24 | second


def page_features(page: Page, ids: list[int], tokenizer: Tokenizer) -> Features:
    title = tokenize(tokenizer, page.title[:TITLE_CHARACTERS]).ids
    return Counter([_key(CONSTANT), *(_key(PAGE, i) for i in ids), *(_key(TITLE, i) for i in title)])


def span_features(ids: list[int], first: int, end: int) -> Features:
    features = Counter(_key(WORDS, i) for i in ids[first:end])
    features.update(_key(PAIRS, *pair) for pair in pairwise(ids[first:end]))
    features.update(_key(BEFORE, i) for i in ids[max(first - BEFORE_TOKENS, 0) : first])
    return features


@dataclass
class Words:
    keys: NDArray[np.uint64]
    rarities: NDArray[np.float32]  # Inverse document frequencies.
    weights: NDArray[np.float32]  # keys × classes, in the token model's logits.
    rows: dict[int, int] = field(init=False)

    def __post_init__(self) -> None:
        self.rows = {key: row for row, key in enumerate(self.keys.tolist())}

    def vector(self, features: Features) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
        """The rows of the known features and their TF-IDF values, with each field scaled to a length of 1."""
        known = [(self.rows[key], count) for key, count in features.items() if key in self.rows]
        rows, counts = np.array(known, np.int64).reshape(-1, 2).T
        values, fields = (1 + np.log(counts)) * self.rarities[rows], (self.keys[rows] >> 48).astype(np.int64)
        return rows, (values / np.sqrt(np.bincount(fields, values**2))[fields]).astype(np.float32)

    def scores(self, features: Features) -> NDArray[np.float32]:
        rows, values = self.vector(features)
        return values @ self.weights[rows]

    def to_bytes(self) -> bytes:
        """The keys, the rarities, each row's scale and the rows in int8, all little-endian."""
        scales = np.maximum(np.abs(self.weights).max(axis=1, keepdims=True), 1e-8) / 127
        parts = self.keys, self.rarities, scales, np.rint(self.weights / scales)
        return b"".join(
            np.asarray(p, kind).tobytes() for p, kind in zip(parts, ("<u8", "<f4", "<f4", "i1"), strict=True)
        )

    @classmethod
    def from_bytes(cls, data: bytes, width: int) -> "Words":
        n = len(data) // (16 + width)
        rarities, scales = np.frombuffer(data, "<f4", 2 * n, 8 * n).reshape(2, n)
        weights = np.frombuffer(data, "i1", offset=16 * n).reshape(n, width) * scales[:, None]
        return cls(np.frombuffer(data, "<u8", n), rarities, weights)


def fit(pages: list[Page], tokenizer: Tokenizer, spec: Spec, start: Words | None, seed: int) -> Words:
    """Train a support vector machine for each class, which stays as near to start as the pages allow."""
    rng, columns = random.Random(seed), spec.classes(LABEL_HEADS)
    examples, targets = [], []
    for page in pages:
        tokens = tokenize(tokenizer, page.text)
        around = page_features(page, tokens.ids, tokenizer)
        if rng.random() < UNTITLED_SHARE:
            around = Counter({key: count for key, count in around.items() if key >> 48 != TITLE})
        for region in page.regions:
            first, end = bisect_left(tokens.starts, region.start), bisect_left(tokens.starts, region.end)
            examples.append(span_features(tokens.ids, first, end))
            examples[-1].update(around)
            right = spec.classes_of("", region.label)
            targets.append([0 if head not in right else 1 if right[head] == name else -1 for head, name in columns])
    words = _extended(start, examples, len(columns))
    words.weights /= TRUST
    _descend(words, examples, np.array(targets, np.float32), np.array([FIELD_SCALES[h] for h, _ in columns]).T, rng)
    words.weights *= TRUST
    return Words.from_bytes(words.to_bytes(), len(columns))  # As it will be shipped.


def _extended(start: Words | None, examples: list[Features], width: int) -> Words:
    """Add the features that are common enough and that start lacks."""
    start = start or Words.from_bytes(b"", width)
    counts = Counter(key for features in examples for key in features)
    new = sorted(key for key, count in counts.items() if count >= FEWEST_REGIONS[key >> 48] and key not in start.rows)
    rarities = np.log((1 + len(examples)) / (1 + np.array([counts[key] for key in new], np.float32))) + 1
    return Words(
        np.concatenate([start.keys, np.array(new, np.uint64)]),
        np.concatenate([start.rarities, rarities]),
        np.concatenate([start.weights, np.zeros((len(new), width), np.float32)]),
    )


def _descend(
    words: Words,
    examples: list[Features],
    targets: NDArray[np.float32],
    scales: NDArray[np.float64],
    rng: random.Random,
) -> None:
    """Dual coordinate descent on the squared hinge loss (Hsieh et al. 2008), for all classes at once.

    scikit-learn has it too, but can't start from given weights.
    """
    vectors, fields = [words.vector(features) for features in examples], (words.keys >> 48).astype(np.int64)
    squares, duals, slack = (scales**2).astype(np.float32), np.zeros_like(targets), 1 / (2 * COST)
    for _ in range(PASSES):
        for i in rng.sample(range(len(examples)), len(examples)):
            rows, values = vectors[i]
            curvature = np.bincount(fields[rows], values**2, len(squares)) @ squares + slack
            gradient = targets[i] * (values @ words.weights[rows]) - 1 + slack * duals[i]
            step = np.maximum(-gradient / curvature, -duals[i]).astype(np.float32)
            duals[i] += step
            moved = np.flatnonzero(step * targets[i])
            change = values[:, None] * (squares[:, moved] * (step * targets[i])[moved])[fields[rows]]
            words.weights[np.ix_(rows, moved)] += change
