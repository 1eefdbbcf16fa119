"""MarkupMnA's agreements as pages with blocks, as internal/labels/evaluate/texts/agreements.go reads them."""

import re
from bisect import bisect_right
from itertools import groupby

from .examples import Record

_INLINE = re.compile(r"(?:/(?:a|b|big|em|font|i|small|span|strong|sub|sup|u)(?:\[\d+\])?)*$")


def _paragraph(node: Record) -> str:
    return _INLINE.sub("", node["xpath"], 1)


def markup(record: Record) -> tuple[list[Record], list[Record]]:
    """Return a block for each paragraph, and a run for each of its text nodes."""
    blocks, runs = [], []
    for path, group in groupby(record["nodes"], _paragraph):
        own = []
        for node in group:
            tags = set(re.findall("[a-z]+", node["xpath"][len(path) :]))
            emphasis = {"bold": tags & {"b", "strong"}, "italic": tags & {"i", "em"}, "underline": tags & {"u"}}
            own.append({"start": node["start"], "end": node["end"]} | {k: bool(v) for k, v in emphasis.items()})
        tag = "td" if re.search(r"/t[dh]\b", path) else "p"
        blocks.append({"start": own[0]["start"], "end": own[-1]["end"], "tag": tag})
        runs += own
    return blocks, runs


def as_paragraphs(record: Record) -> Record:
    """The agreement as an HTML reader gives it: a line for each paragraph, and emphasis only for a whole one."""
    text, (blocks, runs) = record["text"], markup(record)
    out: list[str] = []
    moved, length, at, paragraphs = {}, 0, 0, []
    for block in blocks:
        start, weights = length, {"bold": 0, "italic": 0}
        while at < len(runs) and runs[at]["end"] <= block["end"]:
            run, at = runs[at], at + 1
            own = text[run["start"] : run["end"]]
            if length > start and not (own[:1] in ".,;:)”" or out[-1][-1:] in "(“"):
                out.append(" ")
                length += 1
            moved[run["start"]] = length - run["start"]
            out.append(own)
            length += len(own)
            for name in weights:
                weights[name] += len(own) * run[name]
        paragraphs.append(
            block | {"start": start, "end": length} | {k: 2 * v > length - start for k, v in weights.items()}
        )
        # The reader puts a number that stands alone in a cell in front of the text that follows.
        lone = (
            block["tag"] == "td"
            and length - start < 14
            and re.fullmatch(r"\(\w+\)|(Section\s)?\d+\.[\d.]*", "".join(out[-1:]))
        )
        out.append(" " if lone else "\n\n")
        length += len(out[-1])
    starts = sorted(moved)
    spans = [
        span
        | {
            edge: span[edge] + moved[starts[bisect_right(starts, span[edge] - (edge == "end")) - 1]]
            for edge in ("start", "end")
        }
        for span in record["spans"]
    ]
    return {"text": "".join(out), "blocks": paragraphs, "spans": spans}
