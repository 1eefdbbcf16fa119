// What did not go through: dead letters, and held versions.
"use strict";

const command = (text) => el("code", text);

// quotedForShell makes an id safe to paste.
const quotedForShell = (text) => (/^\w[\w./-]*$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);

const onlyPublisher = "Only the publisher can mend this. It must correct the record and send it again.";
const beforeRedrive = new Map([
  ["unknown_schema", "Store the writer's schema, or set registry.url"],
  ["page_too_large", "Raise limits.page_bytes"],
  ["output_too_large", "Raise max_message_bytes and the topic's limit"],
  ["timeout", "Raise the time limit that the message names"],
  ["panic", "Report it. When it is mended, upgrade the service"],
  ["model_error", "Mend the model"],
]);

function letterAdvice({ reason, truncated, source_offset: offset }) {
  if (reason === "undecodable" || reason === "invalid_page") return onlyPublisher;
  const first = beforeRedrive.get(reason) ?? "Mend the cause";
  if (truncated && offset < 0) return `${first}. The event then comes with the next revision.`;
  if (truncated) return `${first}. The letter does not hold the whole record, so the publisher must send it again.`;
  return [`${first}, and then run `, command(`regstream redrive --reason ${quotedForShell(reason)} --republish`)];
}

function letterCard(letter) {
  const { document_id: id, is_known: isKnown, page_number: page } = letter;
  const { source_topic: topic, source_partition: partition, source_offset: offset } = letter;
  const isPlaceNews = offset >= 0 && !letter.message.includes(topic);
  const name = isKnown ? el("a", { href: documentAddress(id) }, el("bdi", id)) : el("bdi", id || "No document id");
  return el("section.sheet.result.letter", { "data-key": letter.id, "data-stop": true, tabindex: -1 },
    el("header", el("h2", badge(letter.reason), name, page > 0 && `, page ${page}`), when(letter.time)),
    el("p.message", letter.message),
    el("p.advice", letterAdvice(letter)),
    isPlaceNews && el("p.advice", `From ${topic}, partition ${partition}, offset ${offset}`));
}

// counted draws a list under its count. It says that there is none only if the index has all that Kafka has.
function counted(cards, { total, problem }, noun, none) {
  const trouble = problem && alarm(`This list may be short. ${problem}`);
  if (cards.length === 0) return trouble || empty(none);
  return [trouble, el("p.tally", { role: "status" }, count(total, noun)), cards];
}

async function lettersPage(query, left) {
  const draw = (answer, { q, reason }) => {
    const none = q || reason ? "No dead letter matches" : "No record was refused";
    return counted(answer.letters.map(letterCard), answer, "dead letter", none);
  };
  const list = new Listing("letters", query, left, draw);
  await list.load();
  return el("div",
    title("Dead letters", "Records that the service could not process, the newest first. Redriven ones stay here."),
    el("div.toolbar.main-filters", list.text("q", "Search", "A document's id, or words"),
      list.choice("reason", "Reason", withAll(["undecodable", "invalid_page", ...beforeRedrive.keys()]))),
    list.results);
}

const heldAdvice = new Map([
  ["unrelated", () => ["Check its id. If it really is the new text, publish it again with ", command("--replace")]],
  ["older", () => "If it is the later text, publish it again with a later date, or with none."],
  ["mixed", () => ["Publish the right version again, with a ", command("publication_id")]],
  ["failed", (id) => ["Its pages are ", el("a", { href: address("/letters", { q: id }) }, "dead letters"),
    ". Mend the cause, and redrive them."]],
]);

function heldCard({ id, title: name, revision, held, updated }) {
  const link = el("a", { href: documentAddress(id) }, el("bdi", name || id));
  const stands = revision > 0 ? `Revision ${revision} still stands.` : "The document has no revision yet.";
  return el("section.sheet.result.letter", { "data-key": id, "data-stop": true, tabindex: -1 },
    el("header", el("h2", badge(held.reason), link), when(updated)),
    el("p.message", held.message),
    el("p.advice", heldAdvice.get(held.reason)?.(id)),
    el("p.advice", dotted(id, held.version && `version ${shortened(held.version, 40)}`, stands)));
}

async function heldPage(query, left) {
  const draw = (answer, { q }) => {
    const none = q ? "No held version matches" : "No version is held";
    return counted(answer.documents.map(heldCard), answer, "held version", none);
  };
  const list = new Listing("held", query, left, draw);
  await list.load();
  return el("div",
    title("Held versions", "Versions that came and did not take effect. A hold ends when a later version goes through."),
    el("div.toolbar.main-filters", list.text("q", "Search", "An id, a title or a publisher")),
    list.results);
}
