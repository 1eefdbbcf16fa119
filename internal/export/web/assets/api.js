// Requests to the console's process.
"use strict";

// request gives a response that succeeded. Its error has the status of one that did not.
async function request(path, values = {}, options = {}) {
  const response = await fetch(`api/${path}${queryOf(values)}`, options).catch(() => {
    throw new Error("The console's process does not answer.");
  });
  if (response.ok) return response;
  const body = await response.json().catch(() => null);
  const error = new Error(body?.error ?? `The console answered ${response.status}.`);
  error.status = response.status;
  if (error.status === 401 && path !== "session") askToSignIn();
  throw error;
}

async function api(path, values, options) {
  const response = await request(path, values, options);
  return response.json().catch(() => {
    throw new Error("The console's answer was cut short.");
  });
}

// repeat calls work after each pause while the page is seen, until the reader has left it.
async function repeat(ms, left, work) {
  for (;;) {
    await new Promise((wake) => setTimeout(wake, ms));
    if (left.aborted) return;
    if (!document.hidden) await work();
  }
}

function failure(error, again) {
  const titles = { 400: "Check the filters", 404: "Not found", 413: "Too large", 429: "Busy" };
  return el("div.empty.bad", { role: "alert" },
    el("h2", titles[error.status] ?? "That didn't work"),
    el("p", error.message),
    again && error.status !== 400 && el("button.button", { onclick: again }, "Try again"));
}

function fileName(response) {
  const header = response.headers.get("Content-Disposition");
  const encoded = header.match(/filename\*=utf-8''(.+)/i);
  return encoded ? decodeURIComponent(encoded[1]) : header.match(/filename="?([^"]+)/)[1];
}

// downloadButton saves the response that ask() gives. If there is none, it says why in trouble, and the page stays.
function downloadButton(text, trouble, ask) {
  const onclick = async () => {
    if (button.ariaBusy === "true") return;
    button.ariaBusy = "true";
    fill(trouble);
    try {
      const response = await ask();
      const href = URL.createObjectURL(await response.blob());
      el("a", { href, download: fileName(response) }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60e3);
    } catch (error) {
      fill(trouble, alarm(`The download failed. ${error.message}`));
    }
    button.ariaBusy = "false";
  };
  const button = el("button.button.download", { onclick }, text);
  return button;
}
