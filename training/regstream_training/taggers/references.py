"""Reference labels, from our provisions and from three public sets whose conventions differ from ours."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from ..text import Tokens
from .examples import ANY, Record, mask

CLASSES = ["O", "B-unit", "I-unit", "B-act", "I-act"]
OUTSIDE = mask(CLASSES, "O")
UNIT, ACT = mask(CLASSES, "B-unit", "I-unit"), mask(CLASSES, "B-act", "I-act")

Span = tuple[int, int, str]  # Its type is unit, act, or "" where our convention may differ.

_PLAIN_UNIT = re.compile(
    r"(?i)(?:sub-?\s?)?(?:section|paragraph|clause|article|rule|regulation|part|schedule|order|chapter|s\.)s?\s?"
    r"(?:[\d(][\w().-]*(?<!\.)|(?-i:[IVX]+)\b)(?:(?:,|,? and|,? or| to)? [\d(][\w().-]{0,12}(?<!\.)(?=\W|$))*"
)


def ours(record: Record) -> list[Span]:
    return [(span["start"], span["end"], span["type"]) for span in record["references"]]


def foreign(record: Record) -> Iterator[Span]:
    """Within what the set marks, take the parts that are plainly a unit or a title in our sense too."""
    text = record["text"]
    for span in record["spans"]:
        start, end, kind = span["start"], span["end"], span["type"]
        if kind in ("act", "regulation", "STATUTE") and "(" not in text[end - 8 : end]:
            yield start, end, "act"
            continue
        yield start, end, ""
        if kind in ("unit", "unit_of_act", "PROVISION"):
            yield from ((unit.start(), unit.end(), "unit") for unit in _PLAIN_UNIT.finditer(text, start, end))
        if kind == "unit_of_act" and (
            title := re.compile(r" of the ([A-Z].* Act(?: \d{4})?)$").search(text, start, end)
        ):
            yield title.start(1), title.end(1), "act"


def labels(tokens: Tokens, spans: list[Span], elsewhere: int = OUTSIDE) -> list[int]:
    """elsewhere is what a token outside the spans may be."""
    allowed = [elsewhere] * len(tokens.ids)
    for start, end, kind in spans:
        first, last = bisect_left(tokens.starts, start), bisect_left(tokens.starts, end)
        for i in range(first, last):
            allowed[i] = mask(CLASSES, ("B-" if i == first else "I-") + kind) if kind else ANY
        if kind and last < len(allowed):
            allowed[last] &= ~mask(CLASSES, "I-" + kind)
    return allowed


def decode(tokens: Tokens, tags: list[int]) -> set[Span]:
    spans: list[Span] = []
    for i, tag in enumerate(tags):
        kind = CLASSES[tag][2:]
        if kind and CLASSES[tag][0] == "I" and i > 0 and CLASSES[tags[i - 1]][2:] == kind:
            spans[-1] = (spans[-1][0], tokens.ends[i], kind)
        elif kind:
            spans.append((tokens.starts[i], tokens.ends[i], kind))
    return set(spans)
