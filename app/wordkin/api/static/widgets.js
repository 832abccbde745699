// The small parts that views are made of.

import { addressOf, changed } from "./address.js";
import { h } from "./dom.js";

const PAGES_NEARBY = 3; // on either side of the current one

export const button = (text, click) => h("button", { type: "button", click }, text);
export const link = (text, href) => h("a", { href }, text);
export const wordLink = (word) => link(word, addressOf("word", { word }));
export const note = (...children) => h("p", { class: "note" }, children);
export const warning = (...children) => h("p", { role: "alert" }, children);
export const actions = (...children) => h("p", { class: "actions" }, children);
export const tag = (text, title) => h("span", { class: "tag", title }, text);
export const chips = (links) => h("p", { class: "chips" }, links);
export const textChips = (texts) => chips(texts.map((text) => h("span", {}, text)));
export const stack = (...parts) => h("div", { class: "stack" }, parts);
export const sideBySide = (...parts) => h("div", { class: "columns" }, parts);
export const rows = (items) => h("ol", { class: "rows" }, items);

/** Columns after the first hold numbers. */
export const table = (heads, body) => h("table", {}, tableRows(heads, body));

/** A group of rows under its own heads. Several in one table share their columns' widths. */
export function tableRows(heads, body) {
  const head = (text) => h("th", { title: text }, text);
  const cell = (content) => h("td", {}, content);
  const row = (cells) => h("tr", {}, cells.map(cell));
  return h("tbody", {}, h("tr", {}, heads.map(head)), body.map(row));
}

export function facts(pairs) {
  const given = Object.entries(pairs).filter(([, value]) => value != null && value !== "");
  const fact = ([name, value]) => [h("dt", {}, name), h("dd", {}, value)];
  return h("dl", {}, given.map(fact));
}

export function figures(pairs) {
  const figure = ([name, value]) => h("div", {}, h("strong", {}, value), name);
  return h("div", { class: "figures" }, Object.entries(pairs).map(figure));
}

/** A number beside a bar that is `share` full. */
export function bar(share, text) {
  const filled = h("span");
  filled.style.width = `${100 * Math.min(Math.max(share, 0), 1)}%`;
  return h("span", { class: "score" }, h("span", { class: "bar" }, filled), text);
}

/** The page that the address asks for, from 1. */
export const pageOf = (asked) => Math.max(Math.trunc(asked.page) || 1, 1);

/** The `offset` and `k` of a request for a page, and for enough beyond it to number the next. */
export const paging = (page, size) => ({ offset: (page - 1) * size, k: PAGES_NEARBY * size + 1 });

/** Numbered links to pages. `found` is how many items the request of `paging` gave. */
export function pager(page, size, found) {
  const last = page + Math.max(Math.ceil(found / size) - 1, 0);
  if (last === 1) return null;
  const to = (number, text = number) => {
    const href = changed({ page: number > 1 ? number : null });
    return h("a", { href, "aria-current": number === page && "page" }, text);
  };
  const first = Math.max(page - PAGES_NEARBY, 1);
  return h(
    "nav",
    { class: "pager", "aria-label": "Pages" },
    first > 1 && to(1),
    first > 2 && "…",
    Array.from({ length: last - first + 1 }, (_, place) => to(first + place)),
    last > page && to(page + 1, "Next →"),
  );
}
