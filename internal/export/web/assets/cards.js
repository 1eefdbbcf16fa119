// A provision as the views of a document draw it: its text with links, its labels, and what cites or amends it.
"use strict";

function similarLink(id, provision, asOf) {
  const href = address("/search", { like: id, provision, as_of: asOf });
  return el("p", el("a.similar", { href }, "Similar provisions"));
}

// Cards is made anew for each drawing, since its links carry the filters.
class Cards {
  marks = new Map();
  labelled = new Set();

  // exception is the clause that the reader has asked for, which is shown whatever the filters say.
  constructor(reading, filters, exception) {
    Object.assign(this, { reading, filters, exception });
    this.view = reading.view;
    this.passing = new Set(this.view.provisions.filter((p) => filters.pass(p)));
  }

  shows(provision) {
    return this.passing.has(provision) || (provision != null && provision === this.exception?.provision);
  }

  addressOf(provision, reference) {
    const [at] = this.reading.targetsOf(reference);
    if (at) return addressWith({ at });
    const target = this.view.outward[`${provision.id}/${reference.start}`];
    return target && documentAddress(target.id, { cite: target.cite });
  }

  // text draws a piece of a provision, given as an array of code points.
  text(provision, chars) {
    if (!this.marks.has(provision)) {
      this.marks.set(provision, new Marks(provision, annotations(provision, (r) => this.addressOf(provision, r))));
    }
    return this.marks.get(provision).draw(chars);
  }

  // begin gives the attributes of a provision's first piece, which has its labels, and null for a later one.
  begin(p) {
    if (this.labelled.has(p)) return null;
    this.labelled.add(p);
    return { "data-kind": p.kind ?? "", "data-key": p.id, "data-provision": true, "data-stop": true, tabindex: -1 };
  }

  card(p, body, more = {}) {
    const attributes = this.begin(p);
    if (!attributes) {
      const start = el("a", { href: addressWith({ at: p.id }) }, p.citation || "A provision");
      return el("div.snippet", { "data-kind": p.kind ?? "", ...more }, el("div.text", { dir: "auto" }, body),
        el("div.note", el("p", start, ", continued")));
    }
    return el("div.snippet", { ...attributes, ...more },
      el("div.text", { dir: "auto" }, body, this.amendments(p.id)), this.note(p));
  }

  note(p) {
    const isSearchable = this.view.status?.revision === p.revision; // a search looks at the latest revision
    return note(p, addressWith({ at: p.id }),
      !this.passing.has(p) && el("p.exception", "The filters hide this provision. It is not counted or downloaded."),
      isSearchable && similarLink(this.view.id, p.id),
      this.citedBy(p.id));
  }

  citedBy(id) {
    const most = 4;
    const mentions = this.reading.citedBy.get(id) ?? [];
    const links = mentions.map((mention) => (mention.document_id ? sourceLink(mention)
      : el("a", { href: addressWith({ at: mention.provision_id }) }, mention.citation || "a provision")));
    const listed = (shown) => shown.map((link, i) => [i > 0 && "; ", link]);
    const showAll = () => {
      fill(line, "Cited by ", listed(links));
      links[most].focus();
    };
    const more = links.length - most;
    const rest = more > 0 && [" and ", el("button.link", { onclick: showAll }, `${more} more`)];
    const line = links.length > 0 && el("p.cited", "Cited by ", listed(links.slice(0, most)), rest);
    return line;
  }

  amendments(id) {
    return (this.reading.amendedBy.get(id) ?? []).map(amendment);
  }
}
