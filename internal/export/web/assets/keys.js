// Moving about: j and k step through whatever is marked as a stop, / goes to the search and o to the outline.
"use strict";

const isNarrow = () => matchMedia("(max-width: 860px)").matches;

// coveredTop is how much of the window's top is hidden by a toolbar that stays there.
function coveredTop() {
  const toolbar = document.querySelector(".toolbar.sticky");
  return toolbar && !isNarrow() ? toolbar.offsetHeight : 0;
}

// firstInView gives the first element that is not above the window. It measures nothing in a part that is not laid out.
function firstInView(selector) {
  const top = coveredTop() + 16;
  const reaches = (node) => node.getBoundingClientRect().bottom > top;
  const isReached = (node) => reaches(node.closest(".lazy") ?? node) && reaches(node);
  return [...document.querySelectorAll(selector)].find(isReached);
}

function isInView(node) {
  const box = node.getBoundingClientRect();
  return box.bottom > coveredTop() && box.top < innerHeight;
}

let holding;

// holdAt scrolls until an element is so far from the window's top. What is around it gets its true height only once it
// is seen, so this goes on for some frames.
function holdAt(node, top, frames = 6) {
  cancelAnimationFrame(holding);
  scrollBy(0, node.getBoundingClientRect().top - top);
  if (frames > 0) holding = requestAnimationFrame(() => node.isConnected && holdAt(node, top, frames - 1));
}

for (const type of ["wheel", "touchstart", "keydown", "pointerdown"]) {
  addEventListener(type, () => cancelAnimationFrame(holding), { capture: true, passive: true });
}

// seenAs gives the box on a page's picture that stands for a card beside it, and otherwise the element itself.
const seenAs = (node) => (node.box && !isNarrow() ? node.box : node);

// reveal scrolls to an element, and puts the keyboard on it or on the provision that it is in.
function reveal(node) {
  if (!node) return;
  const seen = seenAs(node);
  holdAt(seen, seen === node ? coveredTop() + 12 : innerHeight / 3);
  const stop = node.closest("[data-stop]") ?? node;
  if (!stop.hasAttribute("tabindex")) stop.tabIndex = -1;
  stop.focus({ preventScroll: true });
}

function step(by) {
  const stops = [...document.querySelectorAll("[data-stop]")];
  const focused = document.activeElement.closest("[data-stop]");
  reveal(focused && isInView(seenAs(focused)) ? stops[stops.indexOf(focused) + by] : firstInView("[data-stop]"));
}

const shortcuts = new Map([
  ["j", () => step(1)],
  ["k", () => step(-1)],
  ["/", () => document.querySelector("input[type=search]")?.focus()],
  ["o", () => document.querySelector(".outline")?.enter()],
]);

document.addEventListener("keydown", (event) => {
  const isTyping = event.target.matches?.("input:not([type=file]), select");
  if (isTyping && event.key === "Escape") {
    event.preventDefault();
    event.target.blur();
  }
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey || !shortcuts.has(event.key)) return;
  event.preventDefault();
  shortcuts.get(event.key)();
});
