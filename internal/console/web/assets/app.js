// The routes, signing in, and the theme.
"use strict";

const main = document.getElementById("main");
const waiting = (text = "Loading…") => el("p.waiting", { role: "status" }, text);

// part redraws only when its data changes, and leaves the keyboard on the link where it was.
function part(name, draw) {
  const node = el(name);
  let last;
  node.update = (...data) => {
    if (last === (last = JSON.stringify(data))) return;
    const link = node.contains(document.activeElement) && document.activeElement.href;
    fill(node, draw(...data));
    if (link) [...node.querySelectorAll("a")].find((a) => a.href === link)?.focus({ preventScroll: true });
  };
  return node;
}

// repeat calls work while the page is seen, until the reader has left it.
async function repeat(ms, left, work) {
  for (; !left.aborted; await new Promise((wake) => setTimeout(wake, ms))) if (!document.hidden) await work();
}

async function api(path, options) {
  const response = await fetch(`api/${path}`, options).catch(() => {
    throw new Error("The console's process does not answer.");
  });
  const body = await response.json().catch(() => null);
  if (response.ok && body) return body;
  throw Object.assign(new Error(body?.error ?? `The console answered ${response.status}.`), { status: response.status });
}

function failure(error, again) {
  const title = { 404: "Not found", 413: "Too large", 422: "That file can't be read", 429: "Busy" }[error.status] ?? "That didn't work";
  return el("div.empty.bad", { role: "alert" }, el("h2", title), el("p", error.message), again && el("button.button", { onclick: again }, "Try again"));
}

function signIn() {
  const token = el("input", { type: "password", required: true, autocomplete: "current-password" }), refusal = el("p.refusal", { role: "alert" });
  const onsubmit = (event) => {
    event.preventDefault();
    api("session", { method: "POST", body: token.value }).then(route, (error) => fill(refusal, error.status === 401 ? "That is not the console's token." : error.message));
  };
  return el("form.sign-in", { onsubmit }, el("h1", "Sign in"), el("label", el("span", "The console's token"), token), el("button.button", "Sign in"), refusal);
}

// A page is a function of the address's query, and of a signal that the reader has left it.
const pages = new Map([["/", livePage], ["/document", documentPage], ["/try", tryPage]]);
let visit;

async function route() {
  const first = !visit;
  visit?.abort();
  const { signal } = (visit = new AbortController());
  const [, path, query] = (location.hash.slice(1) || "/").match(/^([^?]*)\??(.*)/s);
  for (const link of document.querySelectorAll(".top nav a")) link.setAttribute("aria-current", link.hash === `#${path}`);
  fill(main, waiting());
  let page;
  try {
    page = await (pages.get(path) ?? livePage)(new URLSearchParams(query), signal);
  } catch (error) {
    page = error.status === 401 ? signIn() : failure(error, route);
  }
  if (signal.aborted) return;
  fill(main, page);
  document.title = dotted(path === "/try" ? "Try it" : main.querySelector("h1")?.firstChild.textContent, "regstream");
  scrollTo(0, 0);
  (main.querySelector(".sign-in input") ?? (first ? null : main))?.focus({ preventScroll: true });
}

function useTheme(chosen) {
  const dark = chosen ? chosen === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  document.documentElement.style.colorScheme = chosen ?? "";
  fill(document.getElementById("theme"), dark ? "Light theme" : "Dark theme").onclick = () => {
    localStorage.theme = dark ? "light" : "dark";
    useTheme(localStorage.theme);
  };
}

document.getElementById("skip").onclick = () => main.focus();
addEventListener("hashchange", route);
matchMedia("(prefers-color-scheme: dark)").onchange = () => useTheme(localStorage.theme);
useTheme(localStorage.theme);
route();
