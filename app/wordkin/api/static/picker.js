// The two lists that choose a model and its version.

import { describe } from "./api.js";
import { select } from "./form.js";
import { changed, go } from "./place.js";

/** `described` is the promise of the chosen one's description, which fails if there is none. */
export async function modelPickers(models, chosen, described) {
  const [name, version] = chosen.split("@");
  const found = await described.catch(() => version && describe(name).answer).catch(() => null);
  const { versions = [], current } = found ?? {};
  const choose = ({ target }) => go(changed({ model: target.value }));
  const names = models.map((one) => [one.name, one.name]);
  if (!models.some((one) => one.name === name)) names.push([name, found ? name : absent(name)]);
  const choices = [
    [name, current ? "current version" : "no current version"],
    ...versions.toReversed().map((one) => [`${name}@${one}`, one]),
  ];
  if (version && !versions.includes(version)) choices.push([chosen, absent(version)]);
  return [
    select({ name: "model", "aria-label": "Model", change: choose }, names, name),
    select({ name: "version", "aria-label": "Version", change: choose }, choices, chosen),
  ];
}

export function showPickers(parent, pickers) {
  const focused = [...parent.children].indexOf(document.activeElement);
  parent.replaceChildren(...pickers);
  // Those of an earlier page still show the choice that led away from it.
  for (const option of parent.querySelectorAll("option")) option.selected = option.defaultSelected;
  pickers[focused]?.focus({ preventScroll: true });
}

const absent = (name) => `unavailable: ${name}`;
