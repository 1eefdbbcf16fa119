"""Print every figure of the annotators' model cards, with pySBD and NUPunkt beside our sentences.

python bench/annotators.py DATASETS
"""

import argparse
import gzip
import json
import resource
import subprocess
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path

import nupunkt
import pysbd

ROOT = Path(__file__).resolve().parents[1]
BINARY = ROOT / "bin/regstream"


def evaluate(title: str, *args: str | Path) -> None:
    figures = json.loads(subprocess.run([BINARY, "eval", "--json", *args], check=True, stdout=subprocess.PIPE).stdout)
    shown = {name: value["f1"] for name, value in figures.items() if isinstance(value, dict) and "f1" in value}
    shown |= {name: value for name, value in figures.items() if name.startswith("heading_") and name not in shown}
    shown |= {name: value for name, value in figures.items() if name.endswith("_accuracy")}
    print(f"{title:28}", "  ".join(f"{name} {value:.3f}" for name, value in shown.items()), flush=True)


def spans(text: str, sentences: Iterable[str]) -> Iterable[dict[str, int]]:
    at = 0
    for sentence in map(str.strip, sentences):
        if sentence and (start := text.find(sentence, at)) >= 0:
            at = start + len(sentence)
            yield {"start": start, "end": at}


def other_splitter(name: str, split: Callable[[str], Iterable[str]], gold: Path) -> None:
    with gzip.open(gold, "rt", encoding="utf-8") as lines, tempfile.NamedTemporaryFile("w", suffix=".jsonl") as found:
        for record in map(json.loads, lines):
            if record["split"] == "test":
                sentences = list(spans(record["text"], split(record["text"])))
                print(json.dumps({"id": record["id"], "sentences": sentences}), file=found, flush=True)
        evaluate(name, "--split=test", gold, found.name)


def cpu_seconds(pages: Path, annotate: str) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([BINARY, "extract", "--annotate", annotate, pages], check=True, stdout=subprocess.DEVNULL)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("datasets", type=Path)
    data = parser.parse_args().datasets
    decisions, pages = data / "sentences/us-decisions/documents.jsonl.gz", data / "regions/test.jsonl.gz"
    evaluate("us-decisions", "--split=test", decisions)
    other_splitter("  pySBD", pysbd.Segmenter(clean=False).segment, decisions)
    other_splitter("  NUPunkt", nupunkt.sent_tokenize, decisions)
    for name in (
        "provisions/test",
        "references/nz-acts/test",
        "references/inlegalner/dev",
        "references/canada-laws/test",
    ):
        evaluate(name.removeprefix("references/"), "--annotate=references", data / f"{name}.jsonl.gz")
    evaluate("markupmna/test", data / "headings/markupmna/test.jsonl.gz")
    evaluate("regions/test", pages)
    evaluate("duties/test", data / "duties/test.jsonl.gz")
    print(
        f"CPU time with the annotators, over that without: {cpu_seconds(pages, 'all') / cpu_seconds(pages, 'none'):.2f}"
    )


if __name__ == "__main__":
    main()
