// A revision of a document, or a file that is tried, under its tabs. Its tab, filters and place are in the address.
"use strict";

// emptyView has the fields that an answer leaves out if they are empty.
const emptyView = () => ({
  provisions: [], clauses: [], warnings: [], cited_by: [], amended_by: [], risks: {}, outward: {},
});

class Viewer {
  body = el("div.body");
  toolbar = el("div.toolbar.sticky");
  tally = el("p.tally", { role: "status" });
  trouble = el("div.trouble");
  content = el("div");
  root = el("div");
  showings = 0;

  constructor(view) {
    this.view = Object.assign(view, { ...emptyView(), ...view });
    this.reading = new Reading(view);
    this.outline = new Outline(this.reading);
    this.tabs = this.tabNames();
    this.csv = view.document && downloadButton("Download CSV", this.trouble, () => this.askForCSV());
    this.layout = el("div.layout", this.outline.root, el("div", this.toolbar, this.body));
    this.tabBar = el("nav.tabs", { "aria-label": "Views" });
    fill(this.root, view.warnings.map((warning) => notice(warning)), amendedNotice(view), this.tabBar, this.content);
    if (view.pages) this.usePages(view.pages);
  }

  // tabNames starts with the tab that opens first.
  tabNames() {
    const { document: d, trial, pictures, cited_by: references, amended_by: amendments } = this.view;
    const pages = [["pages", "Pages"]];
    const text = [["text", "Text"], ["provisions", "Provisions"]];
    if (!d) return new Map(pages);
    const own = pictures ? [...pages, ...text] : [...text, ...pages];
    if (trial) return new Map(own);
    const mentions = references.length + amendments.length;
    const others = [["changes", "Changes"], ["mentions", mentions > 0 ? `Cited by (${number(mentions)})` : "Cited by"]];
    return new Map(d.state === "withdrawn" ? others : [...own, ...others]);
  }

  usePages(pages) {
    preparePages(this.reading, pages);
    this.pages = pages;
  }

  async show(query) {
    const tab = this.tabs.has(query.tab) ? query.tab : this.tabs.keys().next().value;
    const filters = new Filters(query);
    const isSame = tab === this.tab && JSON.stringify(filters) === JSON.stringify(this.filters);
    const showing = ++this.showings;
    if (isSame && this.layout.isConnected && byKey(query.at)) return; // the controls keep the filters that they have
    Object.assign(this, { tab, filters });
    this.drawTabs();
    if (tab === "mentions") return void fill(this.content, mentionsView(this.reading));
    if (tab === "pages" && this.pages || tab === "text" || tab === "provisions") return this.drawLayout(query.at);
    fill(this.content, waiting());
    const isWanted = () => showing === this.showings && here().query.id === this.view.id;
    try {
      if (tab === "changes") return await showChanges(this.content, this.view, query, isWanted);
      const pages = await api("pages", { id: this.view.id, revision: this.view.document?.revision });
      this.usePages(pages);
      if (isWanted()) this.drawLayout(query.at);
    } catch (error) {
      if (isWanted()) fill(this.content, failure(error, route));
    }
  }

  drawTabs() {
    fill(this.tabBar, [...this.tabs].map(([tab, name]) => {
      const link = linkWith({ tab, from: null, to: null, type: null }, name);
      link.ariaCurrent = String(tab === this.tab);
      link.dataset.key = `tab-${tab}`;
      return link;
    }));
  }

  get items() {
    return this.view.document ? this.view.provisions : this.pages.flatMap((page) => page.snippets);
  }

  drawLayout(at) {
    const controls = this.filters.controls(this.items, () => this.filtered());
    fill(this.toolbar, controls, this.tally, this.csv, this.trouble);
    fill(this.content, this.layout);
    this.draw(this.reading.clauseAt(at));
  }

  filtered() {
    remember({ ...this.filters.values, at: null });
    this.draw();
    scrollBy(0, Math.min(this.tabBar.getBoundingClientRect().bottom, 0));
  }

  draw(exception) {
    const cards = new Cards(this.reading, this.filters, exception);
    const drawn = this.tab === "pages" ? pageSheets(cards, this.pages) : treeText(cards, this.tab === "provisions");
    fill(this.body, drawn.length > 0 ? drawn : this.nothing());
    this.outline.update(cards);
    const passing = this.items.filter((item) => this.filters.pass(item));
    const all = count(this.items.length, this.view.document ? "provision" : "snippet");
    fill(this.tally, this.filters.any && [`${number(passing.length)} of ${all} `, linkWith(Filters.none, "Clear")]);
  }

  nothing() {
    if (this.filters.any) return empty("Nothing passes these filters");
    if (this.tab === "pages") return empty("Its pages have left Kafka", "The topic's retention has passed.");
    return empty("No provisions were found");
  }

  // askForCSV names the very provisions that are counted, of the revision that is on the screen.
  askForCSV() {
    const { id, trial, document: d, provisions } = this.view;
    const ids = provisions.filter((p) => this.filters.pass(p)).map((p) => p.id);
    const options = { method: "POST", body: JSON.stringify(ids) };
    if (trial) return request(`trials/${trial}/provisions.csv`, {}, options);
    return request("document.csv", { id, revision: d.revision }, options);
  }

  // arrive scrolls to a provision or a clause, or to the nearest thing that this tab has. It reports whether it did.
  arrive({ at }) {
    if (!this.layout.isConnected) return false;
    const c = this.reading.clauseAt(at);
    const node = byKey(at) ?? (c && (byKey(c.provision?.id) ?? byKey(pageKey(c.parts[0]?.page_number))));
    if (at && !c && !node) this.body.prepend(notice("This revision does not have the provision that the link names."));
    this.outline.mark(c);
    reveal(node);
    return Boolean(node);
  }

  // leaving puts in the address the provision that has the keyboard, or else what is at the top of the window.
  leaving() {
    if (!this.layout.isConnected) return;
    const active = document.activeElement;
    const focused = active.closest(".body [data-provision]") ?? active.closest(".body [data-key]");
    const isAtTop = this.body.getBoundingClientRect().top > coveredTop() + 20;
    const node = focused && isInView(seenAs(focused)) ? focused : !isAtTop && firstInView(".body [data-key]");
    const at = node ? node.dataset.key : null;
    remember({ at });
    this.outline.mark(this.reading.clauseAt(at));
  }
}

// aboutLine says what a document is, under its title.
function aboutLine({ id, document: d, about, provisions }) {
  const lacking = d?.missing_pages ?? [];
  const more = lacking.length > 12 ? " and more" : "";
  const lacks = lacking.length > 0 && `lacks page ${lacking.slice(0, 12).join(", ")}${more}`;
  const hasNoCount = d?.state === "incomplete" && !d.page_count;
  const hasText = d && d.state !== "withdrawn";
  const source = el("a", { href: about.url, rel: "noreferrer", target: "_blank" }, "source");
  return [
    dotted(about.title && id, about.publisher, about.jurisdiction,
      about.published_at && `published ${day(about.published_at)}`,
      hasText && d.page_count && count(d.page_count, "page"),
      hasNoCount ? "its publisher gave no page count" : lacks,
      hasText && count(provisions.length, "provision")),
    /^https?:\/\//i.test(about.url ?? "") && [" · ", source],
  ];
}
