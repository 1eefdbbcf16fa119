// Try it: a file's provisions, with nothing published.
"use strict";

let tried; // the last file's view, which outlasts a visit to another page

function tryPage(_, left) {
  const result = el("div", tried?.root);
  const read = async (file) => {
    if (!file) return;
    fill(result, waiting(`Reading ${file.name}…`));
    try {
      tried = new DocumentView(await api(`trials?${new URLSearchParams({ name: file.name })}`, { method: "POST", body: file }));
      fill(result, tried.root);
    } catch (error) {
      if (error.status === 401) return route();
      fill(result, failure(error));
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
