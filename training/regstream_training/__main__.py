"""Train the token model, quantise it and write a bundle. Run the same command again to resume."""

import argparse
import hashlib
import json
import sys
from dataclasses import fields
from pathlib import Path

import torch
from tokenizers import Tokenizer
from transformers import AutoConfig, AutoTokenizer, BertModel

from . import bundle, evaluate
from .model import TokenModel
from .pages import DEFAULT_ONTOLOGY, InputError, Label, Page, read_ontology, read_pages
from .spec import Spec, heads_for
from .text import for_pages
from .train import Recipe, Trainer

BASE = "sentence-transformers/all-MiniLM-L6-v2"
BASE_REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"


def parse(argv: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "python -m regstream_training", description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    parser.add_argument("--train", type=Path, required=True, help="labelled pages to learn from, .jsonl or .jsonl.gz")
    parser.add_argument("--dev", type=Path, required=True, help="labelled pages that choose the best epoch")
    parser.add_argument("--out", type=Path, required=True, help="the folder for the bundle")
    parser.add_argument("--work", type=Path, required=True, help="the folder for checkpoints")
    parser.add_argument("--report", type=Path, nargs="*", default=[], help="more pages to score the result on")
    parser.add_argument("--ontology", type=Path, default=DEFAULT_ONTOLOGY, help="themes, topics and subtopics")
    parser.add_argument("--base", default=BASE, help="a BERT encoder, by hub name or folder")
    parser.add_argument("--window", type=int, default=512, help="tokens in a window, special ones included")
    parser.add_argument("--overlap", type=int, default=128, help="tokens that neighbouring windows share")
    for option in fields(Recipe):
        flag = "--" + option.name.replace("_", "-")
        parser.add_argument(flag, type=type(option.default), default=option.default, help="see docs/training.md")
    args = parser.parse_args(argv)
    if not 0 <= args.overlap < args.window - 2:
        parser.error("--overlap must be less than --window without its two special tokens")
    if min(args.epochs, args.patience) < 1:
        parser.error("--epochs and --patience must be at least 1")
    return args


def build(args: argparse.Namespace, train: list[Page], labels: list[Label]) -> Trainer:
    """Set up the untrained model."""
    heads = heads_for(train, labels)
    revision = BASE_REVISION if args.base == BASE else "main"
    try:
        config = AutoConfig.from_pretrained(args.base, revision=revision)
    except (OSError, ValueError) as error:
        raise InputError(f"--base {args.base}: {error}") from error
    if (config.model_type, getattr(config, "hidden_act", None)) != ("bert", "gelu"):
        raise InputError(f"--base {args.base} is a {config.model_type} model; the exporter needs BERT with GELU")
    if args.window > config.max_position_embeddings:
        raise InputError(f"--window {args.window} is over the base model's {config.max_position_embeddings} positions")
    # Dropout inside attention rules out the fused kernel, and with it half the speed on a CPU.
    config.attention_probs_dropout_prob = 0.0
    torch.manual_seed(args.seed)
    encoder = BertModel.from_pretrained(args.base, revision=revision, config=config, add_pooling_layer=False)
    stock = AutoTokenizer.from_pretrained(args.base, revision=revision)
    spec = Spec(heads, labels, args.window, args.overlap, stock.cls_token_id, stock.sep_token_id, stock.pad_token_id)
    tokenizer = for_pages(Tokenizer.from_str(stock.backend_tokenizer.to_str()))
    model = TokenModel(encoder, spec).to("cuda" if torch.cuda.is_available() else "cpu")
    data = hashlib.sha256(b"".join(path.read_bytes() for path in (args.train, args.dev, args.ontology))).hexdigest()
    recipe = Recipe(**{option.name: getattr(args, option.name) for option in fields(Recipe)})
    return Trainer(model, tokenizer, recipe, args.work, f"{data} {args.base} {args.window} {args.overlap}")


def main(argv: list[str] | None = None) -> None:
    args = parse(argv)
    try:
        labels = read_ontology(args.ontology)
        train, dev = read_pages(args.train, labels), read_pages(args.dev, labels)
        scored = {args.dev: dev} | {path: read_pages(path, labels) for path in args.report}
        trainer = build(args, train, labels)
        progress = trainer.fit(train, dev)
        model, tokenizer = trainer.model, trainer.tokenizer
        bundle.write(model, tokenizer, args.out)
        networks = {"pytorch": evaluate.torch_network(model), "int8": bundle.onnx_network(args.out / bundle.CPU_GRAPH)}
        report: dict[str, object] = {"best_epoch": progress.best_epoch()}
        for path, pages in scored.items():
            report[str(path)] = {
                name: evaluate.score(pages, evaluate.predict(pages, tokenizer, model.spec, network))
                for name, network in networks.items()
            }
        print(json.dumps(report, indent=1))
    except InputError as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
