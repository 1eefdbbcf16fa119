// A page's text with its snippets. Offsets count code points, so a text is sliced as an array of them.
"use strict";

// marked gives chars[start:end] with each mark made by its make(text). Of marks that overlap, the first wins.
function marked(chars, start, end, marks) {
  const nodes = [];
  const inside = marks.filter((mark) => mark.start < end && mark.end > start).sort((a, b) => a.start - b.start);
  for (const mark of inside) {
    const from = Math.max(mark.start, start);
    const to = Math.min(mark.end, end);
    if (from >= to) continue;
    nodes.push(chars.slice(start, from).join(""), mark.make(chars.slice(from, to).join("")));
    start = to;
  }
  return [...nodes, chars.slice(start, end).join("")];
}

// annotations are the marks of a snippet or a provision. addressOf(reference) gives where it leads, if anywhere.
function annotations(item, addressOf = () => null) {
  const reference = (r) => (text) => {
    const href = addressOf(r);
    const title = dotted(r.instrument, r.identifier) || r.citations?.join(", ") || "A reference";
    return el(href ? "a.reference" : "span.reference", { href, title }, text);
  };
  const limit = (t) => (text) => el("span.limit", { title: dotted(t.relation, t.duration ?? t.date) }, text);
  return [
    ...(item.references ?? []).map((r) => ({ start: r.start, end: r.end, make: reference(r) })),
    ...(item.time_limits ?? []).map((t) => ({ start: t.start, end: t.end, make: limit(t) })),
  ];
}

// riskLines puts risks on one line if there is no register to describe them.
function riskLines({ risks = [] }) {
  const name = (risk) => {
    const title = dotted(`${percent(risk.score)} likely`, risk.type, risk.impact && `impact ${risk.impact}`);
    return el("b", { title }, risk.id);
  };
  const first = risks.slice(0, 3);
  const described = (risk) => el("p.risk", name(risk), " ", risk.description);
  if (first.some((risk) => risk.description)) return first.map(described);
  return first.length > 0 && el("p.risk", "Risks: ", first.map((risk, i) => [i > 0 && ", ", name(risk)]));
}

// describeRisks adds to the risks of some snippets or provisions what a register says of them, by id.
function describeRisks(items, register) {
  for (const risk of items.flatMap((item) => item.risks)) Object.assign(risk, register[risk.id]);
}

// note says what a snippet or a provision is. href is its own address, if it has one.
function note(item, href, ...more) {
  const sure = (confidence) => confidence > 0 && [" ", el("span.sure", `${percent(confidence)} sure`)];
  const meter = item.confidence > 0 && el("span.meter", el("span", { style: { width: percent(item.confidence) } }));
  const citation = el(href ? "a.citation" : "span.citation", { href, tabindex: href && -1 }, item.citation);
  const kind = [el("b.kind", item.kind || "snippet"), sure(item.kind_confidence)];
  const crossing = dotted(item.continued && "Began earlier", item.continues && "Runs on");
  return el("div.note",
    el("p", item.citation && [citation, " "], kind, item.mistake && badge(item.mistake)),
    item.label && el("p.label", item.label, sure(item.label_confidence)),
    meter && el("p.confidence", meter, `${percent(item.confidence)} likely a provision`),
    item.actor && el("p", "Who: ", item.actor.text),
    crossing && el("p", crossing),
    more,
    riskLines(item));
}

function snippetCard(page, snippet) {
  const text = marked(page.chars, snippet.start, snippet.end, annotations(snippet));
  return el("div.snippet", { "data-kind": snippet.kind, "data-stop": true, tabindex: -1 },
    el("div.text", { dir: "auto" }, text), note(snippet));
}

// passage shows page.chars[start:end], with those of the spans that lie in it. A span is a snippet, or has a draw().
function passage(page, start, end, spans) {
  const nodes = [];
  const between = (from, to) => {
    while (from < to && page.chars[from].trim() === "") from++;
    while (from < to && page.chars[to - 1].trim() === "") to--;
    if (from >= to) return;
    nodes.push(el("div.between", el("div.text", { dir: "auto" }, marked(page.chars, from, to, page.marks))));
  };
  for (const span of spans.filter((own) => own.start >= start && own.end <= end)) {
    between(start, span.start);
    nodes.push(span.draw ? span.draw() : snippetCard(page, span));
    start = Math.max(start, span.end);
  }
  between(start, end);
  return nodes;
}

function sheet(title, remark, ...body) {
  return el("section.sheet.lazy", el("header", el("h2", title), el("span", remark)), body);
}

// runsOn guesses whether a line break is only where the printed line was full.
function runsOn(chars, at) {
  const before = chars.slice(Math.max(at - 3, 0), at).join("");
  const after = chars.slice(at + 1, at + 8).join("");
  const opensItem = /^\s*(\(?\w{1,4}\)|[•–-] |\d+\.|\w\. )/.test(after);
  const isMidSentence = /^ *\p{Ll}/u.test(after) || /(\p{Ll}|,) ?$/u.test(before) && !/^ *\d/.test(after);
  const isFullLine = at - chars.lastIndexOf("\n", at - 1) > 40;
  return isMidSentence && isFullLine && !opensItem && !/^\s*\n/.test(after);
}

// prepare gives a page its chars and marks, and each of some spans its text. The lines of a paragraph are joined, so
// that they wrap only where the window ends: isSoft(chars, at) says whether a line break is within one.
function prepare(page, spans, isSoft = runsOn) {
  const chars = Array.from(page.text);
  const joined = (at) => (chars[at - 1] === "-" ? "" : " ");
  page.chars = chars.map((char, at) => (char === "\n" && isSoft(chars, at) ? joined(at) : char));
  page.marks = (page.roles ?? []).map((r) => ({ ...r, make: (text) => el("span", { "data-role": r.role }, text) }));
  for (const span of spans) span.text = chars.slice(span.start, span.end).join("");
}
