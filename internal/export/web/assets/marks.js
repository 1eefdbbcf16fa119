// A provision's references and time limits count from the start of its whole text. This finds them in a piece of it.
"use strict";

// squeeze leaves out what differs between a text as printed and as read: its blanks and hyphens. places has the index
// in chars of each UTF-16 unit that is left.
function squeeze(chars) {
  const places = [];
  let text = "";
  chars.forEach((char, at) => {
    if (/^[\s\u00ad-]?$/.test(char)) return;
    text += char;
    while (places.length < text.length) places.push(at);
  });
  return { text, places };
}

function nearestIndex(text, wanted, near) {
  const found = [text.lastIndexOf(wanted, near), text.indexOf(wanted, near)].filter((at) => at >= 0);
  return found.sort((a, b) => Math.abs(a - near) - Math.abs(b - near))[0] ?? -1;
}

// Marks draws the pieces of one provision: its clauses, its cells, or what each page has of it.
class Marks {
  constructor(provision, marks) {
    const chars = marks.length > 0 ? Array.from(provision.text) : [];
    const { text, places } = squeeze(chars);
    const squeezed = (offset) => places.findLastIndex((at) => at < offset) + 1;
    this.whole = text;
    this.marks = marks
      .map(({ start, end, make }) => ({ make, at: squeezed(start), words: text.slice(squeezed(start), squeezed(end)) }))
      .filter((mark) => mark.words !== "");
  }

  // beginning says where a piece starts in the whole. One from a page may have more in it, such as a footnote's mark.
  beginning(piece) {
    const exact = this.whole.indexOf(piece);
    return exact >= 0 ? exact : Math.max(this.whole.indexOf(piece.slice(0, 20)), 0);
  }

  draw(chars) {
    if (this.marks.length === 0) return chars.join("");
    const { text, places } = squeeze(chars);
    const beginning = this.beginning(text);
    const found = [];
    for (const { make, at, words } of this.marks) {
      const expected = at - beginning;
      const start = expected >= 0 && expected < text.length ? nearestIndex(text, words, expected) : -1;
      if (start >= 0) found.push({ make, start: places[start], end: places[start + words.length - 1] + 1 });
    }
    return marked(chars, 0, chars.length, found);
  }
}
