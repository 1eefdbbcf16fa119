"""Turns labelled pages into an epoch's batches of windows, targets and loss weights."""

import random
from bisect import bisect_left
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from tokenizers import Tokenizer

from .pages import Page
from .reflow import reflow
from .spec import BEGIN, END, INSIDE, Spec
from .text import LINE, tokenize
from .windows import plan

# A snippet is cut at a line's first or last token, so that is where the boundary head must be right.
EDGE_WEIGHT = 6.0
# The tokens at each end of a region that say whether it runs over the page's edge.
FLAG_TOKENS = 8
REFLOWED_SHARE = 0.25


class Example(NamedTuple):
    inputs: NDArray[np.int64]  # tokens × (id, layout)
    targets: NDArray[np.int64]  # tokens × heads
    weights: NDArray[np.float32]  # tokens × heads; 0 where a head has nothing to learn


class Batch(NamedTuple):
    ids: torch.Tensor
    layout: torch.Tensor
    mask: torch.Tensor
    targets: torch.Tensor
    weights: torch.Tensor


def example(page: Page, tokenizer: Tokenizer, spec: Spec) -> Example:
    """Label every token of a page."""
    tokens = tokenize(tokenizer, page.text)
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
    return Example(np.array([tokens.ids, tokens.layout], np.int64).T, targets, weights)


def epoch(pages: list[Page], tokenizer: Tokenizer, spec: Spec, budget: int, rng: random.Random) -> list[list[Example]]:
    """Cut the pages into windows, and group windows of like length into batches of at most budget tokens."""
    windows = []
    for page in pages:
        whole = example(reflow(page, rng) if rng.random() < REFLOWED_SHARE else page, tokenizer, spec)
        # Less overlap than in production: a token seen twice costs time and teaches little.
        for window in plan(len(whole.inputs), spec.window - 2, rng.randint(0, spec.overlap // 2)):
            span = slice(window.start, window.end)
            windows.append(Example(whole.inputs[span], whole.targets[span], whole.weights[span]))
    windows.sort(key=lambda window: len(window.inputs) + rng.uniform(0, 8))
    batches: list[list[Example]] = [[]]
    for one in windows:
        if batches[-1] and (len(batches[-1]) + 1) * (len(one.inputs) + 2) > budget:
            batches.append([])
        batches[-1].append(one)
    rng.shuffle(batches)
    return batches


def collate(windows: list[Example], spec: Spec) -> Batch:
    """Add the special tokens, and pad to a multiple of 16, which keeps the number of kernel shapes small."""
    length = min(-(-(max(len(window.inputs) for window in windows) + 2) // 16) * 16, spec.window)
    ids = torch.full((len(windows), length), spec.pad_id)
    layout, mask = torch.zeros_like(ids), torch.zeros_like(ids)
    targets = torch.zeros((*ids.shape, len(spec.heads)), dtype=torch.long)
    weights = torch.zeros(targets.shape)
    for row, window in enumerate(windows):
        end = len(window.inputs) + 1
        ids[row, : end + 1] = torch.tensor([spec.first_id, *window.inputs[:, 0], spec.last_id])
        layout[row, 1:end] = torch.from_numpy(window.inputs[:, 1])
        mask[row, : end + 1] = 1
        targets[row, 1:end] = torch.from_numpy(window.targets)
        weights[row, 1:end] = torch.from_numpy(window.weights)
    return Batch(ids, layout, mask, targets, weights)
