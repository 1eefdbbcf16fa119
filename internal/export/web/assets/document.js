// The page of a published document.
"use strict";

function revisionName({ revision, published_at: published, version, state }) {
  const name = version?.slice(0, /^[0-9a-f]{32}$/.test(version) ? 7 : 30);
  return dotted(`Revision ${revision}`, state === "withdrawn" ? state : dotted(day(published), name));
}

function revisionChoice({ document: d, revisions, status }) {
  if (!d) return null;
  const options = revisions.toReversed().map((r) => [String(r.revision), revisionName(r)]);
  const chosen = (value) => {
    const isLatest = Number(value) === status.revision;
    visit(addressWith({ revision: isLatest ? null : value, from: null, to: null }));
  };
  return choice("Revision", options, String(d.revision), chosen);
}

// documentNews tells of what has come since the revision on the screen.
function documentNews(view) {
  const shownRevision = view.document?.revision ?? 0;
  return part("div", ({ revision, state, held }) => [
    revision > shownRevision && notice(
      shownRevision === 0 ? "It is now assembled. "
        : `This is revision ${shownRevision}. Revision ${revision} is the latest. `,
      linkWith({ revision: null, from: null, to: null }, "Show it")),
    state === "arriving" && notice(
      view.document ? "Pages of a newer version have come, and are not assembled yet." : "Its pages are arriving."),
    held && notice(`The last version that came is held: ${held.message}. `,
      el("a", { href: address("/held", { q: view.id }) }, "What to do")),
  ]);
}

async function documentPage(query, left) {
  const view = await api("document", { id: query.id, revision: query.revision, cite: query.cite });
  if (left.aborted) return null;
  if (query.cite) remember({ cite: null, at: view.cited });
  if (query.cite && !view.cited) (view.warnings ??= []).push(`No ${query.cite} was found in this document.`);
  const viewer = new Viewer(view);
  const news = documentNews(view);
  const shownRevision = view.document?.revision ?? 0;
  let latest = view.status.revision;
  news.update(view.status);
  repeat(3000, left, async () => {
    const status = await api("status", { id: view.id }).catch(() => null);
    if (!status || left.aborted) return;
    latest = status.revision;
    // An address with no revision means the latest, which this one no longer is.
    if (latest > shownRevision && shownRevision > 0) remember({ revision: shownRevision });
    news.update(status);
  });

  const state = shownRevision < latest ? "superseded" : view.document?.state ?? view.status.state;
  const heading = title([el("bdi", view.about.title || view.id), badge(state)], aboutLine(view));
  const page = el("div", el("div.heading.top-heading", heading, revisionChoice(view)), news, viewer.root);
  page.takes = (other) => other.id === view.id && !other.cite && Number(other.revision ?? latest) === shownRevision;
  page.show = (other) => viewer.show(other);
  page.arrive = (other) => viewer.arrive(other);
  page.leaving = () => viewer.leaving();
  await viewer.show(here().query);
  return page;
}
