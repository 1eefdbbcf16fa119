// The address says what is shown, so that it can be copied. Its entry in the history also has the exact place, for Back.
"use strict";

const main = document.getElementById("main");

// here gives the address's path, and its query as an object.
function here() {
  const [, path, query] = (location.hash.slice(1) || "/").match(/^([^?]*)\??(.*)/s);
  return { path, query: Object.fromEntries(new URLSearchParams(query)) };
}

// queryOf leaves out what is empty.
function queryOf(values) {
  const given = Object.entries(values).filter(([, value]) => value != null && value !== "" && value !== false);
  return given.length > 0 ? `?${new URLSearchParams(given)}` : "";
}

const address = (path, values = {}) => `#${path}${queryOf(values)}`;
const documentAddress = (id, values) => address("/document", { id, ...values });

function addressWith(changes) {
  const { path, query } = here();
  return address(path, { ...query, ...changes });
}

// linkWith is a link to this address with some changes. It keeps up with the address.
function linkWith(changes, ...text) {
  const link = el("a.relative", { href: addressWith(changes) }, text);
  link.changes = changes;
  return link;
}

// remember changes the address to match the screen, with no new entry in the history.
function remember(changes) {
  history.replaceState(history.state, "", addressWith(changes));
  for (const link of document.querySelectorAll("a.relative")) link.href = addressWith(link.changes);
}

// visit goes to an address, with a new entry in the history.
function visit(href) {
  savePlace();
  if (href === location.hash) history.replaceState(null, "", href);
  else history.pushState(null, "", href);
  return route();
}

// byKey finds an element by its data-key, which is the same each time that it is drawn.
const byKey = (key) => (key ? document.querySelector(`main [data-key="${CSS.escape(key)}"]`) : null);

// savePlace notes an element and how far down the window it is. A distance from the top of the page would not do: a long
// document is laid out only where it is seen, and a list gains rows.
function savePlace() {
  if (main.ariaBusy === "true" || !isSignedIn) return;
  shown?.page.leaving?.();
  const focused = document.activeElement.closest("[data-key]");
  const anchor = focused && isInView(focused) ? focused : firstInView("main [data-key]");
  const place = {
    key: scrollY > 0 ? anchor?.dataset.key : null,
    top: anchor?.getBoundingClientRect().top,
    scrolled: scrollY,
    focus: focused?.dataset.key,
  };
  history.replaceState({ place }, "");
}

function restorePlace({ key, top, scrolled, focus }) {
  const anchor = byKey(key);
  if (anchor) holdAt(anchor, top);
  else scrollTo(0, scrolled);
  const focused = byKey(focus);
  const stop = focused?.closest("[data-stop]") ?? focused?.querySelector("a");
  (stop ?? main).focus({ preventScroll: true });
}

let resting;

function savePlaceSoon() {
  clearTimeout(resting);
  resting = setTimeout(savePlace, 150);
}

history.scrollRestoration = "manual";
addEventListener("scroll", savePlaceSoon, { passive: true });
addEventListener("focusin", (event) => event.target.matches("[data-stop]") && savePlaceSoon());

document.addEventListener("click", (event) => {
  const link = event.target.closest('a[href^="#/"]');
  const opensElsewhere = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
  if (!link || opensElsewhere) return;
  event.preventDefault();
  savePlace(); // which may change where the link leads
  visit(link.getAttribute("href"));
});
