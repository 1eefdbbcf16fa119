// Elements and words. Every element is made here, and a string is always its text.
"use strict";

// el("a.quiet", {href}, "text", child). A name that starts with "on" is a listener. What is null or false is left out.
function el(name, ...parts) {
  const [tag, ...classes] = name.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes);
  if (parts[0]?.constructor === Object) {
    for (const [key, value] of Object.entries(parts.shift())) {
      if (key.startsWith("on")) node.addEventListener(key.slice(2), value);
      else if (key === "style") Object.assign(node.style, value);
      else if (value != null && value !== false) node.setAttribute(key, value === true ? "" : value);
    }
  }
  return fill(node, parts);
}

function fill(node, ...children) {
  node.replaceChildren();
  for (const child of children.flat(Infinity)) {
    if (child != null && child !== false && child !== "") node.append(child);
  }
  return node;
}

const number = (n, digits = 0) => n.toLocaleString("en", { maximumFractionDigits: digits });
const count = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;
const dotted = (...parts) => parts.filter(Boolean).join(" · ");
const plain = (text) => text.toLowerCase().replace(/\s+/g, " ").trim();
const badge = (word) => el("span.badge", { "data-word": word }, word);
const empty = (title, ...text) => el("div.empty", el("h2", title), el("p", text));
const notice = (...text) => el("p.notice", { role: "status" }, text);

function choice(label, options, value, onchange) {
  const select = el("select", { onchange: () => onchange(select.value) }, options.map(([v, text]) => el("option", { value: v }, text)));
  select.value = value;
  return el("label", el("span", label), select);
}

// reveal scrolls to an element, or to what is shown for it, and puts the keyboard there.
function reveal(node) {
  document.documentElement.style.scrollPaddingTop = `${(document.querySelector(".toolbar")?.offsetHeight ?? 0) + 50}px`;
  (node?.shown ?? node)?.scrollIntoView({ block: node.shown ? "center" : "start" });
  node?.focus({ preventScroll: true });
}

// j and k step through whatever is marked as a stop, / goes to the search, and Escape leaves it.
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape" && event.target.matches?.("input, select")) return event.preventDefault(), event.target.blur();
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches?.("input:not([type=file]), select")) return;
  if (event.key === "/") {
    event.preventDefault();
    document.querySelector("input[type=search]")?.focus();
  } else if (event.key === "j" || event.key === "k") {
    const stops = [...document.querySelectorAll("[data-stop]")];
    const focused = document.activeElement.closest("[data-stop]"), box = focused && (focused.shown ?? focused).getBoundingClientRect();
    const at = box?.bottom > 0 && box.top < innerHeight ? stops.indexOf(focused) : -1;
    const inView = (stop) => stop.closest(".sheet").getBoundingClientRect().bottom > 120 && stop.getBoundingClientRect().bottom > 120;
    reveal(at < 0 ? stops.find(inView) : stops[at + (event.key === "j" ? 1 : -1)]);
  }
});
