// The front page: the service's pace, the documents and the dead letters.
"use strict";

const span = (ms) => (ms < 1000 ? `${ms} ms` : ms < 120e3 ? `${number(ms / 1000, 1)} s` : `${number(ms / 60e3)} min`);

function when(time) {
  const date = new Date(time), today = date.toDateString() === new Date().toDateString();
  return el("time", { datetime: time, title: time }, date.toLocaleString(undefined, today ? { timeStyle: "medium" } : { dateStyle: "medium" }));
}

function tiles({ pages_per_second: rates, latency_ms: latency, groups, dead_letters: letters }) {
  const tile = (name, figure, ...more) => el("section.tile", el("h2", name), el("p.figure", figure), more);
  const peak = Math.max(...rates), lag = groups.reduce((sum, group) => sum + group.lag, 0);
  return [
    tile("Throughput", [number(rates.at(-2), 1), el("small", " pages/s")],
      el("div.bars", { role: "img", "aria-label": `In the last five minutes, at most ${number(peak, 1)} pages a second` },
        rates.map((rate) => el("span", { title: `${number(rate, 1)} pages/s`, style: { height: `${(100 * rate) / (peak || 1)}%` } })))),
    tile("Lag", groups.length > 0 ? [number(lag), el("small", lag === 1 ? " page" : " pages")] : "–",
      el("p", groups.length > 0 ? `${number(groups[0].lag)} to extract, ${number(groups[1].lag)} to assemble` : "Not known yet")),
    tile("Latency", latency ? [span(latency[0]), el("small", " median")] : "–",
      el("p", latency ? `${span(latency[1])} at p99, from publish to emit` : "No pages in the last five minutes")),
    tile("Dead letters", letters.length < 100 ? number(letters.length) : "100+", el("p", letters.length > 0 ? ["The last at ", when(letters[0].time)] : "No record was refused")),
  ];
}

function table(columns, rows) {
  const cell = (tag, i, content) => el(columns[i].startsWith("#") ? `${tag}.number` : tag, content);
  return el("div.table", el("table", el("thead", el("tr", columns.map((name, i) => cell("th", i, name.replace("#", ""))))),
    el("tbody", rows.map((row) => el("tr", row.map((content, i) => cell("td", i, content)))))));
}

function documents({ documents, matching, dropped, problem }, search) {
  if (documents.length === 0 && search) return empty("No listed document matches", el("a", { href: documentLink(search) }, "Open it as an id"));
  if (documents.length === 0 && problem) return empty("Waiting for Kafka", "Meanwhile, you can ", el("a", { href: "#/try" }, "try a file"), ".");
  if (documents.length === 0) {
    return empty("No documents yet", "With ", el("code", "regstream run"), " going, send one by ", el("code", "regstream publish --publisher NAME FILE"),
      ", or ", el("a", { href: "#/try" }, "try a file"), " without publishing it.");
  }
  return [
    table(["Document", "State", "#Pages", "#Provisions", "#Revision", "#Changes", "#Updated"], documents.map((d) => [
      [el("a", { href: documentLink(d.id) }, el("bdi", d.title || d.id)), el("small", dotted(d.title && d.id, d.publisher))], badge(d.state), d.pages > 0 && number(d.pages),
      d.revision > 0 && number(d.provisions), d.revision > 0 && number(d.revision),
      d.revision > 1 && el("a", { href: documentLink(d.id, "changes"), "aria-label": `${count(d.changes, "change")} in ${d.id}` }, number(d.changes)), when(d.updated),
    ])),
    (matching > documents.length || dropped) && el("p.tally", `The ${number(documents.length)} latest are shown. Search for another by its id.`),
  ];
}

const deadLetters = (letters) => letters.length > 0 && [
  el("div.heading", el("h2", "Dead letters"), el("p", el("code", "regstream redrive --republish"), " sends them again")),
  table(["Reason", "What happened", "#Time"], letters.map((letter) => [el("code", letter.reason), letter.message, when(letter.time)])),
];

async function livePage(_, left) {
  const search = el("input", { type: "search", placeholder: "Find a document", "aria-label": "Find a document", oninput: () => refresh() });
  const pace = part("div.tiles", tiles), list = part("div", documents), letters = part("div", deadLetters);
  const trouble = part("div", (...texts) => texts.map((text) => text && el("p.notice.bad", { role: "alert" }, text)));
  const load = async () => {
    const q = search.value.trim(), live = await api(`live?${new URLSearchParams({ q })}`);
    const { documents, matching, dropped, problem, unreadable } = live;
    trouble.update(problem && `Kafka can't be read, and the console keeps trying. ${problem}`,
      unreadable.count > 0 && `${count(unreadable.count, "record")} could not be read. The last is ${unreadable.last}`);
    pace.update(live);
    if (q === search.value.trim()) list.update({ documents, matching, dropped, problem }, q);
    letters.update(live.dead_letters);
  };
  const refresh = () => load().catch((error) => (error.status === 401 ? route() : trouble.update(error.message)));
  await load();
  repeat(1000, left, refresh);
  return el("div", el("header.title", el("h1", "Live")), trouble, pace, el("div.heading", el("h2", "Documents"), search), list, letters);
}
