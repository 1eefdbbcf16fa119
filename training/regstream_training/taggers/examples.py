"""What a tagger learns from. A label is a set of allowed classes, so other conventions can say what they know."""

import gzip
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..pages import InputError

Ints = NDArray[np.int64]
Record = dict[str, Any]
Heads = dict[str, list[str]]
# The label of a row that teaches a head nothing.
ANY = -1


class Example(NamedTuple):
    inputs: Ints  # A row for each token or piece of a line, and in it each of the network's inputs.
    allowed: Ints  # The same rows, and in each a bit mask of classes for each head.

    def cut(self, start: int, end: int) -> "Example":
        return Example(self.inputs[start:end], self.allowed[start:end])


def mask(classes: Sequence[str], *names: str) -> int:
    return sum(1 << classes.index(name) for name in names)


def records(path: Path, split: str | None = None) -> Iterator[Record]:
    """Read JSON Lines. With a split, leave out the records that name another."""
    try:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8-sig") as lines:
            for number, line in enumerate(lines, 1):
                try:
                    if line.strip() and split in (None, (record := json.loads(line)).get("split", split)):
                        yield record
                except (ValueError, AttributeError) as error:
                    raise InputError(f"{path}:{number}: {error}") from error
    except (OSError, EOFError, UnicodeDecodeError) as error:
        raise InputError(f"{path}: {error}") from error


def f1(found: set[Any], gold: set[Any]) -> float:
    return round(2 * len(found & gold) / max(len(found) + len(gold), 1), 4)
