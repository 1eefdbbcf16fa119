"""Checks of a model beyond `regstream eval`: other line breaks, and two sets that people structured or labelled."""

import argparse
import gzip
import json
import re
import subprocess
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

Record = dict[str, Any]
BINARY = Path(__file__).parent.parent / "bin" / "regstream"
BINDING = {"obligation", "prohibition"}

# Each keeps every offset.
LAYOUTS: dict[str, Callable[[str], str]] = {
    "each block's lines joined": lambda text: re.sub(r"(?<!\n)\n(?!\n)", " ", text),
    "blank lines removed": lambda text: re.sub(r"\n(?=\n)", " ", text),
    "no line breaks": lambda text: text.replace("\n", " "),
}


def read(path: Path) -> list[Record]:
    with gzip.open(path, "rt") as lines:
        return [json.loads(line) for line in lines]


def run(arguments: list[str], pages: list[Record]) -> list[Record]:
    lines = "".join(json.dumps(page) + "\n" for page in pages)
    done = subprocess.run([BINARY, *arguments, "-"], input=lines, stdout=subprocess.PIPE, text=True, check=True)
    return [json.loads(line) for line in done.stdout.split("\n") if line]


def layouts(path: Path) -> Record:
    pages = read(path)
    changed = {name: [page | {"text": change(page["text"])} for page in pages] for name, change in LAYOUTS.items()}
    return {name: run(["eval", "--json"], pages)[0]["region_f1"] for name, pages in changed.items()}


def binding_shares(rows: list[Record], groups: Callable[[Record], list[str]]) -> Record:
    """Each text is a page of its own. It binds if any snippet on it is an obligation or a prohibition."""
    pages = [{"document_id": str(i), "page_number": 1, "text": row["text"]} for i, row in enumerate(rows)]
    binds = {int(snippet["document_id"]) for snippet in run(["extract"], pages) if snippet["kind"] in BINDING}
    outcomes = defaultdict(list)
    for i, row in enumerate(rows):
        for group in groups(row):
            outcomes[group].append(i in binds)
    return {group: {"texts": len(v), "binding": round(sum(v) / len(v), 3)} for group, v in sorted(outcomes.items())}


def statements(path: Path) -> Record:
    return binding_shares(read(path), lambda r: [r["label"], *([] if r["disputed"] else [f"{r['label']}, undisputed"])])


def rulebooks(path: Path) -> Record:
    rows = [row for row in read(path) if row["split"] == "test" and row["provision"] and not row["looks_like_heading"]]
    return binding_shares(rows, lambda row: [row["provision"]])


def main() -> None:
    checks = {"layouts": layouts, "statements": statements, "rulebooks": rulebooks}
    parser = argparse.ArgumentParser(description=__doc__ + " Set REGSTREAM_MODEL for a bundle other than the default.")
    parser.add_argument("check", choices=checks)
    parser.add_argument("file", type=Path, help="labelled pages, sentences.jsonl.gz or passages.jsonl.gz")
    args = parser.parse_args()
    print(json.dumps(checks[args.check](args.file)))


if __name__ == "__main__":
    main()
