create virtual table provision_terms_index using fts5(
    words, facets, content = 'provision_terms', content_rowid = 'seq', columnsize = 0,
    tokenize = "ascii tokenchars '_'"
);
create virtual table change_terms_index using fts5(
    words, facets, content = 'change_terms', content_rowid = 'seq', columnsize = 0,
    tokenize = "ascii tokenchars '_'"
);
