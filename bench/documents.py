"""Measure the document tier on real documents: its changes, citations and joins.

python bench/documents.py DATASETS [--split dev]
"""

import argparse
import gzip
import json
import re
import subprocess
from bisect import bisect_right
from collections import Counter
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

from markup import FORMATS, cited_text

BINARY = Path(__file__).resolve().parents[1] / "bin/regstream"
Record = dict[str, Any]


def regstream(*args: str | Path) -> list[Record]:
    done = subprocess.run([BINARY, *args, "--log-level=warn"], check=True, stdout=subprocess.PIPE)
    return [json.loads(line) for line in done.stdout.splitlines()]


def records(path: Path) -> list[Record]:
    data = path.read_bytes()
    return [json.loads(line) for line in (gzip.decompress(data) if path.suffix == ".gz" else data).splitlines()]


def changes(found: list[Record], gold: list[Record]) -> tuple[set[tuple[str, str]], set[tuple[str, str]]]:
    """A change is right if it has a true one's type and citation, and of a definition its term."""
    got = set()
    for i, change in enumerate(found):
        provision = change["after"] or change["before"]
        key = (change["type"], f"{provision['citation']} {provision['term'] or ''}".strip())
        true = {(c["type"], c["citation"]) for c in gold}
        # The markup names a term only in a list of definitions.
        key = key if key in true else (change["type"], provision["citation"])
        got.add((key[0], f"{key[1]} again {i}") if key in got else key)
    return got, {(c["type"], c["citation"]) for c in gold}


def letters(text: str) -> str:
    return re.sub("[^a-z]", "", text.lower())


def citations(provisions: list[Record], path: Path) -> list[tuple[Record, tuple[str, ...], bool]]:
    """Give each provision, the numbers of the element in which its words begin, and whether it has those."""
    pieces = cited_text(path)
    whole, ends = "".join(letters(text) for text, _ in pieces), list(accumulate(len(letters(t)) for t, _ in pieces))
    judged, at = [], 0
    for provision in provisions:
        words = letters(re.sub(r"^(?:[\d.]+[A-Za-z]{0,2}\.? |\(\w+(?:\.\d+)?\) ?)+", "", provision["text"]))
        start = next((i for n in (300, 80, 40, 20) if (i := whole.find(words[:n], at)) >= 0), -1)
        numbers = pieces[bisect_right(ends, start)][1] if start >= 0 else ("not found",)
        own = tuple(re.findall(r"[\w.]+", re.sub(r"^(Article|Section|§) ", "", provision["citation"] or "")))
        judged.append((provision, numbers, own == numbers))
        at = max(at, start + min(len(words) // 2, 100))
    return judged


def holder(provisions: list[Record], page: Record, start: int, end: int) -> str | None:
    """The id of the provision that has most of a span."""
    shares: Counter[str] = Counter()
    for provision in provisions:
        for part in provision["parts"] if provision["document_id"] == page["document_id"] else []:
            if part["page_number"] == page["page_number"]:
                shares[provision["id"]] += max(min(part["end"], end) - max(part["start"], start), 0)
    return next((name for name, n in shares.most_common(1) if 2 * n >= end - start), None)


def joins(provisions: list[Record], pages: list[Record]) -> dict[str, list[bool]]:
    """At each page break, whether one provision has the regions on both sides: most of each, or its nearest words."""
    verdicts: dict[str, list[bool]] = {"cut": [], "cut, at the break": [], "not cut": []}
    for a, b in pairwise(pages):
        if (a["document_id"], a["page_number"] + 1) != (b["document_id"], b["page_number"]):
            continue
        before, after = [r for r in a["regions"] if r["continues"]], [r for r in b["regions"] if r["continued"]]
        kinds = {"cut": 10**9, "cut, at the break": 20} if before and after else {"not cut": 20}
        if a["regions"] and b["regions"] and bool(before) == bool(after):
            x, y = (before or a["regions"])[-1], (after or b["regions"])[0]
            for kind, reach in kinds.items():
                first = holder(provisions, a, max(x["start"], x["end"] - reach), x["end"])
                second = holder(provisions, b, y["start"], min(y["end"], y["start"] + reach))
                verdicts[kind].append(first is not None and first == second)
    return verdicts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("datasets", type=Path)
    parser.add_argument("--split", default="test")
    args = parser.parse_args()
    data = args.datasets
    for pair in sorted(data.glob("versions/*/")):
        # The markup's changes leave out headings and notes.
        found = [c for c in regstream("diff", "--json", pair / "old.txt", pair / "new.txt") if c["role"] == "provision"]
        got, true = changes(found, records(pair / "changes.jsonl"))
        print(f"{pair.name}: precision {len(got & true) / len(got):.3f}, recall {len(got & true) / len(true):.3f}")

    pdf, html = (data / f"documents/eu-parliament-dora-2022-2554.{kind}" for kind in ("pdf", "html"))
    cited_as = [(c["after"] or c["before"])["citation"] or "" for c in regstream("diff", "--json", pdf, html)]
    in_articles = sum(citation.startswith("Article") for citation in cited_as)
    print(f"DORA as PDF and as HTML: {len(cited_as)} changes, of which {in_articles} are in its articles")

    judged = [
        verdict
        for folder in (data / "structured" / name for name in FORMATS)
        for path in (folder / r["file"] for r in records(folder / "index.jsonl.gz") if r["split"] == args.split)
        for verdict in citations(regstream("extract", "--emit=provisions", path), path)
    ]
    cited = [right for _, numbers, right in judged if numbers]
    print(f"citations: {sum(cited)} of {len(cited)}, {sum(cited) / len(cited):.1%}", end="; ")
    print(f"{len(judged) - len(cited)} more provisions are in schedules and the like, which the markup doesn't cite")

    pages = data / f"regions/{args.split}.jsonl.gz"
    for kind, whole in joins(regstream("extract", "--emit=provisions", pages), records(pages)).items():
        print(f"regions {kind}: {sum(whole)} of {len(whole)} are one provision, {sum(whole) / len(whole):.1%}")


if __name__ == "__main__":
    main()
