"""Turns labelled pages into an epoch's batches of windows, targets and loss weights."""

import random
from bisect import bisect_left
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from tokenizers import Tokenizer

from .collage import COLLAGE
from .groups import Inputs
from .pages import Page
from .reflow import reflow
from .spec import BEGIN, END, FLAG_TOKENS, INSIDE, Spec
from .text import LINE, Tokens, tokenize
from .windows import plan

# A snippet is cut at a line's first or last token, so that is where the boundary head must be right.
EDGE_WEIGHT = 6.0
REFLOWED_SHARE = 0.25

# A teacher.Teacher.
Guide = Callable[[Tokens, list[int], bool], NDArray[np.float16]]


class Example(NamedTuple):
    inputs: Inputs
    targets: NDArray[np.float32]  # groups × classes: the weight of the tokens that have each class
    guide: NDArray[np.float16]  # groups × classes: a teacher's logits. With no teacher, there are no classes.


class Batch(NamedTuple):
    inputs: torch.Tensor
    mask: torch.Tensor
    targets: torch.Tensor
    guide: torch.Tensor


def example(page: Page, tokenizer: Tokenizer, spec: Spec, teacher: Guide | None, recurs: bool) -> Example:
    """Label every token of a page, and pool the labels of each group."""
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
    edges = spec.grouping.edges(tokens)
    pooled = np.zeros((len(edges) - 1, spec.width()), np.float32)
    groups = np.repeat(np.arange(len(pooled)), np.diff(edges))
    np.add.at(pooled, (groups[:, None], targets + np.array([c.start for c in spec.columns().values()])), weights)
    guide = teacher(tokens, edges, recurs) if teacher and tokens.ids else np.zeros((len(pooled), 0), np.float16)
    return Example(spec.grouping.inputs(tokens, edges, spec.pad_id), pooled, guide)


def epoch(
    pages: list[Page], tokenizer: Tokenizer, spec: Spec, budget: int, rng: random.Random, teacher: Guide | None
) -> list[list[Example]]:
    """Cut the pages into windows, and group windows of like length into batches of at most budget groups."""
    windows = []
    for page in pages:
        shown = reflow(page, rng) if rng.random() < REFLOWED_SHARE else page
        whole = example(shown, tokenizer, spec, teacher, shown is page and page.document_id != COLLAGE)
        # Less overlap than in production: a token seen twice costs time and teaches little.
        for window in plan(len(whole.inputs), spec.window - 2, rng.randint(0, spec.overlap // 2)):
            span = slice(window.start, window.end)
            windows.append(Example(whole.inputs[span], whole.targets[span], whole.guide[span]))
    windows.sort(key=lambda window: len(window.inputs) + rng.uniform(0, 8))
    batches: list[list[Example]] = [[]]
    for one in windows:
        if batches[-1] and (len(batches[-1]) + 1) * (len(one.inputs) + 2) > budget:
            batches.append([])
        batches[-1].append(one)
    rng.shuffle(batches)
    return batches


def collate(windows: list[Example], spec: Spec) -> Batch:
    """Add the special tokens, and pad to a multiple of 8, which keeps the number of kernel shapes small."""
    length = min(-(-(max(len(window.inputs) for window in windows) + 2) // 8) * 8, spec.window)
    inputs = torch.full((len(windows), length, 1 + spec.grouping.size), spec.pad_id)
    mask, targets = (
        torch.zeros((len(windows), length), dtype=torch.long),
        torch.zeros(len(windows), length, spec.width()),
    )
    guide = torch.zeros(len(windows), length, windows[0].guide.shape[1])
    for row, window in enumerate(windows):
        end = len(window.inputs) + 1
        inputs[row, : end + 1] = torch.from_numpy(spec.window_of(window.inputs))
        mask[row, : end + 1] = 1
        targets[row, 1:end] = torch.from_numpy(window.targets)
        guide[row, 1:end] = torch.from_numpy(window.guide)
    return Batch(inputs, mask, targets, guide)
