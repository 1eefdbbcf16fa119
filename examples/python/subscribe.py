"""Print each of regstream's snippets once, with nothing but snippet.avsc, or with a schema registry.

python subscribe.py BROKERS SCHEMA_FOLDER_OR_REGISTRY_URL [TOPIC [COUNT [SCHEMAS_TOPIC]]]
"""

import io
import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import fastavro
from confluent_kafka import OFFSET_BEGINNING, Consumer, KafkaError, KafkaException, TopicPartition
from confluent_kafka.schema_registry import SchemaRegistryClient
from confluent_kafka.schema_registry.avro import AvroDeserializer
from fastavro.schema import fingerprint, to_parsing_canonical_form

SCHEMAS_TOPIC = "regulation.schemas"


def look_up(brokers: str, topic: str, key: str) -> Any:
    """Find a schema by its fingerprint, in the topic where regstream keeps every schema that it has written with."""
    settings = {"group.id": "python-example", "enable.auto.commit": False, "enable.partition.eof": True}
    consumer = Consumer({"bootstrap.servers": brokers, **settings})
    try:
        unread = set(consumer.list_topics(topic, timeout=30).topics[topic].partitions)
        consumer.assign([TopicPartition(topic, partition, OFFSET_BEGINNING) for partition in unread])
        while unread:
            message = consumer.poll(1)
            if message is None:
                continue
            error = message.error()
            value = message.value()
            if error and error.code() == KafkaError._PARTITION_EOF:
                unread -= {message.partition()}
            elif error:
                raise KafkaException(error)
            elif value and message.key() == key.encode():
                return fastavro.parse_schema(json.loads(value))
    finally:
        consumer.close()
    raise LookupError(f"the schema with the fingerprint {key} is not in {topic}")


def single_object_decoder(
    schema_folder: str, brokers: str = "", schemas_topic: str = SCHEMAS_TOPIC
) -> Callable[[bytes], Any]:
    """Read an event of any release with that release's schema, and give it the fields of the one in the folder."""
    ours = {}
    writers = {}
    for path in Path(schema_folder).glob("*.avsc"):
        schema: Any = fastavro.parse_schema(json.loads(path.read_text()))
        ours[schema["name"]] = schema
        writers[fingerprint(to_parsing_canonical_form(schema), "CRC-64-AVRO")] = schema

    def decode(value: bytes) -> Any:
        key = value[2:10].hex()
        if key not in writers and brokers:
            writers[key] = look_up(brokers, schemas_topic, key)
        writer = writers[key]
        return fastavro.schemaless_reader(io.BytesIO(value[10:]), writer, ours.get(writer["name"]))

    return decode


def decoder(schemas: str, brokers: str = "", schemas_topic: str = SCHEMAS_TOPIC) -> Callable[[bytes], Any]:
    if schemas.startswith(("http://", "https://")):
        from_registry: Callable[[bytes], Any] = AvroDeserializer(SchemaRegistryClient({"url": schemas}))
        return from_registry
    return single_object_decoder(schemas, brokers, schemas_topic)


def main(
    brokers: str,
    schemas: str,
    topic: str = "regulation.snippets",
    count: str = "inf",
    schemas_topic: str = SCHEMAS_TOPIC,
) -> None:
    decode = decoder(schemas, brokers, schemas_topic)
    settings = {"group.id": "python-example", "auto.offset.reset": "earliest", "enable.auto.offset.store": False}
    consumer = Consumer({"bootstrap.servers": brokers, "isolation.level": "read_committed", **settings})
    consumer.subscribe([topic])
    # A snippet that comes again has the same id. In your database, make id the primary key.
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
