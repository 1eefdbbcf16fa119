// The filters of a document or a report.
"use strict";

const plain = (text) => text.toLowerCase().replace(/[‘’]/g, "'").replace(/[“”]/g, '"').replace(/\s+/g, " ").trim();

// termsOf gives the words of a search, and its phrases in quotes.
const termsOf = (search) => [...plain(search).matchAll(/"([^"]+)"|[^\s"]+/g)].map(([all, phrase]) => phrase ?? all);

const withAll = (values) => [["", "All"], ...values.map((value) => [value, value])];

// riskOptions offers each of some risks once.
function riskOptions(risks) {
  const names = new Map(risks.map((risk) => [risk.id, shortened(`${risk.id} ${risk.description ?? ""}`, 70)]));
  return [["", "All"], ...[...names].sort(([a], [b]) => a.localeCompare(b, "en", { numeric: true }))];
}

class Filters {
  static none = { q: "", kind: "", topic: "", risk: "", confidence: "" };

  // values may have other names too, as an address does.
  constructor(values = {}) {
    this.values = Object.fromEntries(Object.keys(Filters.none).map((name) => [name, values[name] ?? ""]));
  }

  get any() {
    return Object.values(this.values).some((value) => value.trim() !== "");
  }

  // item is a snippet or a provision, with its text.
  pass(item) {
    const { q, kind, topic, risk, confidence } = this.values;
    if (kind && item.kind !== kind) return false;
    if (topic && item.topic !== topic) return false;
    if (risk && !item.risks?.some((own) => own.id === risk)) return false;
    if ((item.confidence ?? 1) < Number(confidence)) return false;
    const text = q && plain(`${item.citation ?? ""} ${item.text}`);
    return termsOf(q).every((term) => text.includes(term));
  }

  // controls offers the kinds, topics and risks that items have, and calls changed after each change.
  controls(items, changed) {
    const { q, kind, topic, risk, confidence } = this.values;
    const set = (name) => (value) => {
      this.values[name] = value;
      changed();
    };
    const options = (name) => withAll([...new Set(items.map((item) => item[name]))].filter(Boolean).sort());
    const risks = items.flatMap((item) => item.risks ?? []);
    const levels = [50, 70, 80, 90].map((level) => [String(level / 100), `${level}% or more`]);
    return [
      searchBox("Search", "Words in a provision", q, set("q")),
      choice("Kind", options("kind"), kind, set("kind")),
      choice("Topic", options("topic"), topic, set("topic")),
      (risks.length > 0 || risk) && choice("Risk", riskOptions(risks), risk, set("risk")),
      choice("Confidence", [["", "Any"], ...levels], confidence, set("confidence")),
    ];
  }
}
