// A page that lists what some filters find. The filters and the page of results are in the address.
"use strict";

class Listing {
  results = el("div.results");
  asked = 0;

  // path is the API's. draw(answer, query) gives the results.
  constructor(path, query, left, draw) {
    Object.assign(this, { path, query, left, draw });
  }

  async load() {
    const own = ++this.asked;
    const query = { ...this.query };
    let drawn;
    this.results.ariaBusy = "true";
    try {
      const answer = await api(this.path, query, { signal: this.left });
      drawn = [this.draw(answer, query), pager(answer, query)];
    } catch (error) {
      drawn = failure(error, () => this.load());
    }
    if (own !== this.asked) return;
    fill(this.results, drawn);
    this.results.ariaBusy = "false";
  }

  set(name) {
    return (value) => {
      if (this.left.aborted) return;
      this.query = { ...this.query, [name]: value, after: null };
      remember({ [name]: value, after: null });
      this.load();
    };
  }

  text(name, label, placeholder) {
    return searchBox(label, placeholder, this.query[name] ?? "", this.set(name));
  }

  choice(name, label, options) {
    return choice(label, options, this.query[name] ?? "", this.set(name));
  }

  date(name, label) {
    const input = el("input", { type: "date", value: this.query[name], onchange: () => this.set(name)(input.value) });
    return el("label", el("span", label), input);
  }

  // more folds away the filters that are seldom used, unless one of them is in force.
  more(names, ...controls) {
    const open = names.some((name) => this.query[name]);
    return el("details.more", { open }, el("summary", "More filters"), el("div.toolbar", controls));
  }
}

// downloads saves all that some filters find. path is the API's.
function downloads(path, filters, tally) {
  const trouble = el("div.trouble");
  const save = (format, name) => downloadButton(name, trouble, () => request(`${path}.${format}`, filters));
  return el("div.toolbar",
    el("p.tally", { role: "status" }, tally), save("csv", "Download CSV"), save("xlsx", "Download for Excel"), trouble);
}

// tallyOf counts what is on a page of results.
function tallyOf(items, noun, { next }, { after }) {
  return next || after ? `${count(items.length, noun)} on this page` : count(items.length, noun);
}

function pager({ next }, { after }) {
  return (next || after) && el("nav.pager", { "aria-label": "Pages of results" },
    after && linkWith({ after: null }, "First page"),
    next && linkWith({ after: next }, "Next page"));
}
