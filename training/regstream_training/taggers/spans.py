"""The course of the tagger for sentences and references."""

import random
import re
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from ..text import Tokens, tokenize
from . import references, sentences
from .examples import ANY, Example, Ints, Record, f1, records
from .fit import log_probabilities
from .mentions import Mentions
from .networks import Tagger

HEADS = {"sentence": sentences.CLASSES, "reference": references.CLASSES}
WINDOW = 192
SUBJECT = re.compile(r"[A-Z][a-z]+(?: (?:and |of )?[A-Z][a-z]+){1,4}")
# What may stand outside a set's spans: New Zealand marks most titles, and Canada few units.
PUBLIC = {
    "nz-acts": references.OUTSIDE | references.ACT,
    "inlegalner": references.OUTSIDE,
    "canada-laws": references.OUTSIDE | references.UNIT,
}


class Spans:
    batch_rows = 3072

    def __init__(self, data: Path, tokenizer: Tokenizer) -> None:
        self.tokenizer = tokenizer
        self.edges = [[[tokenizer.token_to_id(name), 0]] for name in ("[CLS]", "[SEP]")]
        decisions = data / "sentences/us-decisions/documents.jsonl.gz"
        self.decisions, self.dev_decisions = (list(records(decisions, split)) for split in ("train", "dev"))
        self.provisions, self.dev = (list(records(data / f"provisions/{split}.jsonl.gz")) for split in ("train", "dev"))
        pages = list(records(data / "regions/train.jsonl.gz"))
        self.regions = [page["text"][region["start"] : region["end"]] for page in pages for region in page["regions"]]
        self.public = {
            name: [
                record
                for record in records(data / f"references/{name}/train.jsonl.gz")
                if any(kind for _, _, kind in references.foreign(record))
            ]
            for name in PUBLIC
        }
        named = [(r["text"][a:b], kind) for r in self.provisions for a, b, kind in references.ours(r)]
        public = [record for marked in self.public.values() for record in marked]
        titles = [r["text"][a:b] for r in public for a, b, kind in references.foreign(r) if kind == "act"]
        lines = [page["text"][role["start"] : role["end"]] for page in pages for role in page["roles"]]
        self.mentions = Mentions(named, titles, [line for line in lines if SUBJECT.fullmatch(line)] or titles)

    def inputs(self, tokens: Tokens) -> Ints:
        return np.concatenate([self.edges[0], np.array([tokens.ids, tokens.layout]).T, self.edges[1]])

    def windows(self, tokens: Tokens, sentence: list[int] | None, reference: list[int] | None) -> list[Example]:
        if not tokens.ids:
            return []
        columns = [[ANY, *(labels or [ANY] * len(tokens.ids)), ANY] for labels in (sentence, reference)]
        whole = Example(self.inputs(tokens), np.array(columns).T)
        count = -(-len(whole.inputs) // WINDOW)
        edges = [i * len(whole.inputs) // count for i in range(count + 1)]
        return [whole.cut(max(edges[i] - 8, 0), edges[i + 1] + 8) for i in range(count)]

    def decision(self, record: Record, rng: random.Random) -> list[Example]:
        text = sentences.wrapped(record["text"], rng) if rng.random() < 0.2 else record["text"]
        tokens = tokenize(self.tokenizer, text)
        return self.windows(tokens, sentences.labels(tokens, sentences.labelled_cuts(record, tokens)), None)

    def region(self, text: str) -> list[Example]:
        tokens = tokenize(self.tokenizer, text)
        return self.windows(tokens, sentences.labels(tokens, sentences.regulation_cuts(text, tokens)), None)

    def provision(self, text: str, spans: list[references.Span], rng: random.Random) -> list[Example]:
        tokens = tokenize(self.tokenizer, sentences.wrapped(text, rng) if rng.random() < 0.35 else text)
        cuts = sentences.regulation_cuts(text, tokens)
        return self.windows(tokens, sentences.labels(tokens, cuts), references.labels(tokens, spans))

    def epoch(self, rng: random.Random) -> list[Example]:
        examples = [example for record in self.decisions for example in self.decision(record, rng)]
        examples = rng.sample(examples, -(-len(examples) // 3))
        for text in rng.sample(self.regions, min(600, len(self.regions))):
            examples += self.region(text)
        for record in self.provisions:
            examples += self.provision(record["text"], spans := references.ours(record), rng)
            # Titles are the scarcest labels, so a provision that has one is used more often.
            for _ in range(3 if any(kind == "act" for _, _, kind in spans) else rng.random() < (0.6 if spans else 0.1)):
                examples += self.provision(*self.mentions.swapped(record["text"], spans, rng), rng)
        for name, marked in self.public.items():
            for record in rng.sample(marked, min(400, len(marked))):
                tokens = tokenize(self.tokenizer, record["text"])
                labels = references.labels(tokens, list(references.foreign(record)), PUBLIC[name])
                examples += self.windows(tokens, None, labels)
        return examples

    def score(self, tagger: Tagger) -> dict[str, float]:
        """By each token's likeliest class. `regstream eval` gives the product's figures."""
        found: dict[str, set[tuple[int, ...]]] = {"sentence": set(), "unit": set(), "act": set()}
        gold: dict[str, set[tuple[int, ...]]] = {name: set() for name in found}
        for i, record in enumerate(self.dev_decisions):
            tokens = tokenize(self.tokenizer, record["text"])
            tags = log_probabilities(tagger, self.inputs(tokens))[0][1:-1].argmax(-1).tolist()
            found["sentence"] |= {(i, end) for end, tag in zip(tokens.ends, tags, strict=True) if tag >= 2}
            gold["sentence"] |= {(i, sentence["end"]) for sentence in record["sentences"]}
        for i, record in enumerate(self.dev):
            tokens = tokenize(self.tokenizer, record["text"])
            tags = log_probabilities(tagger, self.inputs(tokens))[1][1:-1].argmax(-1).tolist()
            for sets, spans in ((found, references.decode(tokens, tags)), (gold, set(references.ours(record)))):
                for start, end, kind in spans:
                    sets[kind].add((i, start, end))
        return {name: f1(found[name], gold[name]) for name in found}
