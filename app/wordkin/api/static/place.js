// The view and its arguments live in the address's fragment, which no server or proxy logs.

import { recall, remember } from "./kept.js";

// Browsers limit an address's length, so a longer text stays in the tab, and `~name` refers to it.
const LONGEST_VALUE = 8000;

export function here() {
  const [, view, query] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/s);
  const fields = [...new URLSearchParams(query)].map(([name, value]) =>
    name.startsWith("~") ? [name.slice(1), recall(value)] : [name, value],
  );
  const lostText = fields.some(([, value]) => value === null);
  return { view: view || "word", asked: Object.fromEntries(fields), lostText };
}

export function queryOf(fields) {
  const given = Object.entries(fields).filter(([, value]) => value != null && value !== "");
  return given.length ? `?${new URLSearchParams(given)}` : "";
}

/** The address of a view, on the model that is chosen now unless `asked` names another. */
export function addressOf(view, asked = {}) {
  const fields = Object.entries({ model: here().asked.model, ...asked }).map(([name, value]) =>
    value?.length > LONGEST_VALUE ? [`~${name}`, remember(value)] : [name, value],
  );
  return `#/${view}${queryOf(Object.fromEntries(fields))}`;
}

/** This view, with some arguments changed. */
export function changed(asked) {
  return addressOf(here().view, { ...here().asked, ...asked });
}

/** Asking again shows a newly published version, or gets past a failure. */
export const askAgain = () => dispatchEvent(new HashChangeEvent("hashchange"));

export function go(address) {
  if (address === location.hash) askAgain();
  else location.hash = address;
}
