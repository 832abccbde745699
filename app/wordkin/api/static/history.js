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

/**
 * The `visit` that the address has come to, and the one that is `left`, whose place is noted.
 * `isReturn` holds after Back, Forward and a reload.
 */
export function arrive() {
  const left = current;
  if (left?.page?.answers.isConnected) {
    const boxes = [document.scrollingElement, ...document.querySelectorAll(".scrolls")];
    left.scrolled = boxes.map((box) => [box, box.scrollTop]);
    left.focus = lastUsed;
  }
  const isReturn = history.state !== null && history.state !== left?.id;
  const id = history.state ?? Math.random();
  history.replaceState(id, "");
  current = (isReturn && visits.get(id)) || { id };
  // A failure that may have passed, such as a refused key, is not shown a second time.
  if (current.page?.answers.querySelector("[data-retry]")) current = { id };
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
