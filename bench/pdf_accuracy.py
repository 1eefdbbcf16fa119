"""Region F1 from the PDFs themselves, beside that from their labelled text.

Offsets can't be compared between two readers, so snippets and regions are paired one to one by their words.
"""

import argparse
import gzip
import json
import re
import subprocess
import sys
import unicodedata
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

Record = dict[str, Any]
Key = tuple[str, int]


def key(record: Record) -> Key:
    return record["document_id"], record["page_number"]


def extract(program: list[str], *arguments: str, pages: list[Record] | None = None) -> list[Record]:
    lines = "".join(json.dumps(page) + "\n" for page in pages or [])
    done = subprocess.run([*program, *arguments], input=lines, stdout=subprocess.PIPE, text=True, check=True)
    return [json.loads(line) for line in done.stdout.split("\n") if line]


def words(text: str) -> Counter[str]:
    return Counter(re.findall(r"\w+", unicodedata.normalize("NFKC", text).lower()))


def paired(regions: list[str], snippets: list[str]) -> int:
    """Count the pairs whose words overlap by half or more, best first."""
    want, got = list(map(words, regions)), list(map(words, snippets))
    overlaps = [
        ((a & b).total() / max((a | b).total(), 1), i, j) for i, a in enumerate(want) for j, b in enumerate(got)
    ]
    pairs: dict[int, int] = {}
    for overlap, i, j in sorted(overlaps, reverse=True):
        if overlap >= 0.5 and i not in pairs and j not in pairs.values():
            pairs[i] = j
    return len(pairs)


def tally(gold: list[Record], snippets: list[Record]) -> dict[Key, tuple[int, int]]:
    """For each page: twice the pairs, and the regions and snippets together."""
    found = defaultdict(list)
    for snippet in snippets:
        found[key(snippet)].append(snippet["text"])
    regions = {key(page): [page["text"][r["start"] : r["end"]] for r in page["regions"]] for page in gold}
    return {k: (2 * paired(texts, found[k]), len(texts) + len(found[k])) for k, texts in regions.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold", type=Path, help="labelled pages, .jsonl.gz")
    parser.add_argument("documents", type=Path, help="a folder with DOCUMENT_ID.pdf")
    parser.add_argument("--worst", type=int, default=0, help="list this many pages that lose most from the PDF")
    args = parser.parse_args()
    program = [str(Path(__file__).parent.parent / "bin" / "regstream"), "extract"]
    with gzip.open(args.gold, "rt") as lines:
        gold = [page for page in map(json.loads, lines) if (args.documents / f"{page['document_id']}.pdf").exists()]
    files = sorted({str((args.documents / f"{page['document_id']}.pdf").resolve()) for page in gold})
    labelled = {key(page): page for page in gold}
    ours = []
    for page in extract(program, "--emit", "pages", *files):
        page["document_id"] = page["document_id"].split("/")[-1]
        if key(page) in labelled:
            ours.append(page | {"title": labelled[key(page)].get("title")})
    sources = {"labelled text": gold, "pdf": ours}
    tallies = {name: tally(gold, extract(program, "-", pages=pages)) for name, pages in sources.items()}
    figures = {name: sum(a for a, _ in t.values()) / sum(b for _, b in t.values()) for name, t in tallies.items()}
    print(json.dumps({"documents": len(files), "pages": len(gold)} | {k: round(v, 3) for k, v in figures.items()}))
    errors = {name: {k: total - right for k, (right, total) in t.items()} for name, t in tallies.items()}
    for k in sorted(labelled, key=lambda k: errors["labelled text"][k] - errors["pdf"][k])[: args.worst]:
        print(
            *k, f"errors: {errors['labelled text'][k]} from the text, {errors['pdf'][k]} from the PDF", file=sys.stderr
        )


if __name__ == "__main__":
    main()
