// What other documents say of this one: their references to it, and their amendments.
"use strict";

function sourceLink(mention) {
  const href = documentAddress(mention.document_id, { at: mention.provision_id });
  const name = shortened(mention.title || mention.document_id, 70);
  return el("a", { href }, el("bdi", name), mention.citation && `, ${mention.citation}`);
}

// An instruction may be about a few words of its target, or about all of it.
const actions = {
  insert: "An insertion at", replace: "A replacement in", delete: "A deletion in", repeal: "A repeal of",
};

// newWords folds a long text.
function newWords(text) {
  const most = 400;
  const quote = el("q", shortened(text, most));
  const unfold = () => {
    fill(quote, text);
    button.remove();
  };
  const button = el("button.link", { onclick: unfold }, "Show all");
  return [quote, text.length > most && [" ", button]];
}

// foldedText shows a text that would fill the screen from a little before its first mark, until it is unfolded.
function foldedText(text, marks = []) {
  const most = 1500, lead = 200;
  const chars = Array.from(text);
  const whole = () => marked(chars, 0, chars.length, marks);
  if (chars.length <= most + lead) return whole();
  const start = marks[0]?.end > most ? marks[0].start - lead : 0;
  const end = Math.min(start + most, chars.length);
  const shown = marks.filter((mark) => mark.start >= start && mark.end <= end);
  const button = el("button.link", { onclick: () => fill(holder, whole()) }, "Show all");
  const part = [start > 0 && "…", marked(chars, start, end, shown), end < chars.length && "…"];
  const holder = el("span", part, " ", button);
  return holder;
}

function effect({ action, targets, part, text }) {
  const place = targets.join(", ") || "this document";
  return el("p", `${actions[action] ?? action} ${part ? `${part} in ${place}` : place}`,
    text ? [". The new words are ", newWords(text)] : ".");
}

function amendment(mention) {
  const source = el("p", el("b", "Amended by "), sourceLink(mention), mention.date && ` (${day(mention.date)})`);
  return el("div.amendment", source, effect(mention));
}

// amendedNotice is there because an amendment may be of no unit that the text has, and so be shown beside none.
function amendedNotice({ amended_by: amendments }) {
  const repeal = amendments.find((mention) => mention.action === "repeal" && mention.targets.length === 0);
  if (repeal) return notice("It is repealed by ", sourceLink(repeal), repeal.date && ` (${day(repeal.date)})`, ".");
  return amendments.length > 0 && notice(`Other documents make ${count(amendments.length, "amendment")} to this one. `,
    "The text here is as its publisher sent it. ", linkWith({ tab: "mentions" }, "See them"));
}

function mentionsView(reading) {
  const { cited_by: references, amended_by: amendments, mentions_cut: isCut } = reading.view;
  const targets = (mention) => {
    const clauses = mention.at.map((id) => reading.clauseAt(id)).filter(Boolean);
    const link = (c) => el("a", { href: addressWith({ tab: null, at: c.provision?.id ?? c.id }) }, c.citation);
    if (clauses.length === 0) return mention.targets.join(", ") || "the whole document";
    return clauses.map((c, i) => [i > 0 && ", ", link(c)]);
  };
  const entry = (verb, body) => (mention, i) => el("section.sheet.result", { "data-key": `${verb}-${i}` },
    el("header", el("h2", sourceLink(mention)),
      el("span", `${verb} `, targets(mention), mention.date && ` · ${day(mention.date)}`)),
    body(mention));
  if (references.length + amendments.length === 0) {
    return empty("No other document cites or amends this one",
      "A document is found by its title, its short titles and its number.");
  }
  return el("div.results",
    isCut && notice("There are more than are shown here. ",
      el("a", { href: address("/search", { cites: reading.view.id }) }, "Search for all of them")),
    amendments.length > 0 && el("h2.group", "Amended by"),
    amendments.map(entry("Amends", effect)),
    references.length > 0 && el("h2.group", "Cited by"),
    references.map(entry("Cites", (mention) => el("div.text", { dir: "auto" }, foldedText(mention.text)))));
}
