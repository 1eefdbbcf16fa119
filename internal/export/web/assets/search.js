// The search across documents, and the provisions that are like a given one.
"use strict";

const deadlines = [["", "Any"], ...[1, 3, 7, 30, 90].map((days) => [`P${days}D`, count(days, "day")])];

// commonFilters are those of both the search and the feed. offers is what the console knows to choose from.
function commonFilters(list, offers, ...more) {
  const risks = riskOptions(offers.risks).toSpliced(1, 0, ["any", "Any of my risks"]);
  const risk = offers.risks.length > 0 ? list.choice("risk", "Risk", risks)
    : list.text("risk", "Risk", "Its id, or any");
  return {
    first: [
      list.choice("kind", "Kind", withAll(offers.kinds)),
      list.choice("jurisdiction", "Jurisdiction", withAll(offers.jurisdictions)),
      risk,
    ],
    rest: list.more(["topic", "publisher", "actor", "deadline_within", "cites", "document", "as_of", "first_versions"],
      list.choice("topic", "Topic", withAll(offers.topics)),
      list.choice("publisher", "Publisher", withAll(offers.publishers)),
      list.text("actor", "Who is bound", "bank"),
      list.choice("deadline_within", "Due within", deadlines),
      list.text("cites", "Cites", "Name#Article 13"),
      list.text("document", "Document", "Its id or name"),
      more),
  };
}

// wordMarks highlights the words that start as those of a search do. The index matches by stems, so this is a guess.
function wordMarks(text, search) {
  const typed = plain(search).match(/[\p{L}\p{N}]{3,}/gu) ?? [];
  const stems = typed.map((word) => word.replace(/(?<=.{4})(ing|ed|es|s|e|y)$/, ""));
  if (stems.length === 0) return [];
  const length = (piece) => Array.from(piece).length;
  const pattern = new RegExp(`(?<![\\p{L}\\p{N}])(${stems.join("|")})\\p{L}*`, "giu");
  return [...text.matchAll(pattern)].slice(0, 200).map((match) => {
    const start = length(text.slice(0, match.index));
    return { start, end: start + length(match[0]), make: (word) => el("mark", word) };
  });
}

// timeLines gives the deadlines that a search asked for, or else the first time limits of any sort.
function timeLines(p, query) {
  const limits = query.deadline_within ? p.deadlines
    : p.time_limits.slice(0, 2).map(({ text, trigger }) => ({ text, trigger: trigger?.text }));
  const counted = (trigger) => trigger && `, counted from “${shortened(trigger, 80)}”`;
  return limits.map(({ text, trigger }) => el("p", "When: ", text, counted(trigger)));
}

function partyLine({ text, covers }) {
  return el("p", "Also binds: ", text, covers.length > 0 && ` (${shortened(covers.join(", "), 80)})`);
}

// hitCard links to the revision that was searched, if that may not be the latest.
function hitCard(p, risks, query) {
  const href = documentAddress(p.document_id, { revision: query.as_of && p.revision, at: p.id });
  const text = foldedText(p.text, wordMarks(p.text, query.q ?? ""));
  const likeness = query.like && p.score > 0 && `${percent(p.score)} alike`;
  describeRisks([p], risks);
  return el("section.sheet.result", { "data-key": `${p.document_id}-${p.id}`, "data-stop": true, tabindex: -1 },
    el("header",
      el("h2", el("a", { href }, el("bdi", shortened(p.title || p.document_id, 120)), p.citation && `, ${p.citation}`)),
      el("span", dotted(likeness, p.jurisdiction, p.publisher, day(p.published_at)))),
    el("div.snippet", { "data-kind": p.kind },
      el("div.text", { dir: "auto" }, text, p.amended_by.map(amendment)),
      note(p, href, p.also_binds.map(partyLine), timeLines(p, query), similarLink(p.document_id, p.id, query.as_of))));
}

function hitList(answer, query) {
  const { hits, like, risks, notes, first } = answer;
  const card = (hit) => hitCard(hit, risks, query);
  return [
    like && [el("h2.group", "This provision"), card(like), el("h2.group", "The most like it, in other documents")],
    notes.map((text) => notice(text)),
    hits.length === 0 && empty("No provision matches", "Try fewer words or filters."),
    hits.length > 0 && downloads("search", { ...query, after: first }, tallyOf(hits, "provision", answer, query)),
    hits.map(card),
  ];
}

async function searchPage(query, left) {
  const list = new Listing("search", query, left, hitList);
  const [offers] = await Promise.all([api("offers"), list.load()]);
  const { first, rest } = commonFilters(list, offers, list.date("as_of", "As it was on"));
  const words = !query.like && list.text("q", "Search", 'Words in any order, "a phrase" or a citation');
  return el("div",
    query.like ? title("Similar provisions") : title("Search", "The provisions of every document."),
    el("div.toolbar.main-filters", words, first), rest, list.results);
}
