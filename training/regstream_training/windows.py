"""Overlapping windows over a page's tokens, as in internal/onnx/windows.go."""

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
    mask: list[int]


def cut(tokens: Tokens, spec: Spec, overlap: int) -> list[tuple[Window, Inputs]]:
    found = []
    for window in plan(len(tokens.ids), spec.window - 2, overlap):
        ids = [spec.first_id, *tokens.ids[window.start : window.end], spec.last_id]
        layout = [0, *tokens.layout[window.start : window.end], 0]
        found.append((window, Inputs(ids, layout, [1] * len(ids))))
    return found
