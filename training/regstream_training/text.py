"""A page as the model sees it: cleaned text, tokens and layout ids.

internal/text/chars and internal/onnx/layout.go do the same, and testdata/golden/tokens.json holds the two together.
"""

import re
import unicodedata
from bisect import bisect_right
from dataclasses import dataclass
from itertools import pairwise

from tokenizers import Tokenizer

LAYOUT_SCHEME = "breaks-shape-width/1"
JOINED, SPACE, LINE, BLANK, EDGE = range(5)
# What lies before the token, what lies after it, its shape, and the width of its line.
LAYOUT_FACTORS = (5, 4, 5, 5)
# A line longer than this was not broken by a printer.
LONG_LINE = 200
LONG_WIDTH = 4

LIGATURES = dict(zip("ﬀﬁﬂﬃﬄﬅﬆ", ("ff", "fi", "fl", "ffi", "ffl", "st", "st"), strict=True))
LINE_BREAKS = "\n\r\v\f\x85\u2028\u2029"


@dataclass(frozen=True)
class Tokens:
    """Parallel lists with an entry per token. Spans count code points in the published text."""

    ids: list[int]
    starts: list[int]
    ends: list[int]
    before: list[int]
    layout: list[int]
    in_long_line: list[bool]


def clean(text: str) -> tuple[str, list[int]]:
    """Return text whose only white space is " " and "\\n", and where each of its characters came from."""
    pieces: list[str] = []
    origin: list[int] = []
    for i, char in enumerate(text):
        piece = char
        if not " " <= char <= "~":
            piece = "" if text.startswith("\r\n", i) else _replacement(char)
        pieces.append(piece)
        origin += [i] * len(piece)
    return "".join(pieces), origin


def _replacement(char: str) -> str:
    if char in LINE_BREAKS:
        return "\n"
    category = unicodedata.category(char)
    if category in ("Cc", "Zs"):
        return " "
    if category == "Co":  # Symbol fonts' bullets, which a tokenizer would drop.
        return "•"
    return LIGATURES.get(char, char)


def _gap(text: str) -> int:
    breaks = text.count("\n")
    if breaks:
        return LINE if breaks == 1 else BLANK
    return SPACE if " " in text else JOINED


def _shape(token: str) -> int:
    categories = [unicodedata.category(char) for char in token[:2]]
    if categories == ["Lu", "Lu"]:
        return 2
    return {"Ll": 0, "Lu": 1, "Nd": 3}.get(categories[0], 4)


def _width(length: int, usual: int) -> int:
    if length <= 8:
        return 0
    if length <= 30:
        return 1
    if length > LONG_LINE:
        return LONG_WIDTH
    return 2 if 5 * length < 4 * usual else 3


def tokenize(tokenizer: Tokenizer, text: str) -> Tokens:
    """Tokenize a whole page. The tokenizer must not make tokens of white space, as WordPiece doesn't."""
    cleaned, origin = clean(text)
    encoding = tokenizer.encode(cleaned, add_special_tokens=False)
    spans = encoding.offsets
    if not spans:
        return Tokens([], [], [], [], [], [])
    lines = [(match.start(), len(match.group())) for match in re.finditer(r"[^ \n](?:[^\n]*[^ \n])?", cleaned)]
    line_starts = [start for start, _ in lines]
    usual = sorted(length for _, length in lines)[3 * len(lines) // 4]
    gaps = [EDGE, *(_gap(cleaned[a[1] : b[0]]) for a, b in pairwise(spans)), EDGE]
    layout, in_long_line = [], []
    for i, (start, end) in enumerate(spans):
        length = lines[bisect_right(line_starts, start) - 1][1]
        factors = (gaps[i], max(gaps[i + 1] - 1, 0), _shape(cleaned[start:end]), _width(length, usual))
        index = 0
        for value, size in zip(factors, LAYOUT_FACTORS, strict=True):
            index = index * size + value
        layout.append(index + 1)  # 0 is for special tokens and padding.
        in_long_line.append(length > LONG_LINE or len(lines) == 1)
    starts = [origin[start] for start, _ in spans]
    ends = [origin[end - 1] + 1 for _, end in spans]
    return Tokens(encoding.ids, starts, ends, gaps[:-1], layout, in_long_line)


def for_pages(tokenizer: Tokenizer) -> Tokenizer:
    """Set a tokenizer to read a whole page, with a literal "[SEP]" as text."""
    tokenizer.no_truncation()
    tokenizer.no_padding()
    tokenizer.encode_special_tokens = True
    return tokenizer
