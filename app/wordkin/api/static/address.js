// The view and its arguments live in the address's fragment, which no server or proxy logs.

import { loadText, saveText } from "./storage.js";

// Browsers limit an address's length, so a longer text stays in the tab, and `~name` refers to it.
const LONGEST_VALUE = 8000;

/** The `view`, its arguments as `asked`, and whether one is a text that another tab has. */
export function parse(address) {
  const [, view, query] = address.match(/^#?\/?([^?]*)\??(.*)$/s);
  const fields = [...new URLSearchParams(query)].map(([name, value]) =>
    name.startsWith("~") ? [name.slice(1), loadText(value)] : [name, value],
  );
  const lostText = fields.some(([, value]) => value === null);
  return { view, asked: Object.fromEntries(fields), lostText };
}

export const here = () => parse(location.hash);

/** A query string. A list gives its name once for each item. */
export function queryOf(fields) {
  const given = Object.entries(fields)
    .flatMap(([name, values]) => [values].flat().map((value) => [name, value]))
    .filter(([, value]) => value != null && value !== "");
  return given.length ? `?${new URLSearchParams(given)}` : "";
}

/** The address of a view, on the model that is chosen now unless `asked` names another. */
export function addressOf(view, asked = {}) {
  const fields = Object.entries({ model: here().asked.model, ...asked }).map(([name, value]) =>
    value?.length > LONGEST_VALUE ? [`~${name}`, saveText(value)] : [name, value],
  );
  return `#/${view}${queryOf(Object.fromEntries(fields))}`;
}

/** The address of this view, with some arguments changed. */
export function changed(asked) {
  return addressOf(here().view, { ...here().asked, ...asked });
}

/** Asking again shows a newly published version, or gets past a failure. */
export const askAgain = () => dispatchEvent(new HashChangeEvent("hashchange"));

export function go(address) {
  if (address === location.hash) askAgain();
  else location.hash = address;
}
