// The front page: the service's pace, and the documents.
"use strict";

// Figures are stale once an answer is so late, and the request is given up after a while longer.
const staleAfter = 4000;
const giveUpAfter = 15000;

function duration(ms) {
  if (ms < 1000) return `${ms} ms`;
  return ms < 120e3 ? `${number(ms / 1000, 1)} s` : `${number(ms / 60e3)} min`;
}

const tile = (name, figure, ...more) => el("section.tile", el("h2", name), el("p.figure", figure), more);
const unknownTile = (name) => tile(name, "–", el("p", "Not known"));

function throughputTile(rates) {
  const peak = Math.max(...rates);
  const height = (rate) => percent(rate / (peak || 1));
  const bar = (rate) => el("span", { title: `${number(rate, 1)} pages/s`, style: { height: height(rate) } });
  const label = `In the last five minutes, at most ${number(peak, 1)} pages a second`;
  return tile("Throughput", [number(rates.at(-2), 1), el("small", " pages/s")],
    el("div.bars", { role: "img", "aria-label": label }, rates.map(bar)));
}

function lagTile([pages, documents]) {
  const lag = pages.lag + documents.lag;
  return tile("Lag", [number(lag), el("small", lag === 1 ? " page" : " pages")],
    el("p", `${number(pages.lag)} to extract, ${number(documents.lag)} to assemble`));
}

function latencyTile(latency) {
  if (!latency) return tile("Latency", "–", el("p", "No pages in the last five minutes"));
  return tile("Latency", [duration(latency[0]), el("small", " median")], el("p", `${duration(latency[1])} at p99`));
}

function lettersTile({ dead_letters: letters, last_letter: last }) {
  const figure = el("a", { href: address("/letters") }, number(letters));
  return tile("Dead letters", figure, el("p", letters > 0 ? ["The last: ", when(last)] : "No record was refused"));
}

function heldTile({ held }) {
  const figure = el("a", { href: address("/held") }, number(held));
  return tile("Held versions", figure, el("p", held > 0 ? "They did not take effect" : "No version is held"));
}

// tiles takes null if nothing is known. While the index is behind Kafka, only the lag is.
function tiles(live) {
  const isCurrent = live && !live.problem && !live.catching_up;
  return [
    isCurrent ? throughputTile(live.pages_per_second) : unknownTile("Throughput"),
    live?.groups.length > 0 ? lagTile(live.groups) : unknownTile("Lag"),
    isCurrent ? latencyTile(live.latency_ms) : unknownTile("Latency"),
    isCurrent ? lettersTile(live) : unknownTile("Dead letters"),
    isCurrent ? heldTile(live) : unknownTile("Held versions"),
  ];
}

function idleNotice([pages, documents]) {
  const run = el("code", "regstream run");
  if (pages?.idle && documents.idle) return notice("No service is running, so nothing new is read. Start it with ", run);
  if (pages?.idle) return notice(`No page tier is running in the group ${pages.group}. Start it with `, run);
  return documents?.idle && notice("No document tier is running, so pages get no provisions. Start it with ",
    el("code", "regstream assemble"));
}

function troubles({ problem, lost, catching_up: isBehind, unreadable, groups }) {
  return [
    problem && alarm(problem),
    !problem && isBehind && notice("The console is catching up with Kafka, so the list may be short."),
    lost && notice(lost),
    idleNotice(groups),
    unreadable.count > 0 && alarm(count(unreadable.count, "record"),
      ` could not be read. The last is ${unreadable.last}`),
  ];
}

const documentColumns = ["Document", "State", "Pages", "Provisions", "Revision", "Changes", "Updated"];

function documentRow(d) {
  const changes = {
    href: documentAddress(d.id, { tab: "changes" }),
    "aria-label": `${count(d.changes, "change")} in ${d.id}`,
  };
  const figures = [
    d.pages > 0 && number(d.pages),
    d.revision > 0 && number(d.provisions),
    d.revision > 0 && number(d.revision),
    d.revision > 1 && el("a", changes, number(d.changes)),
    when(d.updated),
  ];
  return el("tr", { "data-key": d.id },
    el("td", el("a", { href: documentAddress(d.id) }, el("bdi", d.title || d.id)),
      el("small", dotted(d.title && d.id, d.publisher))),
    el("td", badge(d.state), d.held && d.state !== "held" && [" ", badge("held")]),
    figures.map((figure, i) => el("td.number", { "data-name": documentColumns[i + 2] }, figure)));
}

function documentList({ documents, total, next, isCurrent }, query) {
  const tryIt = el("a", { href: address("/try") }, "try a file");
  if (documents.length > 0) {
    const header = el("tr", documentColumns.map((name, i) => el(i > 1 ? "th.number" : "th", name)));
    return [
      el("div.table", el("table", el("thead", header), el("tbody", documents.map(documentRow)))),
      total > documents.length && el("p.tally", `${number(documents.length)} of ${count(total, "document")}`),
      pager({ next }, query),
    ];
  }
  if (query.q) {
    return empty("No document has that in its title, id or publisher",
      el("a", { href: address("/search", { q: query.q }) }, "Search their text"));
  }
  if (!isCurrent) return empty("Waiting for Kafka", "Meanwhile, you can ", tryIt, ".");
  return empty("No documents yet", "Send one with ", el("code", "regstream publish --publisher NAME FILE"),
    ", or ", tryIt, " without publishing it.");
}

async function livePage({ q, after }, left) {
  const pace = part("div.tiles", tiles);
  const list = part("div", documentList);
  const trouble = part("div", (live, silence) => (live ? troubles(live)
    : alarm(`${silence.message} The list is as it was at `, when(silence.since), ".")));
  let query = { q, after };
  let answered;
  const load = async () => {
    const asked = query;
    const live = await api("live", asked, { signal: AbortSignal.timeout(giveUpAfter) });
    const { documents, total, next, problem, lost, catching_up, unreadable, groups } = live;
    answered = Date.now();
    const withoutLag = groups.map(({ group, idle }) => ({ group, idle })); // or an alert would be read out each second
    trouble.update({ problem, lost, catching_up, unreadable, groups: withoutLag });
    pace.update(live);
    if (asked === query) list.update({ documents, total, next, isCurrent: !problem && !catching_up }, asked);
  };
  const goStale = (message) => {
    trouble.update(null, { message, since: answered });
    pace.update(null);
  };
  const refresh = async () => {
    const late = setTimeout(goStale, staleAfter, "The console's process does not answer.");
    await load().catch((error) => goStale(error.message));
    clearTimeout(late);
  };
  const search = searchBox("Find a document", "A title, an id or a publisher", q ?? "", (value) => {
    query = { q: value, after: null };
    remember(query);
    refresh();
  });
  await load();
  repeat(1000, left, refresh);
  return el("div", title("Live"), trouble, pace, el("div.heading", el("h2", "Documents"), search), list);
}
