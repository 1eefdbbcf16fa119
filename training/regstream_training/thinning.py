"""Chooses the tokens for which the CPU's graph computes its last layer.

Snippets are cut at the ends of lines, and labelled by a mean over their tokens. So a few of the tokens inside a line
can speak for their neighbours. They still attend to every token.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto

from .builder import Builder
from .text import LAYOUT_FACTORS, LINE, LONG_WIDTH

# Inside a line, one token speaks for this many.
STRIDE = 4
# A window of no more tokens is not thinned. It costs little, and may be a page of one line, which can be cut anywhere.
SHORT_WINDOW = 128


class Thinned(NamedTuple):
    """Two tensors of a graph."""

    kept: str  # The positions that are computed.
    speakers: str  # For each position, the place in kept of the one that speaks for it.


def _stands_alone() -> NDArray[np.bool_]:
    """For each layout id, whether a snippet could start or end at its token."""
    before, after, _, width = np.unravel_index(np.arange(np.prod(LAYOUT_FACTORS)), LAYOUT_FACTORS)
    return np.array([True, *((before >= LINE) | (after + 1 >= LINE) | (width == LONG_WIDTH))])


def thin(graph: Builder, layout: str) -> Thinned:
    """layout is that of one window."""
    node = graph.node

    def number(name: str, value: int) -> str:
        return node("Squeeze", graph.constant(f"thin.{name}", np.array([value], np.int64)))

    zero, one = number("zero", 0), number("one", 1)
    flat = graph.constant("thin.flat", np.array([-1], np.int64))

    def runs(opens: str) -> Thinned:
        """The first position of each run, and each position's run."""
        counts = node("CumSum", node("Cast", opens, to=TensorProto.INT64), zero)
        return Thinned(node("Reshape", node("NonZero", opens), flat), node("Sub", counts, one))

    alone = node("Gather", graph.constant("thin.alone", _stands_alone()), node("Reshape", layout, flat))
    length = node("Size", alone)
    positions = node("Range", zero, length, one)
    alone = node("Or", alone, node("LessOrEqual", length, number("short", SHORT_WINDOW)))
    follows_one = node("Gather", alone, node("Sub", positions, one))
    starts, run_of = runs(node("Or", alone, follows_one))
    since_start = node("Sub", positions, node("Gather", starts, run_of))
    return runs(node("Equal", node("Mod", since_start, number("stride", STRIDE)), zero))
