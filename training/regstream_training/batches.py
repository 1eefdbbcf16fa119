"""Turns labelled pages into an epoch's batches of windows, targets and loss weights."""

import random
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from tokenizers import Tokenizer

from .pages import Page
from .spec import BEGIN, END, FLAG_TOKENS, INSIDE, Spec
from .text import LINE, Tokens, tokenize
from .windows import Inputs, cut

# A snippet is cut at a line's first or last token, so that is where the boundary head must be right.
EDGE_WEIGHT = 6.0


class Example(NamedTuple):
    inputs: Inputs
    targets: NDArray[np.float32]  # tokens × classes: each head's weight, at the class that the token has
    regions: NDArray[np.int64]  # The number of each token's region, from 1.


class Batch(NamedTuple):
    ids: torch.Tensor
    layout: torch.Tensor
    mask: torch.Tensor  # 0 for padding.
    targets: torch.Tensor
    regions: torch.Tensor


def _labels(page: Page, tokens: Tokens, spec: Spec) -> NDArray[np.float32]:
    """Tokens × classes: each head's weight, at the class that the token has."""
    column = {name: i for i, name in enumerate(spec.heads)}
    targets = np.zeros((len(tokens.ids), len(column)), np.int64)
    weights = np.zeros(targets.shape, np.float32)

    def mark(head: str, span: slice, name: str, weight: float) -> None:
        targets[span, column[head]] = spec.heads[head].index(name)
        weights[span, column[head]] = weight

    opens_line = np.array(tokens.before, np.int64) >= LINE
    at_edge = opens_line | np.roll(opens_line, -1)
    weights[:, column["boundary"]] = np.where(at_edge, EDGE_WEIGHT, 1)
    weights[:, column["role"]] = np.where(opens_line, EDGE_WEIGHT, 1) * (page.roles is not None)
    for role in page.roles or []:
        span = slice(bisect_left(tokens.starts, role.start), bisect_left(tokens.starts, role.end))
        targets[span, column["role"]] = spec.heads["role"].index(role.role)
    for region in page.regions:
        first, end = bisect_left(tokens.starts, region.start), bisect_left(tokens.starts, region.end)
        if first == end:
            continue
        targets[first:end, column["boundary"]] = INSIDE
        targets[[end - 1, first], column["boundary"]] = END, BEGIN
        weights[[end - 1, first], column["boundary"]] = EDGE_WEIGHT
        for head, name in spec.classes_of(region.kind, region.label).items():
            # Accuracy counts regions, not tokens, so a long region must not drown the short ones.
            mark(head, slice(first, end), name, (80 / (end - first)) ** 0.7)
        mark("continued", slice(first, min(first + FLAG_TOKENS, end)), "yes" if region.continued else "no", 8)
        mark("continues", slice(max(end - FLAG_TOKENS, first), end), "yes" if region.continues else "no", 8)
    labels = np.zeros((len(tokens.ids), spec.width()), np.float32)
    np.put_along_axis(labels, targets + np.array([c.start for c in spec.columns().values()]), weights, 1)
    return labels


def _examples(page: Page, tokens: Tokens, spec: Spec, overlap: int) -> Iterator[Example]:
    targets = _labels(page, tokens, spec)
    regions = np.zeros(len(tokens.ids), np.int64)
    for number, region in enumerate(page.regions, 1):
        regions[bisect_left(tokens.starts, region.start) : bisect_left(tokens.starts, region.end)] = number
    for window, inputs in cut(tokens, spec, overlap):
        yield Example(inputs, targets[window.start : window.end], regions[window.start : window.end])


def epoch(pages: list[Page], tokenizer: Tokenizer, spec: Spec, budget: int, rng: random.Random) -> list[list[Example]]:
    """Cut the pages into windows, and group windows of like length into batches of at most budget tokens."""
    windows: list[Example] = []
    for page in pages:
        tokens = tokenize(tokenizer, page.text)
        # Less overlap than in production: a token seen twice costs time and teaches little.
        windows += _examples(page, tokens, spec, rng.randint(0, spec.overlap // 2)) if tokens.ids else []
    windows.sort(key=lambda window: len(window.targets) + rng.uniform(0, 8))
    batches: list[list[Example]] = [[]]
    for one in windows:
        if batches[-1] and (len(batches[-1]) + 1) * len(one.inputs.ids) > budget:
            batches.append([])
        batches[-1].append(one)
    rng.shuffle(batches)
    return batches


def collate(windows: list[Example]) -> Batch:
    """Pad with zeros to a multiple of 8, which keeps the number of kernel shapes small."""
    length = -(-max(len(window.inputs.ids) for window in windows) // 8) * 8

    def padded(rows: Iterable[Any], before: int = 0) -> torch.Tensor:
        arrays = [np.asarray(row) for row in rows]
        rest = [(0, 0)] * (arrays[0].ndim - 1)
        return torch.from_numpy(np.stack([np.pad(a, [(before, length - before - len(a)), *rest]) for a in arrays]))

    inputs, targets, regions = zip(*windows, strict=True)
    ids, layout, mask = zip(*inputs, strict=True)
    return Batch(padded(ids), padded(layout), padded(mask), padded(targets, before=1), padded(regions, before=1))
