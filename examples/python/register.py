"""Keep an obligations register in PostgreSQL up to date from regstream's provisions, changes and documents.

python register.py BROKERS SCHEMA_FOLDER_OR_REGISTRY_URL POSTGRES_URL [TOPIC_PREFIX]

This shows how to write a subscriber. For a full copy with history and search, run `regstream index`.

Events may repeat or come late, so every statement keeps the higher revision, and of two document events with one
revision the higher step. Kafka's offsets are stored only after the database has committed.
"""

import sys
from typing import Any

import psycopg
from confluent_kafka import Consumer, Message
from subscribe import decoder

TABLES = """
create table if not exists provisions (
    document_id text, id text, revision bigint not null, position int, citation text, kind text, label text, actor text,
    text text,  -- null once it is gone: the row stays, so that a late copy can't bring it back
    primary key (document_id, id));
create table if not exists changes (
    id text primary key, document_id text, revision bigint, provision_id text, type text, before text, after text);
create table if not exists documents (id text primary key, revision bigint, state text, title text, provisions int);
-- These are added apart, so that a table from an earlier release gets them too.
alter table changes add column if not exists role text not null default 'provision';  -- or a clause's, such as row
alter table documents
    add column if not exists step bigint not null default -1,
    add column if not exists held text;  -- why the last version that came has not taken effect

-- A row is whole if it is of its document's revision, and that has as many provisions as its event says. The count
-- alone won't do: a withdrawal or a held first version counts none, and the next provisions can precede their event.
create or replace view register as
    select d.title, d.state, p.*,
           p.revision = d.revision
               and d.provisions = count(*) filter (where p.revision = d.revision) over (partition by d.id) as whole
    from provisions p join documents d on d.id = p.document_id
    where p.text is not null;
"""
PROVISION = """
insert into provisions values (%s, %s, %s, %s, %s, %s, %s, %s, %s) on conflict (document_id, id) do update
set (revision, position, citation, kind, label, actor, text) =
    (excluded.revision, excluded.position, excluded.citation, excluded.kind, excluded.label, excluded.actor,
     excluded.text)
where excluded.revision >= provisions.revision
"""
CHANGE = "insert into changes values (%s, %s, %s, %s, %s, %s, %s, %s) on conflict do nothing"
DOCUMENT = """
insert into documents values (%s, %s, %s, %s, %s, %s, %s) on conflict (id) do update
set (revision, state, title, provisions, step, held) =
    (excluded.revision, excluded.state, excluded.title, excluded.provisions, excluded.step, excluded.held)
where (excluded.revision, excluded.step) >= (documents.revision, documents.step)
"""


def number_in_header(message: Message, name: str, default: int) -> int:
    return int(dict(message.headers() or []).get(name) or default)


def statement(message: Message, event: Any) -> tuple[str, list[Any]]:
    if event is None:  # A tombstone has only its key and its headers.
        document, _, provision = (message.key() or b"").decode().rpartition("/")
        return PROVISION, [document, provision, number_in_header(message, "revision", 0), *[None] * 6]
    if (message.topic() or "").endswith("provisions"):
        fields: tuple[str, ...] = ("document_id", "id", "revision", "position", "citation", "kind", "label")
        return PROVISION, [*(event[name] for name in fields), (event["actor"] or {}).get("text"), event["text"]]
    if (message.topic() or "").endswith("changes"):
        fields = ("id", "document_id", "revision", "provision_id", "type", "before", "after")
        values = [value["text"] if isinstance(value := event[name], dict) else value for name in fields]
        return CHANGE, [*values, event.get("role", "provision")]
    # A held version, or one that was sent again unchanged, repeats the revision with a higher step. The events of the
    # first release have neither step nor held.
    fields = ("document_id", "revision", "state", "title", "provisions")
    held = event.get("held") or {}
    return DOCUMENT, [*(event[name] for name in fields), number_in_header(message, "step", -1), held.get("reason")]


def main(brokers: str, schemas: str, postgres: str, prefix: str = "regulation") -> None:
    decode = decoder(schemas, brokers, f"{prefix}.schemas")
    settings = {"group.id": f"{prefix}-register", "auto.offset.reset": "earliest", "enable.auto.offset.store": False}
    consumer = Consumer({"bootstrap.servers": brokers, "isolation.level": "read_committed", **settings})
    consumer.subscribe([f"{prefix}.{name}" for name in ("provisions", "changes", "documents")])
    try:
        with psycopg.connect(postgres, autocommit=True) as database:
            database.execute(TABLES)
            while True:
                messages = []
                with database.transaction():
                    for message in consumer.consume(500, 1):
                        if message.error():
                            print(message.error(), file=sys.stderr)
                            continue
                        sql, values = statement(message, decode(value) if (value := message.value()) else None)
                        # PostgreSQL's text can't hold a NUL, which a title might.
                        database.execute(sql, [v.replace("\0", " ") if isinstance(v, str) else v for v in values])
                        messages.append(message)
                for message in messages:
                    consumer.store_offsets(message)
    finally:
        consumer.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
