"""What training starts from: a language model, or a bundle."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from tokenizers import Tokenizer
from transformers import AutoConfig, AutoTokenizer, BertModel

from .calibrate import Calibration
from .model import TokenModel
from .pages import InputError, Label, Page
from .restore import Stored
from .spec import Spec, heads_for
from .text import for_pages
from .words import Words

BASE = "sentence-transformers/all-MiniLM-L6-v2"
BASE_REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"


class Start(NamedTuple):
    model: TokenModel
    tokenizer: Tokenizer
    words: Words | None = None
    calibration: Calibration = Calibration()


def stored_bundle(base: str) -> Stored | None:
    return Stored(Path(base)) if Path(base, "manifest.json").exists() else None


class Reading(NamedTuple):
    window: int
    overlap: int


def starting_point(base: Stored | str, train: list[Page], labels: list[Label], reading: Reading) -> Start:
    heads = heads_for(train, labels)
    window, overlap = reading
    if isinstance(base, Stored):
        # A few pages seldom show every kind or role, and the bundle must not forget the others.
        heads |= {name: own for name in ("kind", "role") if set(heads[name]) <= set(own := base.spec.heads[name])}
        spec = replace(base.spec, heads=heads, labels=labels, window=window, overlap=overlap)
        start = Start(base.model(spec), base.tokenizer, base.words_for(spec), base.calibration)
    elif not heads["kind"]:
        raise InputError("no region has a kind")
    else:
        start = _untrained(base, heads, labels, reading)
    if window > (positions := start.model.encoder.config.max_position_embeddings):
        raise InputError(f"--window {window} is over the base model's {positions} positions")
    return start


def pretrained(base: str) -> tuple[BertModel, Tokenizer]:
    revision = BASE_REVISION if base == BASE else "main"
    try:
        config = AutoConfig.from_pretrained(base, revision=revision)
    except (OSError, ValueError) as error:
        raise InputError(f"--base {base}: {error}") from error
    if (config.model_type, getattr(config, "hidden_act", None)) != ("bert", "gelu"):
        raise InputError(f"--base {base} is a {config.model_type} model; the exporter needs BERT with GELU")
    # Dropout inside attention rules out the fused kernel, and with it half the speed on a CPU.
    config.attention_probs_dropout_prob = 0.0
    encoder = BertModel.from_pretrained(base, revision=revision, config=config, add_pooling_layer=False)
    stock = AutoTokenizer.from_pretrained(base, revision=revision)
    return encoder, for_pages(Tokenizer.from_str(stock.backend_tokenizer.to_str()))


def _untrained(base: str, heads: dict[str, list[str]], labels: list[Label], reading: Reading) -> Start:
    encoder, tokenizer = pretrained(base)
    (first, last), pad = tokenizer.encode("").ids, encoder.config.pad_token_id or 0
    spec = Spec(heads, labels, reading.window, reading.overlap, first, last, pad)
    return Start(TokenModel(encoder, spec), tokenizer)
