// A document page by page: the text as it was published, or the pictures of a PDF that is tried.
"use strict";

const pageKey = (number) => `page-${number}`;
const lettersOf = (text) => text.normalize("NFKC").toLowerCase().replace(/[^\p{L}]/gu, "");

// partsByPage gives the parts of some provisions or clauses, each with its owner.
function partsByPage(owners) {
  const parts = owners.flatMap((owner) => owner.parts.map((part) => ({ ...part, owner })));
  return Map.groupBy(parts, (part) => part.page_number);
}

// fits is false of a part that is of an earlier text of the page: one that has since been corrected, or is missing.
function fits(part, chars) {
  const opening = lettersOf(chars.slice(part.start, part.end).join("")).slice(0, 12);
  return part.end <= chars.length && lettersOf(part.owner.text).includes(opening);
}

// preparePages gives each page the parts of the provisions and the clauses that are on it.
function preparePages(reading, pages) {
  const provisions = partsByPage(reading.view.provisions);
  const clauses = partsByPage(reading.view.clauses);
  for (const page of pages) {
    const chars = Array.from(page.text);
    const own = (parts) => (parts.get(page.page_number) ?? []).filter((part) => fits(part, chars));
    page.parts = own(provisions).sort((a, b) => a.start - b.start);
    page.clauses = own(clauses).sort((a, b) => a.start - b.start);
    const prose = page.clauses.filter((part) => part.owner.role !== "row");
    const isInClause = (_, at) => prose.some((part) => part.start < at && at < part.end);
    describeRisks(page.snippets, reading.view.risks);
    prepare(page, page.snippets, page.clauses.length > 0 ? isInClause : runsOn);
    const heading = (part) => (text) => el("span", { "data-role": "heading", "data-key": part.owner.id }, text);
    const headings = prose.filter((part) => part.owner.role === "heading");
    page.marks.unshift(...headings.map((part) => ({ ...part, make: heading(part) })));
  }
}

function pageSheet(page, ...body) {
  const remarks = { ocr: "Read by OCR", unreadable: "Could not be read" };
  const remark = remarks[page.text_source] ?? page.skipped_reason ?? (page.text.trim() === "" && "Blank");
  const node = sheet(`Page ${page.page_number}`, remark, body);
  node.firstChild.dataset.key = pageKey(page.page_number);
  return node;
}

// tableSpans gives the tables of a page that have no provision in them.
function tableSpans(cards, page) {
  const spans = runsOf(page.clauses, (part) => part.owner.table)
    .filter(([part]) => part.owner.table && part.owner.row === part.owner)
    .map((run) => ({
      start: run[0].start,
      end: Math.max(...run.map((part) => part.end)),
      draw: () => clauseTable(cards, [...new Set(run.map((part) => part.owner))]),
    }));
  return spans.filter((span) => !page.parts.some((part) => part.start < span.end && span.start < part.end));
}

function textSheet(cards, page) {
  const draw = (part) => () => cards.card(part.owner, cards.text(part.owner, page.chars.slice(part.start, part.end)));
  const spans = cards.view.document
    ? page.parts.filter((part) => cards.shows(part.owner)).map((part) => ({ ...part, draw: draw(part) }))
    : page.snippets.filter((snippet) => cards.filters.pass(snippet));
  if (isLeftOut(cards, page, spans)) return null;
  const all = [...spans, ...tableSpans(cards, page)].sort((a, b) => a.start - b.start);
  return pageSheet(page, passage(page, 0, page.chars.length, all));
}

function isLeftOut(cards, page, spans) {
  return cards.filters.any && spans.length === 0 && cards.exception?.parts[0]?.page_number !== page.page_number;
}

function box(page, provision, [left, top, right, bottom], onclick) {
  const across = (length) => `${(100 * length) / page.width}%`;
  const down = (length) => `${(100 * length) / page.height}%`;
  const style = { left: across(left), top: down(top), width: across(right - left), height: down(bottom - top) };
  const title = dotted(provision.citation, provision.kind, provision.label);
  return el("div.box", { "data-kind": provision.kind, title, style, onclick });
}

// pictureCard gives a provision's card, which lights up its boxes.
function pictureCard(cards, page, provision, parts) {
  const boxes = parts.flatMap((part) => part.boxes).map((own) => box(page, provision, own, () => card.focus()));
  const light = (on) => () => boxes.forEach((own) => own.classList.toggle("lit", on));
  const onfocus = () => {
    light(true)();
    card.parentNode.scrollTop = card.offsetTop - 5;
  };
  const listeners = {
    tabindex: 0, onfocus, onblur: light(false), onmouseenter: light(true), onmouseleave: light(false),
  };
  const card = cards.card(provision, cards.text(provision, Array.from(provision.text)), listeners);
  card.box = boxes[0];
  return { card, boxes };
}

function pictureSheet(cards, page) {
  const parts = page.parts.filter((part) => cards.shows(part.owner));
  if (isLeftOut(cards, page, parts)) return null;
  const drawn = [...Map.groupBy(parts, (part) => part.owner)].map(([p, own]) => pictureCard(cards, page, p, own));
  const lost = "This page could not be drawn. If many files have been tried since, drop this one in again.";
  const image = el("img", {
    loading: "lazy",
    src: `api/trials/${cards.view.trial}/pages/${page.page_number}`,
    alt: `Page ${page.page_number}`,
    onerror: () => fill(frame, notice(lost)),
  });
  const style = { aspectRatio: `${page.width} / ${page.height}` };
  const frame = el("div.picture", { style }, image, drawn.map((own) => own.boxes));
  return pageSheet(page, el("div.pictured", frame, el("div.cards", drawn.map((own) => own.card))));
}

// pageSheets ends with the provisions whose pages it lacks, so that it has a card for each one that is counted.
function pageSheets(cards, pages) {
  const sheets = pages.map((page) => (cards.view.pictures ? pictureSheet : textSheet)(cards, page)).filter(Boolean);
  const rest = cards.view.provisions.filter((p) => cards.shows(p) && !cards.labelled.has(p));
  if (rest.length === 0) return sheets;
  const whole = (p) => cards.card(p, cards.text(p, Array.from(p.text)));
  return [...sheets, sheet("Provisions whose pages Kafka no longer has", "", rest.map(whole))];
}
