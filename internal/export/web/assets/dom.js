// Elements and words. Every element is made here, and a string is always its text.
"use strict";

// el("a.quiet", {href}, "text", child). A name that starts with "on" is a listener. What is null or false is left out.
function el(name, ...parts) {
  const [tag, ...classes] = name.split(".");
  const node = document.createElement(tag);
  if (classes.length > 0) node.classList.add(...classes);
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

// part redraws only when its data changes, and leaves the keyboard on the link where it was.
function part(name, draw) {
  const node = el(name);
  let drawn;
  node.update = (...data) => {
    const latest = JSON.stringify(data);
    if (latest === drawn) return;
    drawn = latest;
    const focused = node.contains(document.activeElement) && document.activeElement.href;
    fill(node, draw(...data));
    if (focused) [...node.querySelectorAll("a")].find((a) => a.href === focused)?.focus({ preventScroll: true });
  };
  return node;
}

const number = (n, digits = 0) => n.toLocaleString("en", { maximumFractionDigits: digits });
const count = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;
const percent = (share) => `${Math.round(100 * share)}%`;
const dotted = (...parts) => parts.filter(Boolean).join(" · ");
const day = (time) => time?.slice(0, 10);
const shortened = (text, most) => (text.length > most ? `${text.slice(0, most).toWellFormed()}…` : text);

const badge = (word) => el("span.badge", { "data-word": word }, word);
const empty = (title, ...text) => el("div.empty", el("h2", title), el("p", text));
const notice = (...text) => el("p.notice", { role: "status" }, text);
const alarm = (...text) => el("p.notice.bad", { role: "alert" }, text);
const waiting = (text = "Loading…") => el("p.waiting", { role: "status" }, text);
const title = (name, ...about) => el("header.title", el("h1", name), about.length > 0 && el("p", about));

// when gives the time of something that happened today, and else its date too.
function when(time) {
  const date = new Date(time);
  const isToday = date.toDateString() === new Date().toDateString();
  const style = isToday ? { timeStyle: "medium" } : { dateStyle: "medium", timeStyle: "short" };
  return el("time", { datetime: date.toISOString(), title: date.toISOString() }, date.toLocaleString(undefined, style));
}

// choice takes pairs of a value and its text. A value that is not among them is offered too, since it is in force.
function choice(label, options, value, changed) {
  const offered = options.some(([own]) => own === value) ? options : [...options, [value, value]];
  const select = el("select", { onchange: () => changed(select.value) },
    offered.map(([own, text]) => el("option", { value: own }, text)));
  select.value = value;
  return el("label", el("span", label), select);
}

// searchBox calls changed once the typing pauses, and at Enter.
function searchBox(label, placeholder, value, changed) {
  let pause;
  const commit = () => {
    clearTimeout(pause);
    if (input.value === value || !input.isConnected) return;
    value = input.value;
    changed(value);
  };
  const oninput = () => {
    clearTimeout(pause);
    pause = setTimeout(commit, 250);
  };
  const input = el("input", { type: "search", value, placeholder, oninput, onchange: commit });
  return el("label.wide", el("span", label), input);
}

// runsOf cuts a list wherever an item's key is not that of the item before.
function runsOf(items, keyOf) {
  const runs = [];
  for (const item of items) {
    const run = runs.at(-1);
    if (run && keyOf(run[0]) === keyOf(item)) run.push(item);
    else runs.push([item]);
  }
  return runs;
}
