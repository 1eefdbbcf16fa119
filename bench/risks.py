"""Score each risk signal alone and the ranker, as in table 3 of Kesen et al., and time the mapping.

python bench/risks.py DATASETS --unseen BUNDLE
"""

import argparse
import csv
import gzip
import json
import os
import random
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from regstream_training.risks.__main__ import held_out, read_register, read_statements
from regstream_training.risks.encoder import Statement
from regstream_training.risks.ranker import SIGNALS, annotate, as_lines

BINARY = Path(__file__).resolve().parents[1] / "bin/regstream"
STOCK = "--risk-encoder=Xenova/all-MiniLM-L6-v2"
ENTAILMENT, ENTAILMENT_REVISION = "cross-encoder/nli-MiniLM2-L6-H768", "b95119ce93d3e065de6214e38cd4a97b0f2f2c6d"
DEPTHS = (10, 20, 30)

Records = list[dict[str, Any]]


def show(name: str, rankings: Iterable[list[str]], truths: Iterable[Iterable[str]]) -> None:
    rows = []
    for ranking, truth in zip(rankings, map(set, truths), strict=True):
        hits = np.array([risk in truth for risk in ranking[: DEPTHS[-1]]])
        precisions = hits * hits.cumsum() / np.arange(1, len(hits) + 1)
        rows += (
            [[values[:depth].sum() / len(truth) for values in (hits, precisions) for depth in DEPTHS]] if truth else []
        )
    print(f"{name:52}", *(f"{value:.3f}" for value in np.mean(rows, 0)), f" of {len(rows)}", flush=True)


def ranked(statements: list[Statement], register: Path, *options: str) -> Records:
    return annotate(BINARY, statements, f"--risk-register={register}", "--risk-top=30", "--risk-min-score=0", *options)


def by_ranker(records: Records) -> list[list[str]]:
    return [[risk["id"] for risk in record["risks"]] for record in records]


def by_signal(records: Records, name: str) -> list[list[str]]:
    signals = (record["risk_signals"] for record in records)
    return [[risk for _, risk in sorted((-values[name], risk) for risk, values in own.items())] for own in signals]


def entailment(statements: list[Statement], register: dict[str, str]) -> list[list[str]]:
    """The statement is the premise and each description a hypothesis, with no training, as in the paper."""
    tokenizer = AutoTokenizer.from_pretrained(ENTAILMENT, revision=ENTAILMENT_REVISION)
    model = AutoModelForSequenceClassification.from_pretrained(ENTAILMENT, revision=ENTAILMENT_REVISION).eval()
    rankings, started = [], time.process_time()
    for text, _ in statements:
        pairs = [(text, description) for description in register.values()]
        with torch.inference_mode():
            logits = model(
                **tokenizer(pairs, truncation=True, max_length=128, padding=True, return_tensors="pt")
            ).logits
        scores = logits.softmax(1)[:, model.config.label2id["entailment"]]
        rankings.append([list(register)[i] for i in scores.argsort(descending=True)])
    print(f"entailment takes {(time.process_time() - started) / len(statements):.1f} s of CPU for a statement")
    return rankings


def provisions(folder: Path, scratch: Path, args: argparse.Namespace) -> None:
    path, examples = folder / "register.csv", f"--risk-examples={folder / 'train.jsonl.gz'}"
    register = read_register(path)
    statements = [s for s in read_statements(folder / f"{args.split}.jsonl.gz", register) if s.risks]
    truths = [s.risks for s in statements]
    tuned = ranked(statements, path, examples, "--risk-signals")
    for name in SIGNALS:
        show(name, by_signal(tuned, name), truths)
    show("the ranker, with examples", by_ranker(tuned), truths)
    alone = by_ranker(ranked(statements, path))
    show("the ranker, with descriptions only", alone, truths)
    taught = [s for s in read_statements(folder / "train.jsonl.gz", register) if s.risks]
    for count in (10, 50, 250):
        (scratch / "few.jsonl").write_text(as_lines(random.Random(2).sample(taught, count)))
        few = ranked(statements, path, f"--risk-examples={scratch / 'few.jsonl'}")
        show(f"the ranker, with {count} examples", by_ranker(few), truths)
    stock = ranked(statements, path, examples, STOCK, "--risk-signals")
    for name in SIGNALS[:2]:
        show(f"{name}, stock encoder", by_signal(stock, name), truths)
    show("the ranker, with examples, stock encoder", by_ranker(stock), truths)

    strange = [set(truth) & held_out(register) for truth in truths]
    for name in ("description_words", "description"):
        show(f"unseen risks: {name}, stock encoder", by_signal(stock, name), strange)
    if args.unseen.exists():
        unseen = ranked(statements, path, f"--risk-encoder={args.unseen}", "--risk-signals")
        show("unseen risks: description", by_signal(unseen, "description"), strange)
        show("unseen risks: the ranker", by_ranker(unseen), strange)
    else:
        print(f"`make train-risks` leaves {args.unseen}, for the figures on unseen risks")
    if sample := random.Random(1).sample(range(len(statements)), args.entailment):
        show("a sample: entailment", entailment([statements[i] for i in sample], register), [truths[i] for i in sample])
        show("a sample: the ranker, with descriptions only", [alone[i] for i in sample], [truths[i] for i in sample])


def lines(path: Path) -> Records:
    with gzip.open(path, "rt", encoding="utf-8") as text:
        return [json.loads(line) for line in text]


def write_register(path: Path, rows: Iterable[tuple[str, str]]) -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("id", "description"), *rows])
    return path


def nist(folder: Path, scratch: Path) -> None:
    """Five folds of the controls, against the top-level techniques. Only the examples come from the other folds."""
    techniques = [t for t in lines(folder / "register.jsonl.gz") if not t["parent_id"]]
    path = write_register(scratch / "attack.csv", ((t["id"], f"{t['name']}: {t['description']}") for t in techniques))
    controls = [
        Statement(f"{c['name']}. {c['text']}", c["parent_risk_ids"]) for c in lines(folder / "references.jsonl.gz")
    ]
    random.Random(1).shuffle(controls)
    frequent, taught, tested = [], [], []
    for fold in range(5):
        own, others = controls[fold::5], [c for i, c in enumerate(controls) if i % 5 != fold]
        (scratch / "examples.jsonl").write_text(as_lines(others))
        frequent += [[risk for risk, _ in Counter(r for c in others for r in c.risks).most_common()]] * len(own)
        taught += by_ranker(ranked(own, path, f"--risk-examples={scratch / 'examples.jsonl'}"))
        tested += own
    truths = [control.risks for control in tested]
    show("NIST: most frequent", frequent, truths)
    show("NIST: the ranker, with examples", taught, truths)
    show("NIST: the ranker, with descriptions only", by_ranker(ranked(tested, path)), truths)


def speed(data: Path, scratch: Path) -> None:
    """CPU time for each page, less that of starting."""
    words = [description.split() for description in read_register(data / "provisions/register.csv").values()]
    rng = random.Random(1)
    path = write_register(
        scratch / "long.csv", ((f"R{i}", " ".join(rng.choice(words)[:4] + rng.choice(words)[4:])) for i in range(1000))
    )
    (scratch / "one.txt").write_text("One.")

    def cpu(*options: object) -> float:
        before = os.times()
        subprocess.run(
            [BINARY, "extract", "--log-level=warn", *map(str, options)], stdout=subprocess.DEVNULL, check=True
        )
        return sum(os.times()[2:4]) - sum(before[2:4])

    def pages(*options: object) -> float:
        cpu(*options, scratch / "one.txt")  # This fills the cache of embeddings.
        return cpu(*options, data / "regions/dev.jsonl.gz") - cpu(*options, scratch / "one.txt")

    print(f"with 1,000 risks, a page takes {pages('--risk-register', path) / pages():.2f} times as long")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--unseen", type=Path, required=True, help="the bundle that never saw a quarter of the risks")
    parser.add_argument("--split", default="test")
    parser.add_argument("--entailment", type=int, default=20, help="how many statements that slow signal is tried on")
    args = parser.parse_args()
    print(f"{'':52} recall at 10, 20, 30; MAP at 10, 20, 30")
    with tempfile.TemporaryDirectory() as scratch:
        provisions(args.data / "provisions", Path(scratch), args)
        nist(args.data / "risks/nist-800-53-attack", Path(scratch))
        speed(args.data, Path(scratch))


if __name__ == "__main__":
    main()
