"""A page as the heading tagger sees it: each line cut into a number, a title and the rest, with cues for each piece.

internal/page/annotate/heading/pieces.go and cues.go do the same, and testdata/golden/pieces.json holds them together.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from tokenizers import Tokenizer

from ..text import tokenize
from .examples import Ints, Record

SCHEME = "pieces-cues/1"
# A piece is read as its first 9 and last 3 tokens, and as 12 cues.
FIRST, SLOTS, CUE_VALUES = 9, 12, 12

_SPACE = " \t\xa0\u2002\u2003\u2009\u202f"
_WORD = (
    "article|section|sec\\.|part|chapter|title|schedule|annex|appendix|division|book|exhibit|rule|regulation|principle"
)
NUMBER = re.compile(
    rf"[‘“]*(?:(?:(?i:(?:sub-?)?(?:{_WORD}))|§+) *(?:[0-9][0-9A-Za-z]*|[IVXLC]+[A-Za-z]?|[A-Z])(?:[.-][0-9]+[A-Za-z]?)*"
    r"|\(?(?:[0-9]{1,3}[A-Za-z]?|[A-Za-z]{1,2}|[ivx]{1,6}|[IVX]{1,6})\)|(?:[A-Za-z]|[ivx]{1,6}|[IVX]{1,6})\."
    r"|[A-Z]{0,2}[0-9]{1,4}[A-Z]?(?:[.-][0-9]+[A-Z]?)*)[.:]?(?: *[—–] *| +- +| +|$)"
)
PAGE_NUMBER = re.compile(
    r"(?i)[-–— \[(|]*(?:page |p\. ?)?(?:[a-z]-)?(?:[0-9]{1,4}|[ivx]{1,6})(?: ?(?:of|/) ?[0-9]{1,4})?[-–— \])|]*"
)
_RUN_IN = re.compile(r"[A-Z][^.]{2,110}\.(?: *— *| +)")
_LINE = re.compile("[^\n\r\v\f\x85\u2028\u2029]+")
_PLAIN = str.maketrans(_SPACE, " " * len(_SPACE))
_TAGS = {"p": 1, "li": 2, "td": 3, "th": 3, "footnote": 4} | {f"h{level}": 5 for level in range(1, 7)}


class Piece(NamedTuple):
    start: int
    end: int
    line: tuple[int, int]
    is_number: bool


def split(text: str) -> list[Piece]:
    pieces = []
    for match in _LINE.finditer(text.translate(_PLAIN)):
        line = match[0].strip(" ")
        start, at = match.end() - len(match[0].lstrip(" ")), 0
        bounds = (start, start + len(line))
        for pattern in () if PAGE_NUMBER.fullmatch(line) else (NUMBER, _RUN_IN):
            if found := pattern.match(line, at):
                length = len(found[0].rstrip(" —–-"))
                pieces.append(Piece(start + at, start + at + length, bounds, pattern is NUMBER))
                at = found.end()
        if at < len(line):
            pieces.append(Piece(start + at, bounds[1], bounds, at == 0 and bool(NUMBER.fullmatch(line))))
    return pieces


def abridged(text: str) -> str:
    return text if len(text) <= 96 else f"{text[:72]} {text[-23:]}"


def _case(text: str) -> int:
    words = re.findall("[A-Za-z]{4,}", text[:200])
    capitals = sum(word[0].isupper() for word in words)
    if not words:
        return 0
    if all(word.isupper() for word in words):
        return 1
    return 2 if capitals == len(words) else 3 if 2 * capitals > len(words) else 4


def _gap(between: str) -> int:
    return min(len(re.findall("\r\n|[\n\r\v\f\x85\u2028\u2029]", between)), 2)


def _holder(spans: Sequence[Record], starts: list[int], piece: Piece) -> Record | None:
    i = bisect_right(starts, piece.start) - 1
    return spans[i] if i >= 0 and piece.start < spans[i]["end"] else None


def _usual_size(blocks: Sequence[Record]) -> float:
    """The font size that most of the text has."""
    lengths: dict[float, int] = {}
    for block in blocks:
        if size := block.get("font_size"):
            lengths[size] = lengths.get(size, 0) + block["end"] - block["start"]
    return max(lengths, key=lambda size: (lengths[size], size), default=0.0)


def _block_cues(piece: Piece, block: Record, run: Record, size: float, frame: list[float]) -> list[int]:
    edges = 1 + (piece.start <= block["start"]) + 2 * (piece.end >= block["end"])
    styled = any(block.get(name) for name in ("tag", "font", "font_size"))
    bold, italic = (bool(block.get(name) or run.get(name)) for name in ("bold", "italic"))
    emphasis = 1 + bold + 2 * italic + 4 * bool(run.get("underline")) if styled else 0
    ratio = 1 + bisect_left([0.85, 0.97, 1.03, 1.2], block["font_size"] / size) if block.get("font_size") else 0
    height = across = 0
    if box := block.get("bbox"):
        height = 2 if box[1] < frame[1] + 12 else 3 if box[3] > frame[3] - 12 else 1
        left, right = box[0] - frame[0], frame[2] - box[2]
        across = 1 if left < 12 else 2 if abs(left - right) < 12 else 3 if left < 90 else 4
    return [edges, _TAGS.get(block.get("tag") or "", 0), emphasis, ratio, height, across]


def cues(text: str, pieces: list[Piece], blocks: Sequence[Record], runs: Sequence[Record]) -> list[list[int]]:
    """runs are spans of emphasis inside the blocks."""
    lengths = sorted(end - start for start, end in {piece.line for piece in pieces})
    boxes = [block["bbox"] for block in blocks if block.get("bbox")]
    extremes: list[Any] = [min, min, max, max]
    frame = [extreme(sides) for extreme, sides in zip(extremes, zip(*boxes, strict=True), strict=False)]
    size, block_starts, run_starts = _usual_size(blocks), [b["start"] for b in blocks], [r["start"] for r in runs]
    rows = []
    for i, piece in enumerate(pieces):
        own = text[piece.start : piece.end].translate(_PLAIN)
        row = [
            bisect_left([3, 8, 16, 30, 50, 80, 120, 200, 400], len(own)),
            _gap(text[pieces[i - 1].end : piece.start]) if i > 0 else 3,
            _gap(text[piece.end : pieces[i + 1].start]) if i + 1 < len(pieces) else 3,
            _case(own),
            bisect_left([0.3, 0.6, 0.8, 0.93], (piece.line[1] - piece.line[0]) / lengths[3 * len(lengths) // 4]),
            1 if piece.is_number else 2 if PAGE_NUMBER.fullmatch(own) else 0,
        ]
        block, run = _holder(blocks, block_starts, piece), _holder(runs, run_starts, piece)
        row += _block_cues(piece, block, run or {}, size, frame) if block else [0] * 6
        rows.append([slot * CUE_VALUES + value for slot, value in enumerate(row)])
    return rows


def token_slots(tokenizer: Tokenizer, text: str, pieces: list[Piece]) -> Ints:
    """Each piece's token ids and layout ids. The first tokens come first and the last ones last, with 0 between."""
    lines = [abridged(text[piece.start : piece.end]) for piece in pieces]
    tokens = tokenize(tokenizer, "\n".join(lines))
    pairs, slots, start = np.array([tokens.ids, tokens.layout]), np.zeros((len(pieces), 2, SLOTS), np.int64), 0
    for row, line in zip(slots, lines, strict=True):
        own = pairs[:, bisect_left(tokens.starts, start) : bisect_left(tokens.starts, start + len(line))]
        first, last = own[:, :FIRST], own[:, FIRST - SLOTS :]
        row[:, : first.shape[1]], row[:, SLOTS - last.shape[1] :] = first, last
        start += len(line) + 1
    return slots.reshape(len(pieces), -1)
