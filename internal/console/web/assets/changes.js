// The redline between two revisions.
"use strict";

function redline(change) {
  const p = change.after ?? change.before, was = change.before?.citation;
  const tags = { insert: "ins", delete: "del", added: "ins", removed: "del" };
  const edits = change.type === "amended" ? change.diff : [{ op: change.type, text: p.text }];
  return el("section.sheet.change", { "data-stop": true, tabindex: -1 },
    el("header", el("h2", badge(change.type), change.after && was && was !== p.citation && `${was} → `, dotted(p.citation, p.term) || "Unnumbered"),
      el("span", dotted(change.reason === "withdrawn" && "Withdrawn", p.section_path.at(-1), p.kind, p.label))),
    el("div.text", { dir: "auto" }, edits.map(({ op, text }) => (tags[op] ? el(tags[op], text) : text))));
}

function changesView(id) {
  const toolbar = el("div.toolbar"), list = el("div", waiting());
  let asked = 0;
  const load = async (range) => {
    const mine = ++asked;
    try {
      const history = await api(`changes?${new URLSearchParams({ id, ...range })}`);
      if (mine === asked) show(history);
    } catch (error) {
      fill(list, failure(error, () => load(range)));
    }
  };
  const show = ({ from, to, revisions, changes, expired }) => {
    if (revisions.length === 0) return fill(list, empty("Not assembled yet", "Changes come once a version is whole."));
    const name = (n) => {
      const r = revisions.find((r) => r.revision === n);
      return n === 0 ? "Nothing" : dotted(`Revision ${n}`, r?.published_at?.slice(0, 10), r?.version.slice(0, /^[0-9a-f]{32}$/.test(r.version) ? 7 : 30));
    };
    const all = [...new Set([from, to, ...revisions.flatMap((r) => [r.revision - 1, r.revision])])].sort((a, b) => b - a);
    const options = (wanted) => all.filter(wanted).map((n) => [String(n), name(n)]);
    const types = Map.groupBy(changes, (change) => change.type), focused = [...toolbar.querySelectorAll("select")].indexOf(document.activeElement);
    const draw = (shown) => fill(list,
      expired && notice("Kafka's retention has removed some of this document's changes, so the list may be short."),
      from === 0 && shown.length > 0 && notice("In a first version every provision is added. Publish another under the same id to see a redline."),
      shown.length > 0 ? shown.map(redline) : !expired && empty("No provision changed", "New line breaks, pagination and headers don't count."));
    fill(toolbar,
      choice("From", options((n) => n < to), String(from), (value) => load({ from: value, to })),
      choice("To", options((n) => n > 0), String(to), (value) => load({ from, to: value })),
      choice("Type", [["", "All"], ...[...types.keys()].map((type) => [type, type])], "", (type) => draw(types.get(type) ?? changes)),
      el("p.tally", { role: "status" }, dotted(...[...types].map(([type, own]) => `${number(own.length)} ${type}`))));
    toolbar.querySelectorAll("select")[focused]?.focus();
    draw(changes);
  };
  load({});
  return el("div.changes", toolbar, list);
}
