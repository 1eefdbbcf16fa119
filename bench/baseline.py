"""What a good engineer would write in regstream's place: one of these to a core, on the same bundle.

It reads pages from REGSTREAM_BROKERS, and writes their snippets and results. It has no annotators, roles, boxes,
tracing or dead letters, all in its favour.
"""

import contextlib
import hashlib
import io
import json
import os
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

import fastavro
import numpy as np
import onnxruntime
from confluent_kafka import Consumer, KafkaException, Message, Producer
from fastavro.schema import fingerprint, to_parsing_canonical_form
from tokenizers import Tokenizer

from regstream_training.boundaries import Floats
from regstream_training.decode import Rules, probabilities, snippets
from regstream_training.pages import Label, Page
from regstream_training.spec import LABEL_HEADS, Spec
from regstream_training.text import for_pages, tokenize
from regstream_training.windows import Inputs
from regstream_training.words import Words, page_features, span_features

ROOT = Path(__file__).resolve().parents[1]


class Model:
    def __init__(self, folder: Path = ROOT / "models/regions") -> None:
        manifest = json.loads((folder / "manifest.json").read_text())
        self.tokenizer = for_pages(Tokenizer.from_file(str(folder / "tokenizer.json")))
        heads = {head["name"]: head["classes"] for head in manifest["heads"]}
        labels, (first, last) = [Label(**label) for label in manifest["labels"]], self.tokenizer.encode("").ids
        self.spec = Spec(heads, labels, manifest["window"], manifest["overlap"], first, last, manifest["pad_id"])
        self.words = Words.from_bytes((folder / "words.bin").read_bytes(), len(self.spec.classes(LABEL_HEADS)))
        self.rules = Rules(manifest["calibration"]["confidence"], manifest["calibration"]["part_siblings"])
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.enable_mem_pattern = 1, False
        self.session = onnxruntime.InferenceSession(folder / "model.onnx", options)

    @staticmethod
    def feed(window: Inputs) -> dict[str, Any]:
        names = "input_ids", "layout_ids", "attention_mask"
        return {name: np.array([row], np.int64) for name, row in zip(names, window, strict=True)}

    def network(self, window: Inputs) -> Floats:
        logits: Floats = self.session.run(None, self.feed(window))[0][0]
        return logits

    def findings(self, page: dict[str, Any]) -> list[dict[str, Any]]:
        text, tokens = page["text"], tokenize(self.tokenizer, page["text"])
        whole = Page("", 0, text, [], None, page["title"] or "")
        around = self.words.scores(page_features(whole, tokens.ids, self.tokenizer))

        def scorer(first: int, end: int) -> Floats:
            return around + self.words.scores(span_features(tokens.ids, first, end))

        found = snippets(text, tokens, probabilities(tokens, self.spec, self.network), self.spec, scorer, self.rules)
        digest = hashlib.sha256(text.encode()).hexdigest()[:24]
        return [asdict(s.region) | {"id": f"{digest}{s.region.start:08x}", "confidence": s.evidence[1]} for s in found]


class Codec:
    def __init__(self, name: str) -> None:
        self.schema = fastavro.parse_schema(json.loads((ROOT / f"schemas/{name}.avsc").read_text()))
        self.frame = b"\xc3\x01" + bytes.fromhex(fingerprint(to_parsing_canonical_form(self.schema), "CRC-64-AVRO"))

    def encode(self, event: dict[str, Any]) -> bytes:
        body = io.BytesIO()
        fastavro.schemaless_writer(body, self.schema, event)
        return self.frame + body.getvalue()


def main() -> None:
    model, pages, snippet, result = Model(), Codec("page"), Codec("snippet"), Codec("page_result")
    brokers = {"bootstrap.servers": os.environ["REGSTREAM_BROKERS"], "enable.metrics.push": False}
    producer = Producer(brokers | {"acks": "all", "compression.type": "lz4", "linger.ms": 0})
    settings = {"auto.offset.reset": "earliest", "enable.auto.offset.store": False, "heartbeat.interval.ms": 1000}
    consumer = Consumer({**brokers, "group.id": "baseline", "fetch.wait.max.ms": 100, **settings})
    consumer.subscribe(["regulation.pages"])

    def acknowledged(page: Message, error: object, _: Message) -> None:
        if not error:
            with contextlib.suppress(KafkaException):  # The partition has gone to another process.
                consumer.store_offsets(page)

    while True:
        if (message := consumer.poll(1)) is None or message.error():
            producer.poll(0)
            continue
        page: Any = fastavro.schemaless_reader(io.BytesIO((message.value() or b"")[10:]), pages.schema, None)
        page["model"], findings = "baseline", model.findings(page)
        for finding in findings:
            event = page | finding | {"text": page["text"][finding["start"] : finding["end"]]}
            producer.produce("regulation.snippets", snippet.encode(event), message.key())
        value, store = result.encode(page | {"snippets": findings}), partial(acknowledged, message)
        producer.produce("regulation.page-results", value, message.key(), on_delivery=store)
        producer.poll(0)


if __name__ == "__main__":
    main()
