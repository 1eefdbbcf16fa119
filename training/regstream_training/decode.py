"""From a page's text to its snippets, as internal/snippet does in Go. Training needs it to score the dev pages."""

import unicodedata
from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from .batches import FLAG_TOKENS
from .pages import Region
from .spec import BEGIN, END, OUTSIDE, Spec
from .text import JOINED, LINE, Tokens
from .windows import plan

Floats = NDArray[np.float32]
# Takes one window's ids and layout ids, and gives tokens × classes.
Network = Callable[[list[int], list[int]], Floats]


def probabilities(tokens: Tokens, spec: Spec, network: Network) -> dict[str, Floats]:
    """Run the windows, and give each token the prediction of the one in which it has most context."""
    logits = np.zeros((len(tokens.ids), spec.width()), np.float32)
    for start, end, keep_start, keep_end in plan(len(tokens.ids), spec.window - 2, spec.overlap):
        output = network([spec.first_id, *tokens.ids[start:end], spec.last_id], [0, *tokens.layout[start:end], 0])
        logits[keep_start:keep_end] = output[1 + keep_start - start : 1 + keep_end - start]
    heads = {}
    for name, columns in spec.columns().items():
        scaled = np.exp(logits[:, columns] - logits[:, columns].max(axis=1, keepdims=True))
        heads[name] = scaled / scaled.sum(axis=1, keepdims=True)
    return heads


def snippets(text: str, tokens: Tokens, heads: dict[str, Floats], spec: Spec) -> list[Region]:
    found = []
    for first, end in _spans(tokens, heads["boundary"], spec):
        inside = {name: head[first:end] for name, head in heads.items()}
        kind = _vote(inside["kind"], spec.heads["kind"], set(spec.heads["kind"]))
        continued = bool(inside["continued"][:FLAG_TOKENS, 1].mean() > 0.5)
        continues = bool(inside["continues"][-FLAG_TOKENS:, 1].mean() > 0.5)
        start, stop = _whole_words(text, tokens.starts[first], tokens.ends[end - 1])
        found.append(Region(start, stop, kind, _label(inside, spec), continued, continues))
    if found and (unicodedata.category(last := text[found[-1].end - 1]) == "Ll" or last == ","):
        found[-1] = replace(found[-1], continues=True)  # It stops in mid-sentence.
    return found


def _whole_words(text: str, start: int, end: int) -> tuple[int, int]:
    """Take in what the tokenizer dropped at either end, such as a combining accent."""

    def in_word(char: str) -> bool:
        return not char.isspace() and unicodedata.category(char) != "Cc"

    while start > 0 and in_word(text[start - 1]):
        start -= 1
    while end < len(text) and in_word(text[end]):
        end += 1
    return start, end


def _spans(tokens: Tokens, boundary: Floats, spec: Spec) -> list[tuple[int, int]]:
    def cut(last: int, first: int) -> bool:
        return bool(boundary[last, END] + boundary[first, BEGIN] > 1)

    def opens_piece(i: int) -> bool:
        if tokens.before[i] >= LINE:
            return True
        free = tokens.before[i] != JOINED and tokens.in_long_line[i]
        return free and bool(max(boundary[i - 1, END], boundary[i, BEGIN]) > 0.5)

    edges = [i for i in range(len(tokens.ids)) if opens_piece(i)] + [len(tokens.ids)]
    spans: list[tuple[int, int]] = []
    for first, end in pairwise(edges):
        if boundary[first:end, OUTSIDE].mean() >= 0.5:
            continue
        if spans and first - spans[-1][1] <= spec.ignore_o_threshold and not cut(spans[-1][1] - 1, first):
            first = spans.pop()[0]
        spans.append((first, end))
    return [(first, end) for first, end in spans if end - first >= spec.min_snippet_length]


def _vote(head: Floats, classes: list[str], allowed: set[str]) -> str:
    """Each token votes for the allowed class that it finds likeliest. A tie goes to the larger total."""
    columns = [i for i, name in enumerate(classes) if name in allowed]
    votes = np.bincount(head[:, columns].argmax(axis=1), minlength=len(columns))
    return classes[columns[int((votes + head[:, columns].mean(axis=0) / 2).argmax())]]


def _label(heads: dict[str, Floats], spec: Spec) -> str:
    topic = _vote(heads["topic"], spec.heads["topic"], set(spec.heads["topic"]))
    labels = [label for label in spec.labels if label.topic == topic]
    subtopic = _vote(heads["subtopic"], spec.heads["subtopic"], {f"{topic}-{label.subtopic}" for label in labels})
    theme = _vote(heads["theme"], spec.heads["theme"], {label.theme for label in labels})
    return f"{theme}-{subtopic}"
