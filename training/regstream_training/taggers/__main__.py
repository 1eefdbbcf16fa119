"""Train one of the annotators' taggers, and write its bundle. Run the same command again to resume."""

import argparse
import json
import sys
from pathlib import Path

import torch
from tokenizers import Tokenizer
from transformers import AutoTokenizer, BertModel

from .. import bundle
from ..builder import OUTPUT
from ..pages import InputError
from ..start import BASE, BASE_REVISION
from ..text import LAYOUT_SCHEME, for_pages
from . import cuda, export, headings, pieces, spans
from .fit import Course, fit
from .networks import LineTagger, Tagger, Vocabulary


def parse(argv: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m regstream_training.taggers", description=__doc__)
    parser.add_argument("tagger", choices=["spans", "headings"], help="spans is for sentences and references")
    parser.add_argument("--data", type=Path, required=True, help="the folder of data sets that docs/training.md lists")
    parser.add_argument("--out", type=Path, required=True, help="the folder for the bundle")
    parser.add_argument("--work", type=Path, required=True, help="the folder for the checkpoint")
    parser.add_argument("--pages", type=Path, nargs="*", default=[], help="more pages with roles, for headings")
    parser.add_argument("--epochs", type=int, default=16)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args(argv)
    if args.epochs < 1:
        parser.error("--epochs must be at least 1")
    return args


def vocabulary() -> Vocabulary:
    stock = AutoTokenizer.from_pretrained(BASE, revision=BASE_REVISION).backend_tokenizer
    vectors = BertModel.from_pretrained(BASE, revision=BASE_REVISION).embeddings.word_embeddings.weight
    return Vocabulary(for_pages(Tokenizer.from_str(stock.to_str())), vectors.detach())


def write(folder: Path, tagger: Tagger, tokenizer: Tokenizer) -> None:
    graph = export.TaggerGraph().build(tagger).SerializeToString()
    fields = {
        "graphs": {"cpu": bundle.CPU_GRAPH},
        "inputs": export.inputs_of(tagger),
        "output": OUTPUT,
        "layout": LAYOUT_SCHEME,
        "window": 1024,
        "overlap": 128,
        "heads": [{"name": name, "classes": classes} for name, classes in tagger.heads.items()],
    }
    rows = {"rows": {"scheme": pieces.SCHEME, "slots": pieces.SLOTS}} if isinstance(tagger, LineTagger) else {}
    bundle.save(folder, {bundle.CPU_GRAPH: graph, "tokenizer.json": tokenizer.to_str().encode()}, fields | rows)
    cuda.add_to(folder)


def run(args: argparse.Namespace) -> dict[str, float]:
    known = vocabulary()
    torch.manual_seed(args.seed)
    course: Course
    if args.tagger == "spans":
        tagger, course = Tagger(known, spans.HEADS), spans.Spans(args.data, known.tokenizer)
    else:
        tagger, course = LineTagger(known, headings.HEADS), headings.Headings(args.data, known.tokenizer, args.pages)
    figures = fit(tagger, course, args.epochs, args.seed, args.work / f"{args.tagger}.pt")
    write(args.out, tagger, known.tokenizer)
    return figures


def main(argv: list[str] | None = None) -> None:
    try:
        print(json.dumps(run(parse(argv))))
    except InputError as error:
        sys.exit(f"error: {error}")
    except KeyError as error:
        sys.exit(f"error: a record has no field {error}")


if __name__ == "__main__":
    main()
