"""Print our form of FRIDAY's table 6.1: each identifier's accuracy and time, on the same labelled pages.

python bench/identifiers.py PAGES.jsonl[.gz] BUNDLES
"""

import argparse
import gzip
import json
import os
import subprocess
from pathlib import Path

BINARY = Path(__file__).resolve().parents[1] / "bin/regstream"
FIGURES = {
    "region F1": "region_f1",
    "exact F1": "exact_f1",
    "ROUGE-1": "rouge_1",
    "ROUGE-2": "rouge_2",
    "ROUGE-L": "rouge_l",
    "Jaccard": "jaccard",
    "F1": "token_f1",
    "P": "token_precision",
    "R": "token_recall",
    "kind": "kind",
    "topic": "topic",
}
# Each identifier, and the folder of its bundle.
ROWS = [
    ("rules", ""),
    ("graphseg", "graphseg"),
    ("blocks", "blocks"),
    ("sentence", "transformer"),
    ("sentence", "bilstm-crf"),
    ("ensemble", "bilstm-crf"),
    ("token", ""),
]


def timed(command: list[object], given: bytes) -> tuple[bytes, float]:
    """A command's output, and its seconds of CPU."""
    before = os.times()
    out = subprocess.check_output([str(part) for part in command], input=given)
    return out, sum(os.times()[2:4]) - sum(before[2:4])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", type=Path)
    parser.add_argument("bundles", type=Path)
    args = parser.parse_args()
    data = args.pages.read_bytes()
    pages = (gzip.decompress(data) if args.pages.suffix == ".gz" else data).strip().split(b"\n")
    blank = json.dumps({"document_id": "a", "page_number": 1, "text": ""}).encode()
    print("| identifier |", " | ".join(FIGURES), "| CPU ms a page |\n" + "|---" * (len(FIGURES) + 2) + "|")
    for identifier, bundle in ROWS:
        options = [f"--identifier={identifier}", "--annotate=none", "--device=cpu", "--log-level=warn"]
        options += [f"--identifier-model={args.bundles / bundle}"] * bool(bundle)
        command: list[object] = [BINARY, "extract", *options, "-"]
        (found, seconds), (_, start) = timed(command, b"\n".join(pages)), timed(command, blank)
        report = json.loads(timed([BINARY, "eval", "--json", args.pages, "-"], found)[0])
        cells = [f"{report[name]:.3f}" if report.get(name) else "" for name in FIGURES.values()]
        name = f"`{identifier}`" + f", {bundle}" * (bundle not in ("", identifier))
        print(f"| {name} |", " | ".join(cells), f"| {1000 * (seconds - start) / len(pages):.0f} |", flush=True)


if __name__ == "__main__":
    main()
