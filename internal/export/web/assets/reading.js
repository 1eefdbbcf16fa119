// A revision of a document, as the views need it: its tree, and what points at each part of it.
"use strict";

// standIns makes clauses of the provisions of a revision that has none of its own.
function standIns(provisions) {
  const clauses = [];
  let headings = [];
  for (const p of provisions) {
    const fork = p.section_path.findIndex((text, depth) => text !== headings[depth]?.text);
    headings = headings.slice(0, fork < 0 ? p.section_path.length : fork);
    for (const text of p.section_path.slice(headings.length)) {
      const id = `${p.id}-${headings.length}`;
      headings.push({ id, parent_id: headings.at(-1)?.id, role: "heading", text, parts: [] });
      clauses.push(headings.at(-1));
    }
    const { citation, text, parts } = p;
    const parent_id = headings.at(-1)?.id;
    clauses.push({ id: `${p.id}-text`, parent_id, role: "paragraph", citation, text, parts, provision_id: p.id });
  }
  return clauses;
}

// opensTable reports whether a row is not of the table of the row before it.
function opensTable(row, before) {
  if (!before || before.parent !== row.parent) return true;
  return before.columns.length > 0 && before.columns.join("\n") !== row.columns.join("\n");
}

class Reading {
  // view is the console's answer for a document or for a file that is tried.
  constructor(view) {
    this.view = view;
    this.provisions = new Map(view.provisions.map((p) => [p.id, p]));
    const placed = new Set(view.clauses.map((c) => c.provision_id));
    this.clauses = [...view.clauses, ...standIns(view.provisions.filter((p) => !placed.has(p.id)))];
    this.clauseById = new Map(this.clauses.map((c) => [c.id, c]));
    describeRisks(view.provisions, view.risks);
    this.linkTree();
    this.byCitation = Map.groupBy(this.clauses, (c) => c.citation);
    this.citedBy = this.byTarget([...this.ownReferences(), ...view.cited_by]);
    this.amendedBy = this.byTarget(view.amended_by);
  }

  // linkTree gives each clause its parent and provision, the row that it is in, and the first row of that one's table.
  // Its depth counts the headings above it, and its indent the paragraphs. A provision gets its first clause.
  linkTree() {
    let before;
    for (const c of this.clauses) {
      const parent = this.clauseById.get(c.parent_id);
      c.parent = parent;
      c.provision = this.provisions.get(c.provision_id);
      if (c.provision) c.provision.first ??= c;
      c.depth = parent ? parent.depth + Number(parent.role === "heading") : 0;
      c.indent = parent?.role === "paragraph" ? parent.indent + 1 : 0;
      c.row = parent?.row ?? (c.role === "row" && c.cells.length > 0 ? c : null);
      if (c.row === c) c.table = opensTable(c, before?.row) ? c : before.row.table;
      else c.table = c.row?.table;
      before = c;
    }
  }

  // ownReferences has the shape of the references that other documents make to this one.
  ownReferences() {
    const targets = (p) => [...new Set(p.references.flatMap((r) => this.targetsOf(r)))].filter((id) => id !== p.id);
    return this.view.provisions.map((p) => ({ provision_id: p.id, citation: p.citation, at: targets(p) }));
  }

  // targetsOf gives the ids of what a reference points at in this document: provisions, or else clauses.
  targetsOf(reference) {
    const cited = reference.citations.map((citation) => this.byCitation.get(citation)?.[0]).filter(Boolean);
    return cited.length > 0 ? cited.map((c) => c.provision?.id ?? c.id) : reference.provision_ids;
  }

  // byTarget files each mention under the provisions that it points at, or else under the clauses.
  byTarget(mentions) {
    const filed = new Map();
    for (const mention of mentions) {
      for (const id of new Set(mention.at.map((own) => this.clauseById.get(own)?.provision?.id ?? own))) {
        if (!filed.has(id)) filed.set(id, []);
        filed.get(id).push(mention);
      }
    }
    return filed;
  }

  // clauseAt takes the id of a clause or of a provision.
  clauseAt(id) {
    return this.clauseById.get(id) ?? this.provisions.get(id)?.first;
  }
}
