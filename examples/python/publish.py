"""Publish pages to regstream, with nothing but page.avsc.

python publish.py BROKERS SCHEMA_FOLDER [TOPIC] < pages.jsonl
"""

import io
import json
import sys
from datetime import UTC, datetime
from pathlib import Path

import fastavro
from confluent_kafka import KafkaError, Message, Producer
from fastavro.schema import fingerprint, to_parsing_canonical_form


def main(brokers: str, schema_folder: str, topic: str = "regulation.pages") -> None:
    schema = fastavro.parse_schema(json.loads(Path(schema_folder, "page.avsc").read_text()))
    # Avro's single-object framing: a marker, then the schema's fingerprint.
    frame = b"\xc3\x01" + bytes.fromhex(fingerprint(to_parsing_canonical_form(schema), "CRC-64-AVRO"))
    # librdkafka's default partitioner is not Java's, and a document's pages belong in one partition whoever sends them.
    producer = Producer({"bootstrap.servers": brokers, "acks": "all", "partitioner": "murmur2_random"})
    failures = []

    def delivered(error: KafkaError | None, _: Message) -> None:
        if error:
            failures.append(error)

    for line in sys.stdin.buffer:
        page = json.loads(line)
        for name in ("published_at", "effective_from", "observed_at"):
            if page.get(name):
                time = datetime.fromisoformat(page[name])
                page[name] = time.replace(tzinfo=time.tzinfo or UTC)  # fastavro would take it as local time.
        body = io.BytesIO()
        fastavro.schemaless_writer(body, schema, page)
        producer.produce(topic, key=page["document_id"], value=frame + body.getvalue(), on_delivery=delivered)
        producer.poll(0)
    if producer.flush(60) or failures:
        sys.exit(f"not every page was acknowledged: {failures}")


if __name__ == "__main__":
    main(*sys.argv[1:])
