// The changes of every document, the newest first.
"use strict";

const periods = [["1d", "A day"], ["7d", "A week"], ["30d", "30 days"], ["365d", "A year"], ["all", "All time"]];

// revisionHeading stands above the changes of one revision.
function revisionHeading({ document_id: id, revision, title: name, jurisdiction, detected_at: detected }) {
  const redlineAddress = documentAddress(id, { tab: "changes", from: revision - 1, to: revision });
  return el("div.heading",
    el("h2", el("a", { href: redlineAddress }, el("bdi", name || id))),
    el("p", dotted(jurisdiction, `revision ${revision}`), detected && [" · ", when(detected)]));
}

function changeList(answer, query) {
  const { changes, notes, risks, first } = answer;
  const revisions = runsOf(changes, (change) => `${change.revision} ${change.document_id}`);
  const hint = query.first_versions ? "Try a longer time or fewer filters." : "First versions are left out.";
  return [
    notes.map((text) => notice(text)),
    changes.length === 0 && empty("No change matches", hint),
    changes.length > 0 && downloads("feed", { ...query, after: first }, tallyOf(changes, "change", answer, query)),
    revisions.map((own) => [revisionHeading(own[0]), own.map((change) => redline(change, change.revision - 1, risks))]),
  ];
}

async function feedPage(query, left) {
  const list = new Listing("feed", { since: "7d", ...query }, left, changeList);
  const [offers] = await Promise.all([api("offers"), list.load()]);
  const firstVersions = list.choice("first_versions", "First versions", [["", "Left out"], ["true", "Included"]]);
  const { first, rest } = commonFilters(list, offers, firstVersions);
  const words = list.text("q", "Search", "Words in the old or new text");
  return el("div.changes",
    title("Changes", "What has changed in every document, the newest first."),
    el("div.toolbar.main-filters", words, list.choice("since", "Looking back", periods), first),
    rest, list.results);
}
