// One document, opened at a passage, and the links that lead there.

import { addressOf } from "../address.js";
import { hasCollection, request } from "../api.js";
import { card, whenAnswered } from "../cards.js";
import { h, keepInView } from "../dom.js";
import { shortened } from "../format.js";
import { excerpt, marked, prose, unwrapped } from "../marks.js";
import { actions, button, link, rows, tag } from "../widgets.js";

const A_STRETCH = 50_000; // characters laid out at a time, before and after the passage
const FIELDS_SHOWN = 8;

export const documentView = {
  title: "Document",
  subject: ({ id }) => id,
  lacks: (model) => !hasCollection(model) && "This model has no documents.",
  answers({ id = "", start, end }) {
    const asked = request("documents", { id });
    const passage = { start: Number(start) || 0, end: Number(end) || 0, kind: "passage" };
    const show = (found) => card(found?.title ?? id, asked, () => contents(found, passage));
    return whenAnswered(asked.answer, show, () => show(null));
  },
};

/** `span` has the passage's `start` and `end`. */
export const documentLink = (text, id, span) =>
  link(text, addressOf("document", { id, start: span?.start, end: span?.end }));

export const alikeLink = (id) => link("More like this", addressOf("documents", { like: id }));

/** Sentences as `/examples` gives them, each with a link to its place. */
export function sentenceList(examples) {
  const source = (one) =>
    h("p", { class: "source" }, documentLink(one.title ?? one.id, one.id, one));
  return rows(examples.map((one) => h("li", {}, excerpt(one), source(one))));
}

/** `narrowed(name, value)` gives the address that a simple value links to, if it is given. */
export function metadataTags(metadata, narrowed) {
  const text = (value) => (typeof value === "string" ? value : JSON.stringify(value));
  function field([name, value]) {
    const shown = shortened(`${name}: ${[value].flat().map(text).join(", ")}`, 36);
    const isLink = narrowed && typeof value !== "object";
    return isLink ? h("a", { class: "tag", href: narrowed(name, value) }, shown) : tag(shown);
  }
  return Object.entries(metadata ?? {})
    .slice(0, FIELDS_SHOWN)
    .map(field);
}

function contents({ id, text, blocks, metadata, warnings }, passage) {
  const points = Array.from(text);
  const stretch = (from, to) => laidOut(points, blocks, passage, from, to);
  function earlier(to) {
    const from = Math.max(to - A_STRETCH, 0);
    return to > 0 && unfold("Show earlier text", () => [earlier(from), stretch(from, to)]);
  }
  function later(from) {
    const to = from + A_STRETCH;
    return from < points.length && unfold("Show more", () => [stretch(from, to), later(to)]);
  }
  const from = Math.max(Math.min(passage.start, points.length) - A_STRETCH, 0);
  const to = from + 2 * A_STRETCH;
  const article = h("article", {}, earlier(from), stretch(from, to), later(to));
  const first = article.querySelector("mark");
  if (first) keepInView(first, passage.end - passage.start > 1000 ? "start" : "center");
  return [
    h("p", { class: "actions note" }, h("span", {}, id), metadataTags(metadata), alikeLink(id)),
    warnings.map((warning) => h("p", { class: "caveat" }, `${id} ${warning}`)),
    article,
  ];
}

function unfold(label, content) {
  const element = actions(button(label, () => element.replaceWith(h("div", {}, content()))));
  return element;
}

/** The blocks between two offsets. A block that crosses one is cut there. */
function laidOut(points, blocks, passage, from, to) {
  function block({ kind, start, end }) {
    const origin = Math.max(start, from);
    const text = points.slice(origin, Math.min(end, to)).join("");
    const content = marked(kind === "prose" ? unwrapped(text) : text, [passage], origin);
    if (kind === "heading") return h("h3", { dir: "auto" }, content);
    return kind === "prose" ? prose(content) : h("pre", { class: kind }, content);
  }
  return blocks.filter(({ start, end }) => start < to && end > from).map(block);
}
