// What each entry of the browser's history showed, so that Back returns to it as it was left.

const MOST_VISITS = 50;
const visits = new Map(); // of { id, page, scrolled, focus }
let current, lastUsed;

history.scrollRestoration = "manual";
// Safari gives a clicked link no focus, so clicks are followed too.
for (const type of ["focusin", "click"]) {
  document.querySelector("main").addEventListener(type, ({ target }) => {
    lastUsed = target.closest("a, button, input, textarea, select, [tabindex]");
  });
}

/** Notes the place in the entry that is left, and gives the one that the address has come to. */
export function arrive() {
  const left = current;
  if (left?.page?.answers.isConnected) {
    const boxes = [document.scrollingElement, ...document.querySelectorAll(".scrolls")];
    left.scrolled = boxes.map((box) => [box, box.scrollTop]);
    left.focus = lastUsed;
  }
  const id = history.state ?? Math.random();
  history.replaceState(id, "");
  const isReturn = visits.has(id) && visits.get(id) !== left;
  current = isReturn ? visits.get(id) : { id };
  visits.delete(id);
  visits.set(id, current);
  if (visits.size > MOST_VISITS) visits.delete(visits.keys().next().value);
  return { left, visit: current, isReturn };
}

export const isCurrent = (visit) => visit === current;

export function restore({ scrolled = [], focus }) {
  focus?.focus({ preventScroll: true });
  for (const [box, top] of scrolled) box.scrollTop = top;
}
