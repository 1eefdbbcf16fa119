"""Tune the encoder and fit the ranker that map statements to risks, and write a bundle. Run it again to resume."""

import argparse
import csv
import gzip
import hashlib
import json
import random
import sys
from pathlib import Path

import lightgbm

from .. import bundle
from ..pages import InputError
from ..start import BASE, pretrained
from . import ranker
from .encoder import Encoder, Statement

RANKER = "ranker.txt"


def parse(argv: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m regstream_training.risks", description=__doc__)
    parser.add_argument("--register", type=Path, required=True, help="UTF-8 CSV with the columns id and description")
    parser.add_argument("--train", type=Path, required=True, help="JSON Lines of text and risk_ids, for the encoder")
    parser.add_argument("--dev", type=Path, required=True, help="other such statements, for the ranker")
    parser.add_argument("--out", type=Path, required=True, help="the folder for the bundle")
    parser.add_argument("--work", type=Path, required=True, help="the folder for checkpoints, and the bundle `unseen`")
    parser.add_argument(
        "--regstream", type=Path, default=Path("regstream"), help="the program, which makes the signals"
    )
    parser.add_argument("--base", default=BASE, help="a BERT sentence encoder, by hub name or folder")
    parser.add_argument("--epochs", type=int, default=2, help="in each of the two stages")
    parser.add_argument("--borrow", action="store_true", help="leave out what the embedded region model has too")
    return parser.parse_args(argv)


def read_register(path: Path) -> dict[str, str]:
    try:
        with path.open(encoding="utf-8-sig", newline="") as rows:
            return {row["id"]: row["description"] for row in csv.DictReader(rows)}
    except (OSError, KeyError, UnicodeDecodeError) as error:
        raise InputError(f"{path}: not UTF-8 CSV with commas and the columns id and description: {error}") from error


def read_statements(path: Path, register: dict[str, str]) -> list[Statement]:
    statements, number = [], 0
    try:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8-sig") as lines:
            for number, line in enumerate(lines, 1):  # noqa: B007
                if line.strip():
                    record = json.loads(line)
                    statements.append(Statement(record["text"], [str(risk) for risk in record["risk_ids"]]))
                    if unknown := set(statements[-1].risks) - set(register):
                        raise ValueError(f"the register has no risk {min(unknown)!r}")
    except (OSError, EOFError, KeyError, ValueError, TypeError) as error:
        raise InputError(f"{path}:{number}: {error!r}") from error
    if not any(statement.risks for statement in statements):
        raise InputError(f"{path}: no statement has a risk")
    return statements


def held_out(register: dict[str, str]) -> set[str]:
    """The risks that the first stage never sees."""
    return set(list(register)[3::4])


def restricted(statements: list[Statement], risks: set[str]) -> list[Statement]:
    """Leave out other risks, and a statement that has only those."""
    return [
        Statement(text, [risk for risk in own if risk in risks])
        for text, own in statements
        if not own or risks & set(own)
    ]


class Run:
    def __init__(self, args: argparse.Namespace) -> None:
        self.args, self.register = args, read_register(args.register)
        self.train, self.dev = (read_statements(path, self.register) for path in (args.train, args.dev))
        self.encoder = Encoder(*pretrained(args.base))
        identity = repr((self.register, self.train, args.base, args.epochs))
        self.identity = hashlib.sha256(identity.encode()).hexdigest()[:12]

    def write(
        self, folder: Path, model: lightgbm.Booster | None = None, calibration: list[float] | None = None
    ) -> None:
        graph, fields = self.encoder.graph(self.args.borrow)
        files = {bundle.CPU_GRAPH: graph, "tokenizer.json": self.encoder.tokenizer.to_str().encode()}
        if model:
            files[RANKER] = ranker.as_text(model)
            fields["ranker"] = {"file": RANKER, "features": ranker.SCHEME, "calibration": calibration}
        bundle.save(folder, files, {"graphs": {"cpu": bundle.CPU_GRAPH}} | fields)
        if self.args.borrow:
            (folder / "tokenizer.json").unlink()

    def queries(self, folder: Path, risks: set[str]) -> list[ranker.Query]:
        """The dev statements' signals with no examples, with a few, with more, and with all, as users will have."""
        examples, path, found = restricted(self.train, risks), self.args.work / "examples.jsonl", []
        mapped, rng = [e for e in examples if e.risks], random.Random(len(risks))
        for given in ([], *(rng.sample(mapped, 1 + len(mapped) // part) for part in (200, 50, 12)), examples):
            path.write_text(ranker.as_lines(given))
            options = [f"--risk-register={self.args.register}", f"--risk-encoder={folder}", "--risk-signals"]
            options += [f"--risk-examples={path}"] * bool(given)
            found += ranker.annotate(self.args.regstream, restricted(self.dev, risks), *options)
        return [query.only(risks) for query in map(ranker.query, found) if query.ids]

    def stage(self, folder: Path, risks: set[str]) -> list[ranker.Query]:
        seen = {risk: text for risk, text in self.register.items() if risk in risks}
        checkpoint = self.args.work / f"{self.identity}-{len(risks)}-{folder.name}.pt"
        self.encoder.fit(restricted(self.train, risks), seen, self.args.epochs, checkpoint)
        self.write(folder)
        return self.queries(folder, risks)

    def finish(self, folder: Path, queries: list[ranker.Query]) -> None:
        model = ranker.fit(queries)
        self.write(folder, model, ranker.calibration(model, queries))


def main(argv: list[str] | None = None) -> None:
    """The first stage holds a quarter of the risks out, and the second has all. So the first gives a bundle to measure
    on unseen risks, and teaches the last ranker how far to trust an encoder that meets some."""
    args = parse(argv)
    try:
        run, unseen = Run(args), args.work / "unseen"
        args.work.mkdir(parents=True, exist_ok=True)
        every = set(run.register)
        run.finish(unseen, run.stage(unseen, every - held_out(run.register)))
        strange = run.queries(unseen, every)
        run.finish(args.out, strange + run.stage(args.out, every))
    except InputError as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
