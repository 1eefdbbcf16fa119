// Try it: a file's provisions, with nothing published.
"use strict";

const result = el("div"); // it outlasts a visit to another page

function tryPage(_, left) {
  const read = async (file) => {
    if (!file) return;
    fill(result, waiting(`Reading ${file.name}…`));
    try {
      fill(result, new DocumentView(await api(`trials?${new URLSearchParams({ name: file.name })}`, { method: "POST", body: file })).root);
    } catch (error) {
      fill(result, error.status !== 401 && failure(error));
      if (error.status === 401) route();
    }
    input.value = "";
  };
  const input = el("input", { type: "file", onchange: () => read(input.files[0]) });
  const zone = el("label.drop", input, el("b", "Drop a regulation here, or choose a file"),
    el("span", "PDF, Word, HTML, XML, text or Markdown, of up to 32 MiB and 1,000 pages. Nothing is published."));
  for (const type of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(type, (event) => {
      event.preventDefault();
      zone.classList.toggle("over", type === "dragover");
      if (type === "drop") read(event.dataTransfer.files[0]);
    }, { signal: left });
  }
  return el("div.try", zone, result);
}
