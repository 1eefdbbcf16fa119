// Redlines: one change, and all that differs between two revisions of a document.
"use strict";

const changeTags = { insert: "ins", delete: "del", added: "ins", removed: "del" };

function changeName(change) {
  const p = change.after ?? change.before;
  const was = change.before?.citation;
  const isMoved = change.after && was && was !== p.citation;
  return [isMoved && `${was} → `, dotted(p.citation, p.term) || "Unnumbered"];
}

// edited leaves the blank after the words unmarked.
function edited({ op, text }) {
  const words = text.trimEnd() || text;
  return changeTags[op] ? [el(changeTags[op], words), text.slice(words.length)] : text;
}

// redline links to the text in the revision that has it. from is the revision before, and register has risks by id.
function redline(change, from, register) {
  const p = change.after ?? change.before;
  const ofBothSides = [change.before, change.after].flatMap((side) => side?.risks ?? []);
  const risks = new Map(ofBothSides.map((risk) => [risk.id, risk]));
  const touched = { risks: [...risks.values()] };
  describeRisks([touched], register);
  const edits = change.type === "amended" ? change.diff : [{ op: change.type, text: p.text }];
  const href = documentAddress(change.document_id, { revision: change.after ? change.revision : from, at: p.id });
  const key = `${change.document_id}-${change.revision}-${change.type}-${p.id}`;
  const remarks = dotted(change.reason === "withdrawn" && "Withdrawn", change.reader_changed && "Read differently",
    p.section_path.at(-1), p.kind || (change.role === "row" ? "table row" : change.role), p.label);
  return el("section.sheet.change.lazy", { "data-stop": true, "data-key": key, tabindex: -1 },
    el("header", el("h2", badge(change.type), el("a", { href }, changeName(change))), el("span", remarks)),
    el("div.text", { dir: "auto" }, edits.map(edited)),
    risks.size > 0 && el("div.note", riskLines(touched)));
}

function comparisonControls(view, { from, to, changes }, type) {
  const options = (isWanted) => view.revisions.filter((r) => isWanted(r.revision)).toReversed()
    .map((r) => [String(r.revision), revisionName(r)]);
  const choose = (name) => (value) => {
    const order = ["from", "to", "type"].indexOf(name);
    visit(addressWith({ [name]: value })).then(() => document.querySelectorAll(".changes select")[order]?.focus());
  };
  const types = Map.groupBy(changes, (change) => change.type);
  return el("div.toolbar.sticky",
    choice("From", [...options((n) => n < to), ["0", "Nothing"]], String(from), choose("from")),
    choice("To", options(() => true), String(to), choose("to")),
    choice("Type", withAll([...types.keys()]), type, choose("type")),
    el("p.tally", { role: "status" }, dotted(...[...types].map(([name, own]) => `${number(own.length)} ${name}`))));
}

// showChanges fills an element with the comparison, unless the reader has gone on by the time that it comes.
async function showChanges(element, view, query, isWanted) {
  const comparison = await api("changes", { id: view.id, from: query.from, to: query.to ?? view.document.revision });
  if (!isWanted()) return;
  const { from, to, changes, warning } = comparison;
  remember({ from, to });
  const chosen = changes.filter((change) => !query.type || change.type === query.type);
  const isFirst = from === 0 && to === 1 && view.status.revision === 1;
  const none = query.type ? empty("No change is of this type")
    : empty("The text is the same", "New line breaks, pagination and headers don't count.");
  fill(element, el("div.changes",
    comparisonControls(view, comparison, query.type ?? ""),
    warning && notice(warning),
    isFirst && notice("This is a first version, so every provision is added."),
    chosen.length > 0 ? chosen.map((change) => redline(change, from, view.risks)) : !warning && none));
}
