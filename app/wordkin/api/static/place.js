// The view and its arguments live in the address's fragment, which no server or proxy logs.

export function here() {
  const [, view, query] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/s);
  return { view, asked: Object.fromEntries(new URLSearchParams(query)) };
}

export function queryOf(fields) {
  const given = Object.entries(fields).filter(([, value]) => value != null && value !== "");
  return given.length ? `?${new URLSearchParams(given)}` : "";
}

/** The address of a view, on the model that is chosen now unless `asked` names another. */
export function addressOf(view, asked = {}) {
  return `#/${view}${queryOf({ model: here().asked.model, ...asked })}`;
}

/** This view, with some arguments changed. */
export function changed(asked) {
  return addressOf(here().view || "word", { ...here().asked, ...asked });
}

/** Going to the same place asks again, which shows a newly published version. */
export function go(address) {
  if (address === location.hash) dispatchEvent(new HashChangeEvent("hashchange"));
  else location.hash = address;
}
