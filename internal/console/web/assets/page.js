// A page's text with its snippets. Offsets count code points, so a text is sliced as an array of them.
"use strict";

// marked gives chars[start:end] with each mark made by its make(text). Of marks that overlap, the first wins.
function marked(chars, start, end, marks) {
  const nodes = [];
  for (const mark of marks.filter((m) => m.start < end && m.end > start).sort((a, b) => a.start - b.start)) {
    const from = Math.max(mark.start, start), to = Math.min(mark.end, end);
    if (from < to) {
      nodes.push(chars.slice(start, from).join(""), mark.make(chars.slice(from, to).join("")));
      start = to;
    }
  }
  return [...nodes, chars.slice(start, end).join("")];
}

// annotations are the marks of a snippet or a provision. follow(reference) gives a function that goes to its target, if it has one.
function annotations(item, follow) {
  const references = (item.references ?? []).map((r) => ({
    ...r,
    make(text) {
      const go = follow(r);
      const title = go ? "Go to this provision" : dotted(r.instrument, r.identifier) || "A reference";
      return go ? el("a.reference", { href: "#", title, onclick: (event) => (event.preventDefault(), go()) }, text) : el("span.reference", { title }, text);
    },
  }));
  return [...references, ...(item.time_limits ?? []).map((t) => ({ ...t, make: (text) => el("span.limit", { title: t.duration ?? t.date }, text) }))];
}

// note says what a snippet or a provision is.
function note(item) {
  const share = item.confidence ? Math.round(100 * item.confidence) : null;
  return el("div.note",
    el("p", el("b.kind", item.kind || "snippet"), item.citation && el("span.citation", item.citation), item.mistake && badge(item.mistake)),
    item.label && el("p.label", { title: item.label_confidence ? `The label's confidence is ${Math.round(100 * item.label_confidence)}%` : null }, item.label),
    share != null && el("p.confidence", el("span.meter", el("span", { style: { width: `${share}%` } })), `${share}% confident`),
    item.actor && el("p", "Who: ", item.actor.text),
    (item.risks ?? []).slice(0, 3).map((r) => el("p.risk", { title: dotted(`${Math.round(100 * r.score)}% likely`, r.type, r.impact && `impact ${r.impact}`) }, el("b", r.id), " ", r.description)),
    (item.continued || item.continues) && el("p", dotted(item.continued && "Began earlier", item.continues && "Runs on")));
}

const highlight = (item, text, more = {}) =>
  el("div.snippet", { "data-kind": item.kind, "data-stop": true, tabindex: -1, ...more }, el("div.text", { dir: "auto" }, text), note(item));

// passage shows page.chars[start:end], with those of the snippets that lie in it. keep(snippet, node) is told of each.
function passage(page, start, end, snippets, follow = () => null, keep = () => {}) {
  const roles = (page.roles ?? []).map((role) => ({ ...role, make: (text) => el("span", { "data-role": role.role }, text) }));
  const nodes = [];
  const between = (from, to) => {
    while (from < to && /\s/.test(page.chars[from])) from++;
    while (from < to && /\s/.test(page.chars[to - 1])) to--;
    if (from < to) nodes.push(el("div.between", el("div.text", { dir: "auto" }, marked(page.chars, from, to, roles))));
  };
  for (const snippet of snippets.filter((s) => s.start >= start && s.end <= end)) {
    between(start, snippet.start);
    nodes.push(highlight(snippet, marked(page.chars, snippet.start, snippet.end, annotations(snippet, (r) => follow(snippet, r)))));
    keep(snippet, nodes.at(-1));
    start = snippet.end;
  }
  between(start, end);
  return nodes;
}

function sheet(title, remark, ...body) {
  return el("section.sheet", { tabindex: -1 }, el("header", el("h2", title), el("span", remark)), body);
}

// withTexts gives a page its chars, and each of some spans its text.
function withTexts(page, spans) {
  page.chars = Array.from(page.text);
  for (const span of spans) span.text = page.chars.slice(span.start, span.end).join("");
}
