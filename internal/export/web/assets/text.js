// A document drawn from its tree: headings, paragraphs, tables and notes, with each provision as a card.
"use strict";

// chosenClauses gives the provisions that the filters let through, and the headings and rows that they are in.
function chosenClauses(cards) {
  const chosen = new Set();
  for (const c of cards.reading.clauses) {
    if (!cards.shows(c.provision) && c !== cards.exception) continue;
    chosen.add(c);
    for (let above = c.parent; above; above = above.parent) {
      const isFrame = above.role === "heading" || above.role === "row";
      if (isFrame) chosen.add(above);
    }
  }
  return cards.reading.clauses.filter((c) => chosen.has(c));
}

// provisionOf is null for a clause that is only there as the frame of another's provision.
const provisionOf = (cards, c) => (cards.shows(c.provision) ? c.provision : null);

function words(cards, c, text = c.text) {
  return provisionOf(cards, c) ? cards.text(c.provision, Array.from(text)) : text;
}

function paragraph(cards, c, indent = c.indent) {
  const attributes = { "data-key": c.id, "data-role": c.role, "data-indent": Math.min(Math.max(indent, 0), 4) };
  const tag = c.role === "heading" && !c.provision ? `h${Math.min(c.depth + 2, 6)}` : "p";
  return el(`${tag}.clause`, attributes, words(cards, c));
}

// tableRow takes a row, and the clauses that are in its last cell. card is the provision that the whole table is in.
function tableRow(cards, [row, ...inside], card) {
  const cells = row.cells.map((text) => words(cards, row, text));
  if (inside.length > 0) {
    const last = row.cells.at(-1);
    const first = cards.reading.clauses[cards.reading.clauses.indexOf(row) + 1];
    const own = last.slice(0, Math.max(last.indexOf(first.text.slice(0, 20)), 0));
    cells[cells.length - 1] = [words(cards, row, own), blocks(cards, inside, row, card ?? row.provision)];
  }
  const p = card ? null : provisionOf(cards, row);
  const attributes = p && cards.begin(p);
  const remarks = attributes ? [cards.note(p), cards.amendments(p.id)] : !row.provision && cards.amendments(row.id);
  return el("tr", attributes ?? { "data-key": row.id, "data-kind": p?.kind },
    cells.map((cell) => el("td", { dir: "auto" }, cell)),
    [remarks].flat(2).some(Boolean) && el("td.remarks", remarks));
}

function clauseTable(cards, clauses, card) {
  const rows = runsOf(clauses, (c) => c.row);
  const firstOfBody = rows.findIndex(([row]) => row.columns.length > 0);
  const printed = rows.slice(0, Math.max(firstOfBody, 0));
  const isPlain = printed.every((run) => run.length === 1 && (card || !provisionOf(cards, run[0])));
  const headers = isPlain ? printed.map(([row]) => row) : [];
  const width = Math.max(...rows.map(([row]) => row.cells.length));
  const header = (cells, key) => el("tr", { "data-key": key },
    cells.map((cell, i) => el("th", { scope: "col", colspan: i === cells.length - 1 && Math.max(width - i, 1) }, cell)));
  return el("div.grid", el("table",
    el("thead", firstOfBody === 0 ? header(rows[0][0].columns) : headers.map((row) => header(row.cells, row.id))),
    el("tbody", rows.slice(headers.length).map((run) => tableRow(cards, run, card)))));
}

function loose(cards, c) {
  const isHidden = c === cards.exception && cards.filters.any;
  const remarks = [
    !c.provision && cards.citedBy(c.id),
    isHidden && el("p.exception", "The filters may hide what follows."),
  ];
  return el("div.between",
    el("div.text", { dir: "auto" }, paragraph(cards, c), cards.amendments(c.id)),
    remarks.some(Boolean) && el("div.note", remarks));
}

// blocks draws some clauses in order. If they are in a row's cell or a provision's card, that is given.
function blocks(cards, clauses, row, card) {
  const tableOf = (c) => (row ? null : c.table);
  const cardOf = (c) => {
    const p = provisionOf(cards, c);
    return p && p !== card && !tableOf(p.first) && !(tableOf(c) && c.row.provision !== p) ? p : null;
  };
  return runsOf(clauses, (c) => cardOf(c) ?? tableOf(c) ?? c).map((run) => {
    const [c] = run;
    if (cardOf(c)) return cards.card(c.provision, blocks(cards, run, row, c.provision));
    if (tableOf(c)) return clauseTable(cards, run, card);
    if (card && c.provision === card) return paragraph(cards, c, c.indent - card.first.indent);
    return loose(cards, c);
  });
}

// treeText gives the whole text, or with onlyProvisions those under their headings. It is empty if there is nothing.
function treeText(cards, onlyProvisions) {
  const blocksTogether = 20;
  const drawn = blocks(cards, onlyProvisions || cards.filters.any ? chosenClauses(cards) : cards.reading.clauses);
  const chunks = [];
  for (let at = 0; at < drawn.length; at += blocksTogether) {
    chunks.push(el("div.lazy", drawn.slice(at, at + blocksTogether)));
  }
  return chunks.length > 0 ? [el("article.paper", chunks)] : [];
}
