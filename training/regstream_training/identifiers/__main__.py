"""Train an identifier's classifier, and write a bundle for --identifier-model."""

import argparse
import json
import shutil
import sys
from pathlib import Path

from .. import bundle
from ..builder import OUTPUT
from ..pages import InputError, Label, read_ontology, read_pages
from ..spec import heads_for
from . import fit, segments
from .networks import INPUT, Classifier

SCHEME, CUES = "embedding-cues/1", 31


def parse(argv: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m regstream_training.identifiers", description=__doc__)
    parser.add_argument(
        "identifier", choices=["blocks", "graphseg", "sentence"], help="ensemble takes that of sentence"
    )
    parser.add_argument("--train", type=Path, required=True, help="JSON Lines of labelled pages")
    parser.add_argument("--dev", type=Path, required=True, help="other such pages, which choose among the trials")
    parser.add_argument("--encoder", type=Path, required=True, help="a sentence encoder's folder, such as models/risks")
    parser.add_argument("--out", type=Path, required=True, help="the folder for the bundle")
    parser.add_argument("--work", type=Path, required=True, help="the folder that keeps the embeddings")
    parser.add_argument("--regstream", type=Path, default=Path("regstream"), help="the program, which makes them")
    parser.add_argument("--ontology", type=Path)
    parser.add_argument("--variant", choices=["transformer", "bilstm-crf"], help="for sentence (default: bilstm-crf)")
    parser.add_argument("--threshold", type=float, help="the Jaccard similarity of a region (default: 0.5)")
    parser.add_argument("--trials", type=int, default=5)
    parser.add_argument("--epochs", type=int, default=6)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args(argv)
    if args.out.resolve().is_relative_to(args.encoder.resolve()):
        parser.error("--out must not be the folder of --encoder, or inside it")
    if min(args.trials, args.epochs) < 1:
        parser.error("--trials and --epochs must be at least 1")
    if args.threshold is not None and not 0 < args.threshold <= 1:
        parser.error("--threshold must be over 0, and at most 1")
    if (args.threshold is not None) if args.identifier == "sentence" else args.variant:
        parser.error("--variant is for sentence, and --threshold for the others")
    return args


def write(args: argparse.Namespace, model: Classifier, labels: list[Label]) -> None:
    """The bundle has its own copy of the encoder, whose embeddings it has learned."""
    moves = {} if model.moves is None else {"transitions": model.moves.flatten().tolist()}
    fields = {
        "graphs": {"cpu": bundle.CPU_GRAPH},
        "inputs": {"vectors": INPUT},
        "output": OUTPUT,
        "window": fit.WINDOW,
        "overlap": fit.OVERLAP,
        "segments": {"identifier": args.identifier, "features": SCHEME, "cues": CUES} | moves,
        "heads": [{"name": name, "classes": classes} for name, classes in model.heads.items()],
        "labels": [label._asdict() for label in labels],
    }
    if args.encoder.resolve() != (args.out / "encoder").resolve():
        shutil.rmtree(args.out / "encoder", ignore_errors=True)
        shutil.copytree(args.encoder, args.out / "encoder")
    bundle.save(args.out, {bundle.CPU_GRAPH: model.graph().SerializeToString()}, fields)


def run(args: argparse.Namespace) -> tuple[Classifier, dict[str, object]]:
    labels = read_ontology(args.ontology)
    train, dev = (
        segments.segment(pages, path, args.regstream, args.identifier, args.encoder, args.work)
        for path, pages in [(path, read_pages(path, labels)) for path in (args.train, args.dev)]
    )
    heads = {name: classes for name, classes in heads_for([one.page for one in train], labels).items() if classes}
    if args.identifier == "sentence":
        variant, heads["boundary"] = args.variant or "bilstm-crf", segments.TAGS
        regions = [segments.by_overlap(one) for one in train]
    else:
        variant, heads["boundary"] = "dense", ["O", "S"]
        regions = [segments.by_likeness(one, args.threshold or 0.5) for one in train]
    taught = [(one.vectors, segments.targets(one, own, heads)) for one, own in zip(train, regions, strict=True)]
    data = fit.Data(heads, taught, dev)
    model = fit.search(data, variant, args.trials, args.epochs, args.seed)
    write(args, model, labels)
    return model, model.shape._asdict() | {"dev_region_f1": data.dev_f1(model)}


def main(argv: list[str] | None = None) -> None:
    try:
        print(json.dumps(run(parse(argv))[1]))
    except InputError as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
