"""A second look, which parts the entries of a list or a glossary that the model ran together.

internal/page/snippet/siblings.go does the same, and knows more kinds of marker.
"""

import re

from .boundaries import Spans
from .text import LINE, Tokens

OPENING_CHARACTERS, LONGEST_TERM = 160, 8
MARKER = re.compile(
    r"(?:(?P<bullet>[•●▪■◦‣\ue000-\uf8ff])\s*|(?P<number>\(?(?:\d+(?:\.\d+)*|[a-z]|[ivx]+)[.)]|\d+(?:\.\d+)+)\s+)"
)
ROMAN = [
    tens + ones for tens in ("", "x", "xx") for ones in ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
]
DEFINITION_OPENING = re.compile(
    r"([\"\u201c\u2018']?[^\W\d_][^\n.,;:()—]{1,60}?)(?:, in relation to [^\n,]{1,50},)?"
    r"(?:\s+means(?:—|\s+\S)|\s+has the (?:same )?meaning|\s+includes\s|—\s+\(a\)\s+(?:means|includes))"
)
DEFINING_VERB = re.compile(r"\b(?:means|meaning|includes?)\b")
UNFINISHED = re.compile(r"(?i)(?:[,:—]|\b(?:and|or|the|a|an|of|to|in|by|that|which|term)|(?:^|\n)\(\w+\))$")
PROSE_WORD = re.compile(r"\b(?:and|but|that|which|it|is|also|any|by|other|such|this|the)\b", re.IGNORECASE)


def siblings(text: str, tokens: Tokens, first: int, end: int, is_definition: bool) -> Spans:
    """Cut a range of tokens before each line that starts the next entry."""
    parts = [(first, end)]
    for line in range(first + 1, end):
        if tokens.before[line] < LINE:
            continue
        last = parts[-1][0]
        before = text[tokens.starts[last] : tokens.ends[line - 1]]
        opening = text[tokens.starts[line] : tokens.ends[end - 1]][:OPENING_CHARACTERS]
        if _opens_next_item(before, opening) or (is_definition and _opens_next_definition(before, opening)):
            parts[-1:] = [(last, line), (line, end)]
    return parts


def _opens_next_item(item: str, opening: str) -> bool:
    first, following = MARKER.match(item), MARKER.match(opening)
    if not first or not following or not item.endswith(".") or not opening[following.end() :][:1].isupper():
        return False
    if first["bullet"]:
        return bool(first["bullet"] == following["bullet"])
    return following["number"] in _next_numbers(first["number"])


def _next_numbers(number: str) -> list[str]:
    """(i) may be followed by (ii) or by (j)."""
    last = list(re.finditer(r"\w+", number))[-1]
    name = last.group()
    names = [str(int(name) + 1)] if name.isdigit() else [chr(ord(name) + 1)] if len(name) == 1 else []
    if name in ROMAN[:-1]:
        names.append(ROMAN[ROMAN.index(name) + 1])
    return [number[: last.start()] + following + number[last.end() :] for following in names]


def _opens_next_definition(definition: str, opening: str) -> bool:
    match = DEFINITION_OPENING.match(opening)
    if not match or PROSE_WORD.search(match[1]) or len(match[1].split()) > LONGEST_TERM:
        return False
    return bool(DEFINING_VERB.search(definition)) and not UNFINISHED.search(definition)
