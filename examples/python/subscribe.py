"""Print each of regstream's snippets once, with nothing but snippet.avsc, or with a schema registry.

python subscribe.py BROKERS SCHEMA_FOLDER_OR_REGISTRY_URL [TOPIC [COUNT]]
"""

import io
import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import fastavro
from confluent_kafka import Consumer
from confluent_kafka.schema_registry import SchemaRegistryClient
from confluent_kafka.schema_registry.avro import AvroDeserializer
from fastavro.schema import fingerprint, to_parsing_canonical_form


def single_object_decoder(schema_folder: str) -> Callable[[bytes], Any]:
    schemas = {}
    for path in Path(schema_folder).glob("*.avsc"):
        schema = fastavro.parse_schema(json.loads(path.read_text()))
        schemas[fingerprint(to_parsing_canonical_form(schema), "CRC-64-AVRO")] = schema

    def decode(value: bytes) -> Any:
        # A fingerprint that is missing here is of a newer release. It is a key in the topic regulation.schemas.
        return fastavro.schemaless_reader(io.BytesIO(value[10:]), schemas[value[2:10].hex()])

    return decode


def decoder(schemas: str) -> Callable[[bytes], Any]:
    if schemas.startswith(("http://", "https://")):
        from_registry: Callable[[bytes], Any] = AvroDeserializer(SchemaRegistryClient({"url": schemas}))
        return from_registry
    return single_object_decoder(schemas)


def main(brokers: str, schemas: str, topic: str = "regulation.snippets", count: str = "inf") -> None:
    decode = decoder(schemas)
    settings = {"group.id": "python-example", "auto.offset.reset": "earliest", "enable.auto.offset.store": False}
    consumer = Consumer({"bootstrap.servers": brokers, **settings})
    consumer.subscribe([topic])
    # Delivery is at least once, and a duplicate has the same id. In your database, make id the primary key.
    seen: set[str] = set()
    try:
        while len(seen) < float(count):
            message = consumer.poll(1)
            if message is None:
                continue
            if message.error():
                print(message.error(), file=sys.stderr)
                continue
            snippet = decode(message.value() or b"")
            if snippet["id"] not in seen:
                seen.add(snippet["id"])
                print(json.dumps(snippet, default=lambda time: time.isoformat()), flush=True)
            consumer.store_offsets(message)  # Only now may it be committed.
    finally:
        consumer.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
