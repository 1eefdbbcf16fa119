// Try it: the provisions of the reader's own files, with nothing published. They are read one at a time, in turn.
"use strict";

const trials = []; // they outlast a visit to another page
const trialList = el("ul.trials");

const stages = {
  waiting: "Waiting for another file", receiving: "Uploading", parsing: "Opening", assembling: "Assembling",
};

class Trial {
  ticket = crypto.getRandomValues(new Uint32Array(2)).join("-");
  cancelling = new AbortController();
  status = el("span.status", "Waiting");
  progress = el("progress", { hidden: true });
  isPending = true;

  constructor(file) {
    this.file = file;
    this.name = file.name;
    this.label = el("b", file.name);
    this.cancel = el("button.link", { onclick: () => this.stop(), "aria-label": `Cancel ${file.name}` }, "Cancel");
    this.row = el("li", this.label, this.status, this.progress, this.cancel);
  }

  stop() {
    this.cancelling.abort();
    this.end("Cancelled");
  }

  end(...status) {
    this.isPending = false;
    this.file = null;
    this.progress.remove();
    this.cancel.remove();
    fill(this.status, status);
  }

  async watch() {
    const progress = await api("trials/progress", { ticket: this.ticket }).catch(() => null);
    if (!progress || !this.isPending) return;
    const { stage, done, pages } = progress;
    fill(this.status, stages[stage] ?? `Read ${number(done)} of ${count(pages, "page")}`);
    if (pages > 0) this.progress.value = done / pages;
  }

  // read leaves the file pending if the reader must sign in first.
  async read() {
    const reading = new AbortController();
    fill(this.status, "Uploading");
    this.progress.hidden = false;
    repeat(300, reading.signal, () => this.watch());
    try {
      await api("session"); // a refusal in the middle of an upload may come as a broken connection
      const options = { method: "POST", body: this.file, signal: this.cancelling.signal };
      this.viewer = new Viewer(await api("trials", { name: this.name, ticket: this.ticket }, options));
      this.end(count(this.viewer.view.provisions.length, "provision"));
      fill(this.label, el("a", { href: address("/try", { file: this.ticket }) }, this.name));
    } catch (error) {
      if (error.status === 401) askToSignIn();
      else if (this.isPending) this.end(el("span.refusal", { role: "alert" }, error.message));
    } finally {
      reading.abort();
    }
  }
}

let isReading = false;
let opensNext = false; // the next file that is read is shown

async function readTrials() {
  if (isReading) return;
  isReading = true;
  for (let next; isSignedIn && (next = trials.find((trial) => trial.isPending));) {
    await next.read();
    if (!next.viewer || !opensNext || here().path !== "/try") continue;
    opensNext = false;
    visit(address("/try", { file: next.ticket }));
  }
  isReading = false;
}

function addTrials(files) {
  opensNext ||= !trials.some((trial) => trial.isPending);
  for (const file of files) {
    trials.push(new Trial(file));
    trialList.append(trials.at(-1).row);
  }
  if (here().path === "/try" && isSignedIn) readTrials();
  else visit(address("/try"));
}

function dropZone() {
  const onchange = () => {
    addTrials([...input.files]);
    input.value = "";
  };
  const input = el("input", { type: "file", multiple: true, onchange });
  return el("label.drop", input, el("b", "Drop regulations here, or choose files"),
    el("span", "PDF, Word, HTML, XML, text or Markdown, of up to 32 MiB and 1,000 pages each. Nothing is published."));
}

async function tryPage(query) {
  readTrials();
  const viewer = trials.find((trial) => trial.ticket === query.file)?.viewer;
  for (const trial of trials) trial.row.ariaCurrent = String(trial.ticket === query.file);
  const page = el("div.try", dropZone(), trialList);
  if (!viewer) {
    page.prepend(el("h1.unseen", "Try it"));
    if (query.file) page.append(notice("A file stays only in the tab that it was dropped in. Drop it in again."));
    return page;
  }
  page.append(title(el("bdi", viewer.view.about.title || viewer.view.id), aboutLine(viewer.view)), viewer.root);
  page.takes = (other) => other.file === query.file;
  page.show = (other) => viewer.show(other);
  page.arrive = (other) => viewer.arrive(other);
  page.leaving = () => viewer.leaving();
  await viewer.show(query);
  return page;
}

// A file may be dropped on any page. Left to itself, the browser would open it in the console's place.
for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    document.querySelector(".drop")?.classList.toggle("over", type === "dragover");
    if (type === "drop") addTrials([...event.dataTransfer.files]);
  });
}
