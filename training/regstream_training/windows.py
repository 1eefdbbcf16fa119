"""Overlapping windows over a page's tokens, as in inference/window.go."""

from bisect import bisect_left
from itertools import pairwise
from typing import NamedTuple

from .spec import Spec
from .text import Tokens


class Window(NamedTuple):
    """The model reads tokens start to end, and its predictions count from keep_start to keep_end."""

    start: int
    end: int
    keep_start: int
    keep_end: int


def plan(tokens: int, size: int, overlap: int) -> list[Window]:
    """Cover the tokens with the fewest windows of at most size, all about as long as each other."""
    if tokens <= size:
        return [Window(0, tokens, 0, tokens)] if tokens else []
    count = -(-(tokens - overlap) // (size - overlap))
    edges = [i * (tokens - overlap) // count for i in range(count + 1)]
    seams = [0, *(edge + overlap // 2 for edge in edges[1:-1]), tokens]
    return [Window(edges[i], edges[i + 1] + overlap, seams[i], seams[i + 1]) for i in range(count)]


class Inputs(NamedTuple):
    """What the model reads of a window, with the special tokens."""

    ids: list[int]
    layout: list[int]
    sizes: list[int]  # Of its groups, in tokens.


def cut(tokens: Tokens, spec: Spec, overlap: int) -> tuple[list[int], list[tuple[Window, Inputs]]]:
    """The edges of a page's groups, none of which crosses a window's, and the windows, counted in groups."""
    windows = plan(len(tokens.ids), spec.window - 2, overlap)
    edges = sorted({*spec.grouping.edges(tokens), *(edge for window in windows for edge in window)})
    found = []
    for window in windows:
        own, span = Window(*(bisect_left(edges, edge) for edge in window)), slice(window.start, window.end)
        sizes = [1, *(b - a for a, b in pairwise(edges[own.start : own.end + 1])), 1]
        found.append(
            (own, Inputs([spec.first_id, *tokens.ids[span], spec.last_id], [0, *tokens.layout[span], 0], sizes))
        )
    return edges, found
