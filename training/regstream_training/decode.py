"""From a page's logits to its snippets, as internal/page/snippet does in Go, to score the dev pages."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from .boundaries import Boundaries, Floats, Spans
from .denial import with_denial
from .pages import Region
from .siblings import siblings
from .spec import FLAG_TOKENS, LABEL_HEADS, Spec
from .text import LINE, Tokens
from .windows import Inputs, cut

# Takes one window, and gives tokens × classes.
Network = Callable[[Inputs], Floats]
# Takes a range of tokens, and gives the word model's score for each class of the label heads.
Scorer = Callable[[int, int], Floats]

STRAY_TOKENS = 32
PAGE_NUMBER = re.compile(r"page [0-9]+( ?(of|/) ?[0-9]+)?|[-\u2013\u2014] ?[0-9]+ ?[-\u2013\u2014]", re.IGNORECASE)


class Snippet(NamedTuple):
    region: Region
    evidence: list[float]  # For its span.
    label_scores: Floats  # For each of the spec's labels.
    kind_scores: Floats


def token_logits(tokens: Tokens, spec: Spec, network: Network) -> Floats:
    """Run the windows. Each token gets its prediction from the window in which it has most context."""
    logits = np.zeros((len(tokens.ids), spec.width()), np.float32)
    for (start, _, keep_start, keep_end), inputs in cut(tokens, spec, spec.overlap):
        output = network(inputs)
        logits[keep_start:keep_end] = output[1 + keep_start - start : 1 + keep_end - start]
    return logits


def probabilities(tokens: Tokens, spec: Spec, network: Network) -> dict[str, Floats]:
    logits = token_logits(tokens, spec, network)
    return {name: softmax(logits[:, columns]) for name, columns in spec.columns().items()}


def softmax(logits: Floats) -> Floats:
    scaled = np.exp(logits - logits.max(axis=-1, keepdims=True))
    shares: Floats = scaled / scaled.sum(axis=-1, keepdims=True)
    return shares


class Rules(NamedTuple):
    """What calibration has chosen."""

    confidence: Sequence[float] = ()  # With these weights, a short snippet that is less likely than not is dropped.
    part_siblings: bool = False


def _spans(
    text: str, tokens: Tokens, heads: dict[str, Floats], spec: Spec, rules: Rules
) -> Iterator[tuple[int, int, list[float]]]:
    """Each snippet's range of tokens, and the evidence for it."""
    boundaries = Boundaries(tokens, heads["boundary"], spec)
    for first, end in _without_number(text, tokens, boundaries.spans()):
        evidence = boundaries.evidence(first, end)
        continued, continues = _flags(heads, first, end)
        doubtful = bool(rules.confidence) and np.dot(rules.confidence, evidence) < 0
        runs_over = continues or (continued and unicodedata.category(text[tokens.starts[first]]) == "Ll")
        if doubtful and end - first < STRAY_TOKENS and not runs_over:
            continue
        is_definition = spec.heads["kind"][_pooled(heads["kind"][first:end]).argmax()] == "definition"
        for part in siblings(text, tokens, first, end, is_definition) if rules.part_siblings else [(first, end)]:
            yield *part, evidence


def _flags(heads: dict[str, Floats], first: int, end: int) -> tuple[bool, bool]:
    continued = heads["continued"][first:end][:FLAG_TOKENS, 1].mean() > 0.5
    continues = heads["continues"][first:end][-FLAG_TOKENS:, 1].mean() > 0.5
    return bool(continued), bool(continues)


def snippets(
    text: str, tokens: Tokens, heads: dict[str, Floats], spec: Spec, words: Scorer, rules: Rules
) -> list[Snippet]:
    found = []
    columns = {pair: i for i, pair in enumerate(spec.classes(LABEL_HEADS))}
    paths = [[columns[pair] for pair in spec.classes_of("", "-".join(label)).items()] for label in spec.labels]
    for first, end, evidence in _spans(text, tokens, heads, spec, rules):
        inside = {name: head[first:end] for name, head in heads.items()}
        continued, continues = _flags(heads, first, end)
        pooled = np.concatenate([_pooled(inside[name]) for name in LABEL_HEADS])
        scores = (pooled + words(first, end))[paths].sum(axis=1)
        start, stop = _whole_words(text, tokens.starts[first], tokens.ends[end - 1])
        kind_scores = with_denial(_pooled(inside["kind"]), spec.heads["kind"], text[start:stop])
        kind = spec.heads["kind"][kind_scores.argmax()]
        label = "-".join(spec.labels[scores.argmax()])
        region = Region(start, stop, kind, label, continued, continues)
        found.append(Snippet(region, evidence, scores, kind_scores))
    if found and (unicodedata.category(last := text[found[-1].region.end - 1]) == "Ll" or last == ","):
        found[-1] = found[-1]._replace(region=replace(found[-1].region, continues=True))  # It stops in mid-sentence.
    return found


def _without_number(text: str, tokens: Tokens, spans: Spans) -> Spans:
    """Take the page's last line off its last snippet, if that line is plainly the page's number."""
    if spans and spans[-1][1] == len(tokens.ids):
        first, end = spans[-1]
        line = max((i for i in range(first + 1, end) if tokens.before[i] >= LINE), default=0)
        if line and PAGE_NUMBER.fullmatch(text[tokens.starts[line] : tokens.ends[-1]]):
            return [*spans[:-1], (first, line)]
    return spans


def _pooled(head: Floats) -> Floats:
    """Each class's mean log probability."""
    means: Floats = np.log(np.maximum(head, 1e-30)).mean(axis=0)
    return means


def _whole_words(text: str, start: int, end: int) -> tuple[int, int]:
    """Take in what the tokenizer dropped at either end, such as a combining accent."""

    def in_word(char: str) -> bool:
        return not char.isspace() and unicodedata.category(char) != "Cc"

    while start > 0 and in_word(text[start - 1]):
        start -= 1
    while end < len(text) and in_word(text[end]):
        end += 1
    return start, end
