alter table provision_terms add column tokens tsvector generated always as (
    array_to_tsvector(array_remove(string_to_array(words || ' ' || facets, ' '), ''))
) stored;
create index provision_terms_index on provision_terms using gin (tokens);

alter table change_terms add column tokens tsvector generated always as (
    array_to_tsvector(array_remove(string_to_array(words || ' ' || facets, ' '), ''))
) stored;
create index change_terms_index on change_terms using gin (tokens);
