"""Train the models, quantise and calibrate them, and write a bundle. Run the same command again to resume."""

import argparse
import contextlib
import hashlib
import json
import subprocess
import sys
from dataclasses import fields, replace
from pathlib import Path

import torch

from . import bundle, calibrate, evaluate, words
from .decode import Rules
from .pages import InputError, Label, Page, hold_out, read_ontology, read_pages
from .start import BASE, Reading, Start, starting_point, stored_bundle
from .train import Recipe, Trainer


def parse(argv: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "python -m regstream_training", description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    parser.add_argument("--train", type=Path, required=True, help="labelled pages to learn from, .jsonl or .jsonl.gz")
    parser.add_argument("--dev", type=Path, help="pages that choose the epoch and calibrate; else a fifth of --train")
    parser.add_argument("--out", type=Path, required=True, help="the folder for the bundle")
    parser.add_argument("--work", type=Path, help="the folder for checkpoints; else OUT.work, removed at the end")
    parser.add_argument("--align", metavar="REGSTREAM", help="first put --train through this program's align command")
    parser.add_argument("--report", type=Path, nargs="*", default=[], help="more pages to score the result on")
    parser.add_argument("--ontology", type=Path, help="themes, topics and subtopics; else the base bundle's, or ours")
    parser.add_argument("--base", default=BASE, help="a bundle to fine-tune, or a BERT encoder by hub name or folder")
    parser.add_argument("--language", choices=["en", "any"], help="what it reads; else the base bundle's, or any")
    parser.add_argument("--theme", help="learn only from the pages of this theme")
    parser.add_argument("--window", type=int, default=512, help="tokens in a window, special ones included")
    parser.add_argument("--overlap", type=int, default=64, help="tokens that neighbouring windows share")
    for option in fields(Recipe):
        flag = "--" + option.name.replace("_", "-")
        parser.add_argument(flag, type=type(option.default), default=option.default, help="see docs/training.md")
    args = parser.parse_args(argv)
    if not 0 <= args.overlap < args.window - 2:
        parser.error("--overlap must be less than --window without its two special tokens")
    if min(args.epochs, args.patience) < 1:
        parser.error("--epochs and --patience must be at least 1")
    if args.rewrites not in ("plain", "subtle"):
        parser.error("--rewrites must be plain or subtle")
    if args.learning_rate <= 0:
        parser.error("--learning-rate must be positive")
    return args


def aligned(args: argparse.Namespace) -> Path:
    """align reports what it can't place, and those pages are then left out."""
    try:
        done = subprocess.run([args.align, "align", "--", args.train], stdout=subprocess.PIPE, check=False)
    except OSError as error:
        raise InputError(f"--align: {error}") from error
    if not done.stdout:
        raise InputError(f"{args.train} gave no labelled pages")
    path: Path = work_folder(args) / "aligned.jsonl"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(done.stdout)
    return path


def work_folder(args: argparse.Namespace) -> Path:
    folder: Path = args.work or args.out.resolve().with_name(args.out.resolve().name + ".work")
    return folder


def read_data(args: argparse.Namespace, labels: list[Label], stale: list[Label]) -> tuple[list[Page], list[Page]]:
    train = read_pages(aligned(args) if args.align else args.train, labels, args.theme, stale)
    if unlabelled := sum(not region.label for page in train for region in page.regions):
        print(f"{unlabelled} regions have no label of the ontology, so they teach none", file=sys.stderr)
    return (train, read_pages(args.dev, labels, args.theme, stale)) if args.dev else hold_out(train)


def make_trainer(args: argparse.Namespace, start: Start, train: list[Page], dev: list[Page]) -> Trainer:
    model = start.model.to("cuda" if torch.cuda.is_available() else "cpu")
    print(f"learning the words of {len(train)} pages; {len(dev)} more are for dev", file=sys.stderr)
    fitted = words.fit(train, start.tokenizer, model.spec, start.words, args.seed)
    identity = hashlib.sha256(repr((train, dev, model.spec, args.base)).encode()).hexdigest()
    recipe = Recipe(**{option.name: getattr(args, option.name) for option in fields(Recipe)})
    finder = evaluate.Finder(start.tokenizer, model.spec, fitted)
    return Trainer(model, finder, recipe, work_folder(args), identity)


def run(args: argparse.Namespace) -> dict[str, object]:
    stored = stored_bundle(args.base)
    labels = stored.spec.labels if stored and not args.ontology else read_ontology(args.ontology)
    train, dev = read_data(args, labels, stored.spec.labels if stored else [])
    scored = {"dev": dev} | {str(path): read_pages(path, labels) for path in args.report}
    torch.manual_seed(args.seed)
    start = starting_point(stored or args.base, train, labels, Reading(args.window, args.overlap))
    report: dict[str, object] = {}
    if stored:
        report["dev, before"] = stored.finder().score(dev, bundle.onnx_network(stored.graph))

    trainer = make_trainer(args, start, train, dev)
    report["best_epoch"] = trainer.fit(train, dev).best_epoch()
    model, finder = trainer.model, trainer.finder
    unbiased = calibrate.remembering(bundle.onnx_network(bundle.files(model, finder)[bundle.CPU_GRAPH]))
    parts = calibrate.parts_siblings(dev, finder, unbiased, start.calibration.part_siblings)
    finder = finder._replace(rules=Rules(part_siblings=parts))
    with torch.no_grad():
        model.heads.bias.add_(torch.from_numpy(calibrate.boundary_bias(dev, finder, unbiased)).to(trainer.device))
    files = bundle.files(model, finder)
    int8 = calibrate.remembering(bundle.onnx_network(files[bundle.CPU_GRAPH]))
    networks = {"pytorch": evaluate.torch_network(model), "int8": int8}
    calibration = calibrate.fit(dev, finder.find(dev, int8), replace(start.calibration, part_siblings=parts))
    bundle.write(args.out, files, model.spec, calibration, args.language or (stored.language if stored else "any"))
    finder = finder._replace(rules=calibration.rules())
    for name, pages in scored.items():
        report[name] = {kind: finder.score(pages, network) for kind, network in networks.items()}
    if not args.work:
        for name in ("aligned.jsonl", "best.pt", "last.pt"):
            (work_folder(args) / name).unlink(missing_ok=True)
        with contextlib.suppress(OSError):  # It has the user's files too, or was never needed.
            work_folder(args).rmdir()
    return report


def main(argv: list[str] | None = None) -> None:
    try:
        print(json.dumps(run(parse(argv)), indent=1))
    except InputError as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
