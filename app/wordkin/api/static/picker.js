// The two lists that choose a model and its version.

import { changed, go } from "./address.js";
import { describe } from "./api.js";
import { select } from "./form.js";

const parent = document.querySelector("#picker");
const absent = (name) => `unavailable: ${name}`;

/** `described` is the promise of the chosen one's description, which fails if there is none. */
export async function modelPickers(models, chosen, described) {
  const [name, version] = chosen.split("@");
  const found = await described.catch(() => version && describe(name).answer).catch(() => null);
  const { versions = [], current } = found ?? {};
  const change = ({ target }) => go(changed({ model: target.value }));
  const names = models.map((one) => [one.name, one.name]);
  if (!models.some((one) => one.name === name)) names.push([name, found ? name : absent(name)]);
  const pinned = (one) => [`${name}@${one}`, one === current ? `${one} (pinned, current)` : one];
  const choices = [
    [name, current ? `current: ${current}` : "no current version"],
    ...versions
      .filter((one) => one !== current || one === version)
      .toReversed()
      .map(pinned),
  ];
  if (version && !versions.includes(version)) choices.push([chosen, absent(version)]);
  return [
    select({ "aria-label": "Model", change }, names, name),
    select({ "aria-label": "Version", change, hidden: choices.length < 2 }, choices, chosen),
  ];
}

export function showPickers(pickers) {
  const focused = [...parent.children].indexOf(document.activeElement);
  parent.replaceChildren(...pickers);
  // Those of an earlier page still show the choice that led away from it.
  for (const option of parent.querySelectorAll("option")) option.selected = option.defaultSelected;
  pickers[focused]?.focus({ preventScroll: true });
}
