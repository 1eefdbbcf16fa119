-- A migration is never edited once it is released. docs/indexing.md describes the tables.
-- TIME and BYTES stand for each database's own types, and KEY for a primary key that is a number.

create table documents (
    id text primary key,
    revision_seq bigint,
    step bigint not null,
    held_reason text,
    held_version text,
    held_publication_id text,
    held_message text,
    updated_at TIME not null
);
create index documents_by_time on documents (updated_at);

create table revisions (
    seq KEY,
    document_id text not null,
    generation bigint not null,
    revision bigint not null,
    replaced_by bigint,
    valid_from TIME not null,
    valid_to TIME,
    restored boolean not null,
    state text not null,
    version text not null,
    title text not null,
    publisher text not null,
    jurisdiction text not null,
    language text not null,
    url text not null,
    legal_status text not null,
    published_at TIME,
    effective_from TIME,
    assembled_at TIME,
    pages bigint not null,
    clauses bigint not null,
    provisions bigint not null,
    changes bigint not null,
    event BYTES not null,
    unique (document_id, generation, revision)
);
create index revisions_by_replacement on revisions (replaced_by) where replaced_by is not null;
create index revisions_by_date on revisions (valid_from);

create table document_names (
    name text not null,
    document_id text not null,
    is_local boolean not null,
    primary key (name, document_id)
);
create index document_names_by_document on document_names (document_id);

create table provision_history (
    seq KEY,
    revision_seq bigint not null,
    id text not null,
    position bigint not null,
    citation text not null,
    kind text not null,
    theme text not null,
    topic text not null,
    subtopic text not null,
    label text not null,
    confidence double precision not null,
    actor text not null,
    actor_type text not null,
    actor_covers text not null,
    term text not null,
    section text not null,
    source_url text not null,
    text text not null,
    event BYTES not null
);
create index provisions_by_revision on provision_history (revision_seq);

create table clause_history (
    revision_seq bigint not null,
    id text not null,
    parent_id text not null,
    position bigint not null,
    role text not null,
    citation text not null,
    provision_id text not null,
    text text not null,
    event BYTES not null
);
create index clauses_by_revision on clause_history (revision_seq);

create table time_limits (
    provision_seq bigint not null,
    text text not null,
    relation text not null,
    duration text not null,
    hours double precision,
    business_days boolean not null,
    date text not null,
    trigger_text text not null,
    is_deadline boolean not null
);
create index time_limits_by_provision on time_limits (provision_seq);

create table provision_parties (
    provision_seq bigint not null,
    position bigint not null,
    party text not null,
    party_type text not null,
    covers text not null
);
create index parties_by_provision on provision_parties (provision_seq);

create table provision_risks (
    provision_seq bigint not null,
    risk_id text not null,
    score double precision not null
);
create index risks_by_provision on provision_risks (provision_seq);

create table provision_references (
    provision_seq bigint not null,
    text text not null,
    instrument text not null,
    identifier text not null,
    targets text not null
);
create index references_by_provision on provision_references (provision_seq);

create table amendments (
    provision_seq bigint not null,
    position bigint not null,
    name text not null,
    instrument text not null,
    identifier text not null,
    targets text not null,
    action text not null,
    part text not null,
    text text not null,
    citation text not null
);
create index amendments_by_name on amendments (name);
create index amendments_by_provision on amendments (provision_seq);

create table changes (
    seq KEY,
    document_id text not null,
    generation bigint not null,
    revision bigint not null,
    id text not null,
    type text not null,
    role text not null,
    provision_id text not null,
    citation text not null,
    first_version boolean not null,
    reader_changed boolean not null,
    detected_at TIME not null,
    text_before text,
    text_after text,
    event BYTES not null
);
create index changes_by_revision on changes (document_id, generation, revision);

create table dead_letters (
    id text primary key,
    kafka_partition bigint not null,
    kafka_offset bigint not null,
    written_at TIME not null,
    document_id text not null,
    page_number bigint not null,
    reason text not null,
    message text not null,
    source_topic text not null,
    source_partition bigint not null,
    source_offset bigint not null,
    truncated boolean not null
);
create index dead_letters_by_time on dead_letters (written_at);

create table page_results (
    kafka_partition bigint not null,
    kafka_offset bigint not null,
    written_at TIME not null,
    document_id text not null,
    page_number bigint not null,
    page_count bigint not null,
    withdrawn boolean not null,
    publication_id text not null,
    version text not null,
    title text not null,
    publisher text not null,
    published_at TIME,
    observed_at TIME,
    source_time TIME,
    primary key (kafka_partition, kafka_offset)
);
create index page_results_by_document on page_results (document_id, written_at);
create index page_results_by_time on page_results (written_at);

create view provisions as
    select r.document_id, r.revision, r.title, r.publisher, r.jurisdiction, r.legal_status, r.published_at,
           r.effective_from, p.seq, p.id, p.position, p.citation, p.kind, p.theme, p.topic, p.subtopic, p.label,
           p.confidence, p.actor, p.actor_type, p.actor_covers, p.term, p.section, p.source_url, p.text
    from revisions r join provision_history p on p.revision_seq = r.seq
    where r.replaced_by is null;

create view clauses as
    select r.document_id, r.revision, c.id, c.parent_id, c.position, c.role, c.citation, c.provision_id, c.text
    from revisions r join clause_history c on c.revision_seq = r.seq
    where r.replaced_by is null;

-- The rest is the index's own.

-- What a search matches: stems, and a token for each value that a filter can ask for.
create table provision_terms (
    seq KEY,
    revision_seq bigint not null,
    deadline_hours double precision,
    words text not null,
    facets text not null
);
create index provision_terms_by_revision on provision_terms (revision_seq);

create table change_terms (
    seq KEY,
    deadline_hours double precision,
    words text not null,
    facets text not null
);

-- The values that a filter such as topic can take, to offer after a slip.
create table labels (
    name text not null,
    value text not null,
    primary key (name, value)
);

-- The places in a document where 6.1 is a section that was inserted after 6, and no part of it.
create table numberings (
    document_id text not null,
    place text not null
);
create index numberings_by_document on numberings (document_id);

-- The events of revisions that are not yet whole.
create table pending (
    kind text not null,
    document_id text not null,
    revision bigint not null,
    id text not null,
    step bigint not null,
    written_at TIME not null,
    read_at TIME not null,
    event BYTES not null,
    primary key (kind, document_id, revision, id)
);

-- The last record's offset and time tell a topic from one that has been made anew.
create table offsets (
    topic text not null,
    kafka_partition bigint not null,
    next_offset bigint not null,
    last_offset bigint not null,
    last_written_at TIME,
    unreadable bigint not null,
    last_unreadable text not null,
    primary key (topic, kafka_partition)
);

-- The Avro schemas of the event columns.
create table event_schemas (
    fingerprint text primary key,
    text text not null
);
