// Texts with parts of them marked. The routes' offsets count code points.

import { h, onWidth } from "./dom.js";

const FULL_LINE = 45; // characters; no text is wrapped at fewer

/**
 * The pieces of a text, as strings and <mark> elements.
 * `spans` are {start, end, kind, title}, and may overlap. They count from `origin`.
 * A span that has a list of `marks` gets its elements added to it.
 */
export function marked(text, spans, origin = 0) {
  const points = Array.from(text);
  const within = (offset) => Math.min(Math.max(offset, origin), origin + points.length);
  const edges = [origin, Infinity, ...spans.flatMap((span) => [span.start, span.end])];
  const cuts = [...new Set(edges.map(within))].sort((a, b) => a - b);
  const waiting = spans.toSorted((a, b) => b.start - a.start || a.end - b.end);
  let open = [];
  return cuts.slice(1).map((end, place) => {
    const start = cuts[place];
    const piece = points.slice(start - origin, end - origin).join("");
    while (waiting.at(-1)?.start <= start) open.push(waiting.pop());
    open = open.filter((span) => end <= span.end);
    if (!open.length) return piece;
    const kinds = [...new Set(open.map((span) => span.kind))].join(" ");
    const mark = h("mark", { class: kinds, title: open.at(-1).title }, piece);
    for (const span of open) span.marks?.push(mark);
    return mark;
  });
}

/** A paragraph that keeps its line breaks, which code and lists need. */
export const prose = (...content) => h("p", { class: "prose", dir: "auto" }, content);

/** The text with spaces for the line ends of hard-wrapped sentences. Code and lists keep theirs. */
export function unwrapped(text) {
  return text.replace(/.+(\r?\n.+)+/g, (paragraph) => {
    const [, ...lines] = paragraph.split("\n");
    const isWrapped =
      /[.!?:]["'’”)]?\s*$/.test(paragraph) &&
      paragraph.length > FULL_LINE &&
      lines.slice(0, -1).every((line) => line.length > FULL_LINE) &&
      !lines.some((line) => /^(\s|[-*•#$>]+ |\d+[.)] )/.test(line));
    return isWrapped ? paragraph.replace(/[\r\n]/g, " ") : paragraph;
  });
}

/** The span of a word that matches the query's word `asked`. */
export function matchSpan(kind, asked, { word, start, end }) {
  if (kind === "same" || kind === "variant") return { start, end, kind: "same" };
  return { start, end, kind: "related", title: `${asked} ≈ ${word}` };
}

/** A hit's passage or an example sentence, with the words that matched, less any `headings`. */
export function excerpt({ text, start, matched }, headings = []) {
  const spans = matched.map((word) => matchSpan(word.kind, word.query, word));
  const paragraphs = [];
  for (const piece of unwrapped(text).split(/(\n\s*\n)/)) {
    const isNew = piece.trim() && !headings.includes(piece);
    if (isNew) paragraphs.push(prose(marked(piece, spans, start)));
    start += Array.from(piece).length;
  }
  return scrollBox(paragraphs);
}

/** A box that scrolls by itself if its text is long. It opens at the first mark. */
export function scrollBox(...content) {
  const box = h("div", { class: "scrolls" }, content);
  onWidth(box, () => {
    const first = box.querySelector("mark");
    if (first && !box.scrollTop && depthOf(first) > 0.6 * box.clientHeight) scrollBoxTo(first);
  });
  return box;
}

export function scrollBoxTo(mark) {
  const box = mark.closest(".scrolls");
  box.scrollTop += depthOf(mark) - box.clientHeight / 5;
}

const depthOf = (mark) =>
  mark.getBoundingClientRect().top - mark.closest(".scrolls").getBoundingClientRect().top;

/** A scrolling box under a heading. */
export function pane(name, ...content) {
  const box = Object.assign(scrollBox(content), { tabIndex: 0, role: "group", ariaLabel: name });
  return h("div", { class: "pane" }, h("h3", {}, name), box);
}

export function legend(kinds) {
  const marks = Object.entries(kinds).map(([kind, name]) => h("mark", { class: kind }, name));
  return h("p", { class: "legend" }, marks);
}

/** Explains the marks in a list, if some are of related words. */
export const matchLegend = (list) =>
  list.querySelector("mark.related") &&
  legend({ same: "a word that was asked for", related: "a related word" });
