// `regstream eval --html`: labelled regions beside predictions.
"use strict";

// rows cuts a page wherever neither side is inside a region, so that the two stay level.
function rows(page, regions, snippets) {
  const cuts = [0];
  let reach = 0;
  for (const span of [...regions, ...snippets].sort((a, b) => a.start - b.start)) {
    if (span.start >= reach) cuts.push(reach, span.start);
    reach = Math.max(reach, span.end);
  }
  cuts.push(reach, page.chars.length);
  return cuts.slice(1).map((end, i) => {
    const sides = [regions, snippets].map((spans) => passage(page, cuts[i], end, spans));
    return sides[0].length > 0 && el("div.pair", sides.map((side) => el("div", side)));
  });
}

function figureTiles(figures) {
  const names = { region_f1: "Region F1", exact_f1: "Exact F1", kind: "Kind", topic: "Topic" };
  const tile = ([key, name]) => el("section.tile", el("h2", name), el("p.figure", figures[key].toFixed(3)));
  return el("div.tiles", Object.entries(names).map(tile));
}

function report({ figures, pages }) {
  const filters = new Filters();
  const list = el("div.report");
  const tally = el("p.tally", { role: "status" });
  const spansOf = (page) => [...page.regions, ...page.snippets];
  const passing = (spans) => spans.filter((span) => filters.pass(span));
  let order = "mistakes";
  for (const page of pages) {
    prepare(page, spansOf(page));
    for (const span of spansOf(page)) span.topic = span.label?.split("-")[1];
  }
  const compared = (page) => sheet(`${page.document_id}, page ${page.page_number}`, count(page.mistakes, "mistake"),
    el("div.pair.sides", el("h3", "Labelled"), el("h3", "Predicted")),
    rows(page, passing(page.regions), passing(page.snippets)));
  const draw = () => {
    const shown = pages.filter((page) => !filters.any || passing(spansOf(page)).length > 0);
    if (order === "mistakes") shown.sort((a, b) => b.mistakes - a.mistakes);
    fill(tally, count(shown.length, "page"));
    fill(list, shown.length > 0 ? shown.map(compared) : empty("No page passes these filters"));
  };
  const orders = choice("Order", [["mistakes", "Most mistakes first"], ["file", "As in the file"]], order, (value) => {
    order = value;
    draw();
  });
  fill(document.getElementById("main"),
    title("Labels beside predictions",
      dotted(count(figures.pages, "page"), count(figures.regions, "labelled region"),
        count(figures.snippets, "snippet"))),
    figureTiles(figures),
    el("div.toolbar.sticky", filters.controls(pages.flatMap(spansOf), draw), orders, tally),
    list);
  draw();
}

report(JSON.parse(document.getElementById("data").textContent));
