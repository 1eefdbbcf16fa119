// A document, from the topics or from Try it: its outline, and its pages, pictures or provisions.
"use strict";

class DocumentView {
  filters = new Filters();
  nodes = new Map(); // where each provision starts in what is drawn, by id
  sheets = new Map(); // by page number
  body = el("div.body");
  toolbar = el("div.toolbar");
  tally = el("p.tally", { role: "status" });
  csv = el("a.button", "Download CSV");
  tabs = el("nav.tabs", { "aria-label": "Views" });
  content = el("div");

  // moved(tab) is told when the reader chooses another.
  constructor(view, tab, moved = () => {}) {
    Object.assign(this, { view, moved });
    for (const item of [...view.provisions, ...view.pages.flatMap((page) => page.snippets)]) item.risks.forEach((risk) => Object.assign(risk, view.risks[risk.id]));
    const letters = (text) => text.normalize("NFKC").toLowerCase().replace(/[^\p{L}]/gu, "");
    const parts = Map.groupBy(view.provisions.flatMap((p) => p.parts.map((part) => ({ ...part, provision: p }))), (part) => part.page_number);
    for (const page of view.pages) {
      withTexts(page, page.snippets);
      // A part may be of an earlier text of the page: one that has since been corrected, or is missing from this version.
      page.parts = (parts.get(page.page_number) ?? []).filter((part) => letters(part.provision.text).includes(letters(page.chars.slice(part.start, part.end).join("")).slice(0, 30)));
      for (const s of page.snippets) {
        s.provisions = page.parts.filter((part) => part.start < s.end && s.start < part.end).map((part) => part.provision);
        s.citation = s.provisions[0]?.citation;
      }
    }
    this.names = Object.entries({
      pictures: view.pictures && "Pages", pages: view.pictures ? "Text" : "Pages", provisions: "Provisions", changes: !view.trial && "Changes",
    }).filter(([, name]) => name);
    fill(this.tabs, this.names.map(([key, name]) => el("button", { onclick: () => (this.open(key), moved(key)) }, name)));
    this.root = el("div", this.title(), (view.warnings ?? []).map((warning) => notice(warning)), this.tabs, this.content);
    this.layout = view.document?.state === "withdrawn" ? this.body : el("div.layout", el("div", this.toolbar, this.body), this.outline());
    this.open(this.names.some(([key]) => key === tab) ? tab : view.pages.length > 0 ? this.names[0][0] : "provisions");
  }

  title() {
    const { id, document: d, pages, provisions, trial } = this.view, about = d ?? pages[0];
    const missing = d?.state === "incomplete" && !d.page_count ? "its publisher gave no page count" : d?.missing_pages.length > 0 && `lacks page ${d.missing_pages.slice(0, 12).join(", ")}${d.missing_pages.length > 12 ? " and more" : ""}`;
    return el("header.title",
      el("h1", el("bdi", about.title || id), !trial && badge(d?.state ?? "arriving")),
      el("p", dotted(about.title && id, about.publisher, about.jurisdiction, about.published_at && `published ${about.published_at.slice(0, 10)}`,
        !trial && d && `revision ${d.revision}`, count(d?.page_count || pages.length, "page"), missing, d && count(provisions.length, "provision")),
        /^https?:\/\//i.test(about.url ?? "") && [" · ", el("a", { href: about.url, rel: "noreferrer", target: "_blank" }, "source")]));
  }

  // The outline is the provisions' sections, or before there are any the pages' headings.
  outline() {
    const entries = [];
    const add = (text, depth, go) => entries.push(el("li", { "data-depth": Math.min(depth, 3) }, el("button", { onclick: go }, text)));
    let last = [];
    for (const p of this.view.provisions) {
      const fork = p.section_path.findIndex((name, depth) => name !== last[depth]);
      p.section_path.forEach((name, depth) => fork >= 0 && depth >= fork && add(name, depth, () => this.go(p.id)));
      last = p.section_path;
    }
    for (const page of entries.length === 0 ? this.view.pages : []) {
      for (const h of page.headings.filter((h) => h.type === "section")) {
        add(page.chars.slice(h.start, h.end).join(""), Math.max(h.depth - 1, 0), () => this.go(null, page.page_number));
      }
    }
    return el("nav.outline", { "aria-label": "Outline" }, el("h2", "Outline"),
      entries.length > 0 ? el("ol", entries) : el("p", "No headings were found."),
      el("p.keys", el("kbd", "j"), el("kbd", "k"), " next and previous ", el("kbd", "/"), " search"));
  }

  // go reveals a provision or a page, and lifts the filters if they hide it.
  go(id, number) {
    history.pushState(history.state, ""); // so that Back returns to this place
    const find = () => (id ? this.nodes.get(id) : this.sheets.get(number));
    if (!find() && this.filters.any) {
      this.filters = new Filters();
      this.open(this.tab);
    }
    if (!find()) this.open(id ? "provisions" : "pages");
    reveal(find());
  }

  follow(link) {
    return link?.provision_ids.length > 0 ? () => this.go(link.provision_ids[0]) : null;
  }

  open(tab) {
    this.tab = tab;
    this.names.forEach(([key], i) => this.tabs.children[i].setAttribute("aria-current", key === tab));
    if (tab === "changes") return fill(this.content, changesView(this.view.id));
    fill(this.toolbar, this.filters.controls([...this.view.provisions, ...this.view.pages.flatMap((page) => page.snippets)], () => this.filtered()), this.tally, this.csv);
    fill(this.content, this.layout);
    this.draw();
  }

  filtered() {
    this.draw();
    scrollBy(0, Math.min(this.tabs.getBoundingClientRect().bottom, 0));
  }

  draw() {
    const { id, trial, document: d, pages } = this.view;
    this.nodes.clear();
    this.sheets.clear();
    const provisions = this.view.provisions.filter((p) => this.filters.pass(p));
    this.csv.href = `api/${trial ? `trials/${trial}/provisions` : "document"}.csv?${new URLSearchParams({ id, ...this.filters })}`;
    this.csv.hidden = !d;
    fill(this.tally, this.filters.any && d && `${number(provisions.length)} of ${count(this.view.provisions.length, "provision")}`);
    const drawn = this.tab === "provisions" ? this.provisions(provisions) : pages.map((page) => (this.tab === "pages" ? this.text(page) : this.picture(page))).filter(Boolean);
    fill(this.body, drawn.length > 0 ? drawn : this.nothing());
  }

  nothing() {
    const { document: d, pages } = this.view;
    if (d?.state === "withdrawn") return empty("This document was withdrawn", "Changes lists the provisions that went with it.");
    if (this.tab !== "provisions" && pages.length === 0) return empty("Its pages have left Kafka", "The topic's retention has passed. Provisions still has its whole provisions.");
    if (!d && this.tab === "provisions") return empty("Not assembled yet", "Provisions come once all its pages have arrived and the document tier has run.");
    return this.filters.any ? empty("Nothing passes these filters") : empty("No provisions were found");
  }

  keep(id, node) {
    if (!this.nodes.has(id)) this.nodes.set(id, node);
    return node;
  }

  sheet(page, ...body) {
    const remark = { ocr: "Read by OCR", unreadable: "Could not be read" }[page.text_source] ?? (page.text.trim() === "" && "Blank");
    return this.sheets.set(page.page_number, sheet(`Page ${page.page_number}`, remark, body)).get(page.page_number);
  }

  text(page) {
    const snippets = page.snippets.filter((s) => (s.provisions.length > 0 ? s.provisions : [s]).some((item) => this.filters.pass(item)));
    const follow = (s, r) => this.follow(s.provisions.flatMap((p) => p.references).find((link) => plain(link.text) === plain(r.text)));
    const keep = (s, node) => s.provisions.forEach((p) => this.keep(p.id, node));
    return (snippets.length > 0 || !this.filters.any) && this.sheet(page, passage(page, 0, page.chars.length, snippets, follow, keep));
  }

  provision(p, attributes) {
    const chars = Array.from(p.text);
    return this.keep(p.id, highlight(p, marked(chars, 0, chars.length, annotations(p, (link) => this.follow(link))), attributes));
  }

  provisions(provisions) {
    const sections = [];
    for (const p of provisions) {
      const title = p.section_path.join(" › ") || "Provisions";
      if (sections.at(-1)?.title !== title) sections.push({ title, page: p.parts[0]?.page_number, nodes: [] });
      sections.at(-1).nodes.push(this.provision(p));
    }
    return sections.map(({ title, page, nodes }) => sheet(title, page && `Page ${page}`, nodes));
  }

  // picture draws a box around each part of a provision, with its note beside the page.
  picture(page) {
    const parts = page.parts.filter((part) => this.filters.pass(part.provision));
    if (this.filters.any && parts.length === 0) return null;
    const percent = (length, of) => `${(100 * length) / of}%`;
    const boxes = [], notes = [];
    for (const [p, own] of Map.groupBy(parts, (part) => part.provision)) {
      const drawn = own.flatMap((part) => part.boxes).map(([left, top, right, bottom]) => el("div.box", {
        "data-kind": p.kind, title: dotted(p.citation, p.kind, p.label), onclick: () => card.focus(),
        style: { left: percent(left, page.width), top: percent(top, page.height), width: percent(right - left, page.width), height: percent(bottom - top, page.height) },
      }));
      const light = (on) => (event) => {
        drawn.forEach((box) => box.classList.toggle("lit", on));
        if (event.type === "focus") card.parentNode.scrollTop = card.offsetTop - 5;
      };
      const card = this.provision(p, { tabindex: 0, onfocus: light(true), onblur: light(false), onmouseenter: light(true), onmouseleave: light(false) });
      boxes.push(drawn);
      card.shown = drawn[0];
      notes.push(card);
    }
    const image = el("img", {
      loading: "lazy", src: `api/trials/${this.view.trial}/pages/${page.page_number}`, alt: `Page ${page.page_number}`,
      onerror: () => fill(frame, notice("This page could not be drawn. If other files have been tried since, drop this one in again.")),
    });
    const frame = el("div.picture", { style: { aspectRatio: `${page.width} / ${page.height}` } }, image, boxes);
    return this.sheet(page, el("div.pictured", frame, el("div.cards", notes)));
  }
}

async function documentPage(query, left) {
  const id = query.get("id") ?? "";
  const view = await api(`document?${new URLSearchParams({ id })}`);
  const news = part("div", (state, revision) => {
    if (revision > (view.document?.revision ?? 0)) return notice(`Revision ${revision} has come. `, el("button.link", { onclick: route }, "Show it"));
    return state === "arriving" && notice(view.document ? "Pages of a newer version have come, and are not assembled yet." : "Its pages are arriving.");
  });
  repeat(3000, left, async () => {
    const row = (await api(`live?${new URLSearchParams({ id })}`).catch(() => null))?.documents[0];
    if (row) news.update(row.state, row.revision);
  });
  return el("div", news, new DocumentView(view, query.get("tab"), (tab) => history.replaceState(null, "", documentLink(id, tab))).root);
}

const documentLink = (id, tab) => `#/document?${new URLSearchParams(tab ? { id, tab } : { id })}`;
