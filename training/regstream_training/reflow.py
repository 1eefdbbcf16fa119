"""Copies of a page with its lines broken as another reader might break them.

Only white space changes, one character for one, so every label keeps its offsets.
"""

import random
import re
from dataclasses import replace

from .pages import Page


def reflow(page: Page, rng: random.Random) -> Page:
    """Return the page in one of five other layouts."""
    way = rng.choices(["paragraphs", "rewrapped", "no blank lines", "blocks", "one line"], [3, 3, 3, 2, 1])[0]
    text = page.text
    if way in ("paragraphs", "rewrapped"):
        text = _paragraphs(page)
    if way == "rewrapped":
        text = _wrap(text, rng.randint(45, 120))
    if way == "blocks":
        text = re.sub(r"(?<!\n)\n(?!\n)", " ", text)
    if way == "one line":
        text = text.replace("\n", " ")
    if way == "no blank lines" or (way != "blocks" and rng.random() < 0.4):
        text = re.sub(r"\n(?=\n)", " ", text)
    return replace(page, text=text)


def _paragraphs(page: Page) -> str:
    """Join lines, except at the edge of a block, a region, a role or a list item, as in HTML."""
    edges = {edge for region in page.regions for edge in (region.start - 1, region.end)}
    edges |= {edge for role in page.roles or [] for edge in (role.start - 1, role.end)}
    inner_break = r"(?<!\n)\n(?!\n|\(?\w{1,3}[.)]\s|\d+\.\d|[•-])"
    return re.sub(inner_break, lambda match: "\n" if match.start() in edges else " ", page.text)


def _wrap(text: str, width: int) -> str:
    chars = list(text)
    line_start, last_space = 0, -1
    for i, char in enumerate(chars):
        if char == "\n":
            line_start = i + 1
        elif char == " ":
            last_space = i
        elif i - line_start >= width and last_space > line_start:
            chars[last_space] = "\n"
            line_start = last_space + 1
    return "".join(chars)
