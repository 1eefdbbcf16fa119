"""Where a page's snippets start and end, as in internal/page/snippet/viterbi.go."""

import math
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from .spec import BEGIN, END, INSIDE, OUTSIDE, Spec
from .text import JOINED, LINE, Tokens

Floats = NDArray[np.float32]
Spans = list[tuple[int, int]]

# A line that no printer broke may be cut where a begin or an end is this likely.
MAY_CUT = 0.2
# A piece of fewer tokens has less say on whether it is inside.
FULL_SAY = 12


def _log(probability: float) -> float:
    return math.log(probability + 1e-6)


class Boundaries:
    def __init__(self, tokens: Tokens, boundary: Floats, spec: Spec) -> None:
        self.tags, self.spec = boundary.astype(np.float64), spec

        def opens_piece(i: int) -> bool:
            free = tokens.before[i] != JOINED and tokens.in_long_line[i]
            return tokens.before[i] >= LINE or (free and max(self.tags[i - 1, END], self.tags[i, BEGIN]) > MAY_CUT)

        self.edges = [i for i in range(len(tokens.ids)) if opens_piece(i)] + [len(tokens.ids)]

    def spans(self) -> Spans:
        """Bridge a short gap unless the model marks a cut there, and drop what stays too short."""
        spans: Spans = []
        for first, end in self._viterbi():
            if (
                spans
                and 0 < first - spans[-1][1] <= self.spec.ignore_o_threshold
                and self._cut(spans[-1][1], first) <= 0.5
            ):
                first = spans.pop()[0]
            spans.append((first, end))
        return [(first, end) for first, end in spans if end - first >= self.spec.min_snippet_length]

    def _cut(self, end: int, first: int) -> float:
        return float(self.tags[end - 1, END] + self.tags[first, BEGIN]) / 2

    def _viterbi(self) -> Spans:
        """The likeliest way to call each piece outside, the start of a snippet, or more of one."""
        outside: tuple[float, Spans] = (0, [])
        inside: tuple[float, Spans] = (-math.inf, [(0, 0)])
        for first, end in pairwise(self.edges):
            here, last = self.tags[first], self.tags[first - 1] if first else np.ones(4)
            say, out = min(end - first, FULL_SAY) / FULL_SAY, self.tags[first:end, OUTSIDE].mean()
            free = max((outside[0] + _log(last[OUTSIDE]), outside[1]), (inside[0] + _log(last[END]), inside[1]))
            begins = free[0] + _log(here[BEGIN]), [*free[1], (first, end)]
            goes_on = inside[0] + _log(last[INSIDE] + last[BEGIN]) + _log(here[INSIDE] + here[END])
            best = max(begins, (goes_on, [*inside[1][:-1], (inside[1][-1][0], end)]))
            outside = free[0] + _log(here[OUTSIDE]) + say * _log(out), free[1]
            inside = best[0] + say * _log(1 - out), best[1]
        return max(outside, inside)[1]

    def evidence(self, first: int, end: int) -> list[float]:
        """A constant; the log odds of its body, its begin, its end and the likeliest cut inside; its log length."""
        cut = max((self._cut(i, i) for i in self.edges if first < i < end), default=0)
        beliefs = 1 - self.tags[first:end, OUTSIDE].mean(), self.tags[first, BEGIN], self.tags[end - 1, END], cut
        return [1, *(math.log((p + 1e-3) / (1 - p + 1e-3)) for p in beliefs), math.log(end - first)]
