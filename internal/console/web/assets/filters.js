// The filters of a document or a report. view.go applies the same to the CSV.
"use strict";

class Filters {
  kind = "";
  topic = "";
  risk = "";
  confidence = "0";
  q = "";

  get any() {
    return Boolean(this.kind || this.topic || this.risk || this.q.trim() || Number(this.confidence));
  }

  // item is a snippet or a provision, with its text.
  pass(item) {
    return (!this.kind || item.kind === this.kind) && (!this.topic || item.topic === this.topic) &&
      (!this.risk || item.risks.some((risk) => risk.id === this.risk)) && (item.confidence ?? 1) >= Number(this.confidence) && (!this.q || plain(item.text).includes(plain(this.q)));
  }

  // controls offers the kinds and topics that items have, and calls changed after each change.
  controls(items, changed) {
    const set = (name) => (value) => {
      this[name] = value;
      changed();
    };
    const options = (name) => [["", "All"], ...[...new Set(items.map((item) => item[name]))].filter(Boolean).sort().map((v) => [v, v])];
    const risks = [...new Map(items.flatMap((item) => item.risks ?? []).map((r) => [r.id, `${r.id} ${r.description ?? ""}`.slice(0, 70)]))];
    let typing;
    const search = el("input", {
      type: "search", value: this.q, placeholder: "Words in a provision",
      oninput: () => {
        clearTimeout(typing);
        typing = setTimeout(set("q"), 200, search.value);
      },
    });
    return [
      el("label.wide", el("span", "Search"), search),
      choice("Kind", options("kind"), this.kind, set("kind")),
      choice("Topic", options("topic"), this.topic, set("topic")),
      risks.length > 0 && choice("Risk", [["", "All"], ...risks.sort(([a], [b]) => a.localeCompare(b, "en", { numeric: true }))], this.risk, set("risk")),
      choice("Confidence", [["0", "Any"], ...[50, 70, 80, 90].map((n) => [String(n / 100), `${n}% or more`])], this.confidence, set("confidence")),
    ];
  }
}
