"""The course of the heading tagger: MarkupMnA's agreements, and regulation pages with their line roles."""

import random
import re
from bisect import bisect_right
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from ..pages import Page, Region, Role
from ..reflow import reflow
from . import agreements
from .examples import ANY, Example, Record, f1, mask, records
from .fit import log_probabilities
from .networks import Tagger
from .pieces import CUE_VALUES, PAGE_NUMBER, SLOTS, Piece, cues, split, token_slots

PARTS = [
    "body",
    "furniture",
    "footnote",
    "contents",
    "page_number",
    "document_number",
    "document_title",
    "number",
    "title",
]
HEADS = {"part": PARTS, "depth": ["1", "2", "3", "4"], "joins": ["no", "yes"]}
NO, YES = 1, 2
_NO_BLOCK = np.arange(SLOTS // 2, SLOTS) * CUE_VALUES
# A page shows too little of a regulation's outline, so its depths follow from the form of the number.
_DEPTHS = [
    (r"(?i)(part|title|chapter|book|schedule|annex|appendix)\b|\d+\.?$|(?-i:[IVX]+\.$)", 1),
    (
        r"(?i)(article|sec|§|sub|division|rule|regulation|principle)|[A-Z]{0,2}\d+[A-Z]?\.\d+[A-Z]?\.?$|(?-i:[A-Z]\.$)",
        2,
    ),
    (r"\w+\.\d+\.\d+[A-Z]?\.?$|\(?[a-hj-u][.)]$", 3),
    (r"\w+(\.\d+){3}|\(?[ivx]{2,}[.)]$", 4),
]


def _spans_of(pieces: list[Piece], spans: list[Record]) -> list[Record | None]:
    """The span that covers half of each piece, or that the piece covers from its start."""
    spans = sorted(spans, key=lambda span: span["end"])
    ends, found = [span["end"] for span in spans], []
    for piece in pieces:
        span = spans[i] if (i := bisect_right(ends, piece.start)) < len(spans) else None
        shared = min(piece.end, span["end"]) - max(piece.start, span["start"]) if span else 0
        found.append(span if span and (2 * shared >= piece.end - piece.start or span["start"] == piece.start) else None)
    return found


def agreement_labels(pieces: list[Piece], spans: list[Record]) -> list[list[int]]:
    rows, held = [], _spans_of(pieces, spans)
    for i, span in enumerate(held):
        if not span:
            rows.append([mask(PARTS, "body", "furniture", "footnote", "contents"), ANY, ANY])
            continue
        kind = span["type"]
        section = "number" if kind.endswith("n") else "title"
        part = {"n": "page_number", "t": "document_title", "tn": "document_number"}.get(kind, section)
        depth = 1 << (len(kind) - 2) if kind.startswith("s") else ANY
        rows.append([mask(PARTS, part), depth, YES if i > 0 and held[i - 1] is span else NO])
    return rows


def regulation_labels(page: Record, pieces: list[Piece]) -> list[list[int]]:
    rows, held, text, depth = [], _spans_of(pieces, page["roles"]), page["text"], ANY
    in_region = _spans_of(pieces, page["regions"])
    for i, (piece, span) in enumerate(zip(pieces, held, strict=True)):
        own, role = text[piece.start : piece.end], span["role"] if span else "body"
        goes_on = i > 0 and held[i - 1] is span
        if role == "furniture" and PAGE_NUMBER.fullmatch(own):
            rows.append([mask(PARTS, "page_number"), ANY, NO])
        elif role != "heading":
            rows.append([mask(PARTS, role if role in PARTS and not in_region[i] else "body"), ANY, ANY])
        elif not any(map(str.isalnum, own)):  # A bullet.
            rows.append([ANY, ANY, ANY])
        elif piece.is_number or PAGE_NUMBER.fullmatch(own):
            depth = next((1 << (d - 1) for pattern, d in _DEPTHS if re.match(pattern, own.lstrip("‘“"))), ANY)
            rows.append([mask(PARTS, "number"), depth, NO])
        else:
            between = text[pieces[i - 1].end : piece.start] if goes_on else "\n\n"
            after_title = goes_on and rows[-1][0] != mask(PARTS, "number")
            full = between.count("\n") < 2 and (pieces[i - 1].end - pieces[i - 1].start > 40 or "\n" not in between)
            joins = YES if after_title and (full or own[0].islower()) else ANY if after_title else NO
            depth = depth if goes_on and joins != ANY else ANY
            parts = ["title", "document_title"] if page["page_number"] <= 2 else ["title"]
            if page["page_number"] == 1 and len(own) > 15 and own.lower() in (page.get("title") or "").lower():
                parts = ["document_title"]
            rows.append([mask(PARTS, *parts), depth, joins])
    return rows


def reflowed(page: Record, rng: random.Random) -> Record:
    regions = [Region(region["start"], region["end"], "", "") for region in page["regions"]]
    roles = [Role(role["start"], role["end"], role["role"]) for role in page["roles"]]
    return page | {"text": reflow(Page("", 1, page["text"], regions, roles), rng).text, "blocks": []}


def without_blocks(example: Example) -> Example:
    inputs = example.inputs.copy()
    inputs[:, -len(_NO_BLOCK) :] = _NO_BLOCK
    return Example(inputs, example.allowed)


class Headings:
    batch_rows = 2048

    def __init__(self, data: Path, tokenizer: Tokenizer, more_pages: Sequence[Path] = ()) -> None:
        self.tokenizer = tokenizer
        self.nodes: list[Example] = []
        self.paragraphs: list[Example] = []
        for record in records(data / "headings/markupmna/train.jsonl.gz"):
            self.nodes.append(self.agreement(record, *agreements.markup(record)))
            self.paragraphs.append(self.agreement(page := agreements.as_paragraphs(record), page["blocks"], []))
        files = [data / "regions/train.jsonl.gz", *more_pages]
        self.records = [page for path in files for page in records(path, "train") if self.usable(page)]
        self.pages = [self.page(page) for page in self.records]
        self.dev = {
            "agreements": [
                self.agreement(record, *agreements.markup(record))
                for record in records(data / "headings/markupmna/dev.jsonl.gz")
            ],
            "regulations": [self.page(page) for page in records(data / "regions/dev.jsonl.gz") if self.usable(page)],
        }

    @staticmethod
    def usable(page: Record) -> bool:
        return bool(page["text"].strip()) and page.get("roles") is not None and not page.get("unplaced")

    def example(self, text: str, pieces: list[Piece], cued: list[list[int]], labels: list[list[int]]) -> Example:
        return Example(np.hstack([token_slots(self.tokenizer, text, pieces), cued]), np.array(labels))

    def agreement(self, record: Record, blocks: list[Record], runs: list[Record]) -> Example:
        text, pieces = record["text"], split(record["text"])
        return self.example(text, pieces, cues(text, pieces, blocks, runs), agreement_labels(pieces, record["spans"]))

    def page(self, page: Record) -> Example:
        text, pieces = page["text"], split(page["text"])
        return self.example(
            text, pieces, cues(text, pieces, page.get("blocks") or [], []), regulation_labels(page, pieces)
        )

    def epoch(self, rng: random.Random) -> list[Example]:
        examples = self.pages + [self.page(reflowed(page, rng)) for page in self.records if rng.random() < 0.5]
        # Whole agreements are read in long windows, and an HTML reader's pages are short.
        for documents, shortest, longest, share in ((self.nodes, 96, 256, 0.25), (self.paragraphs, 8, 64, 0.15)):
            for document in documents:
                start = 0
                while start < len(document.inputs):
                    end = start + rng.randint(shortest, longest)
                    if start == 0 or rng.random() < share:
                        examples.append(document.cut(start, end))
                    start = end
        return [without_blocks(example) if rng.random() < 0.25 else example for example in examples]

    def score(self, tagger: Tagger) -> dict[str, float]:
        """F1 over pieces, by each one's likeliest class. `regstream eval` gives the product's figures."""
        figures = {}
        for name, examples in self.dev.items():
            found, gold = set(), set()
            first = PARTS.index("page_number" if name == "agreements" else "document_number")
            for i, (inputs, allowed) in enumerate(examples):
                part, depth, _ = (head.argmax(-1).tolist() for head in log_probabilities(tagger, inputs))
                for j, (parts, depths, _) in enumerate(allowed.tolist()):
                    if part[j] >= first:
                        right = parts >> part[j] & 1 and depths >> depth[j] & 1
                        found.add((i, j, bool(right) or name == "regulations"))
                    if parts >> first:
                        gold.add((i, j, True))
            figures[name] = f1(found, gold)
        return figures
