// A document's outline: the headings of its tree. It is one stop for Tab, and the arrow keys move within it.
"use strict";

// headingsOf falls back on the numbered paragraphs at the top of a tree that has no headings.
function headingsOf(reading) {
  const headings = reading.clauses.filter((c) => c.role === "heading" && !c.row);
  return headings.length > 0 ? headings : reading.clauses.filter((c) => c.number && !c.parent && c.role === "paragraph");
}

class Outline {
  links = new Map(); // by clause

  constructor(reading) {
    for (const c of headingsOf(reading)) this.links.set(c, el("a", { tabindex: -1 }, shortened(c.text, 110)));
    const entries = [...this.links].map(([c, link]) => el("li", { "data-depth": Math.min(c.depth, 3) }, link));
    this.list = el("ol", { onkeydown: (event) => this.move(event), onclick: () => this.fold() }, entries);
    this.details = el("details", { open: !isNarrow() },
      el("summary", "Outline"), entries.length > 0 ? this.list : el("p", "No headings were found."));
    const hint = (keys, name) => el("span", [...keys].map((key) => el("kbd", key)), ` ${name}`);
    const hints = el("p.keys", hint("jk", "provisions"), hint("/", "search"), hint("o", "outline"));
    this.root = el("nav.outline", { "aria-label": "Outline" }, this.details, hints);
    this.root.enter = () => {
      this.details.open = true;
      this.stop?.focus();
    };
    this.stopAt(this.links.values().next().value);
  }

  stopAt(link) {
    if (!link) return;
    if (this.stop) this.stop.tabIndex = -1;
    this.stop = link;
    link.tabIndex = 0;
  }

  fold() {
    if (isNarrow()) this.details.open = false;
  }

  move(event) {
    const links = [...this.links.values()];
    const at = links.indexOf(event.target);
    const link = links[{ ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: links.length - 1 }[event.key]];
    if (!link) return;
    event.preventDefault();
    this.stopAt(link);
    link.focus();
  }

  // update gives the links the filters, and dims the sections in which those leave nothing.
  update(cards) {
    const shown = cards.filters.any && new Set(chosenClauses(cards));
    for (const [c, link] of this.links) {
      link.href = addressWith({ at: c.id });
      link.classList.toggle("dimmed", shown && !shown.has(c));
    }
  }

  // mark shows which section a clause is in.
  mark(clause) {
    while (clause && !this.links.has(clause)) clause = clause.parent;
    const link = this.links.get(clause);
    this.list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    if (!link || this.list.contains(document.activeElement)) return;
    link.ariaCurrent = "location";
    this.stopAt(link);
    const top = link.offsetTop - this.list.scrollTop;
    if (top < 0 || top > this.list.clientHeight - 40) this.list.scrollTop += top - this.list.clientHeight / 2;
  }
}
