"""Sentence labels: people's for court decisions, and cautious rules' for regulations, which nobody has labelled."""

import random
import re
from bisect import bisect_left
from itertools import pairwise

from ..text import Tokens
from .examples import ANY, Record, mask

CLASSES = ["I", "B", "E", "S"]  # Inside, begins, ends, and a sentence of one token.

MARKER = r"(?:\(?(?:\d{1,3}[A-Za-z]?(?:\.\d+)*|[a-zA-Z]{1,2}|[ivxl]{1,6})[.)]|\d+(?:\.\d+)+[A-Z]?|[•–-])"
_MARKERS = re.compile(rf"[‘“\"]*(?:(?:{MARKER}|\d+[A-Z]?|[A-Z])\s*){{1,4}}")
_OPENS = re.compile(rf"(?:{MARKER}\s+){{0,3}}[‘“\"(]?[A-Z][a-z ]")
_STOP = re.compile(r"[.?!][”’\"')\]]*\d{0,2}$")
_SHORT = "art arts no nos para paras sec secs s ss reg regs sch ch cl rs mr mrs ms dr cf viz vs v p pp vol pub stat"
_ABBREVIATION = re.compile(rf"(?i)\W*(?:{_SHORT.replace(' ', '|')}|e\.g|i\.e|u\.s\.c|c\.f\.r)\.")
_DOUBTFUL = re.compile(r"(?i)\W*(?:\w|(?:\w{1,2}\.)+\w|etc|ltd|inc|co|corp|seq|govt|dept|[ivx]+)\.")


def labels(tokens: Tokens, cuts: dict[int, bool | None]) -> list[int]:
    """cuts says of a token whether a sentence begins at it, or None if that is not known. By default none does."""
    begins = [True, *(cuts.get(i, False) for i in range(1, len(tokens.ids))), True]
    return [
        ANY if first is None or last is None else mask(CLASSES, CLASSES[first + 2 * last])
        for first, last in pairwise(begins)
    ]


def labelled_cuts(record: Record, tokens: Tokens) -> dict[int, bool | None]:
    edges = (edge for sentence in record["sentences"] for edge in (sentence["start"], sentence["end"]))
    return {bisect_left(tokens.starts, edge): True for edge in edges}


def regulation_cuts(text: str, tokens: Tokens) -> dict[int, bool | None]:
    """A provision's number stays with its first sentence, and a list with its lead-in unless an item ends in a stop."""
    cuts: dict[int, bool | None] = {}
    words, opened = list(re.finditer(r"\S+", text)), 0
    for word, following in pairwise(words):
        line = max(text.rfind("\n", 0, word.start()) + 1, opened)
        opens, cut = _OPENS.match(text, following.start()), None
        if (word.end() - line < 30 and _MARKERS.fullmatch(text[line : word.end()].strip())) or _ABBREVIATION.fullmatch(
            word[0]
        ):
            cut = False
        elif not _STOP.search(word[0]):
            # A capital on a new line may follow a heading, or an item that has no stop.
            broken = "\n" in text[word.end() : following.start()]
            short = word.end() - line < 50 or following.start() - word.end() > 1
            cut = None if broken and opens and short and not word[0].endswith((",", ";", "and", "or", ":")) else False
        elif following[0][0].islower() and not re.fullmatch(MARKER, following[0]):
            cut = False
        elif opens and not _DOUBTFUL.fullmatch(word[0]) and not re.fullmatch(r"\W*[\d.]+\d\W*", word[0]):
            cut, opened = True, following.start()
        cuts[bisect_left(tokens.starts, following.start())] = cut
    return cuts


def wrapped(text: str, rng: random.Random) -> str:
    """Break long lines as a printer would. Offsets stay as they are."""
    return re.sub(rf"([^\r\n]{{{rng.randint(50, 110)}}}\S*) (?=\S)", "\\1\n", text)
