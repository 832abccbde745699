// Making elements and following their layout. A string always becomes text, never markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) {
    if (child != null && child !== false) element.append(child);
  }
  return element;
}

/** A function among the attributes listens for the event of its name. */
export function h(name, attributes = {}, ...children) {
  return fill(document.createElement(name), attributes, children);
}

export function svg(name, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", name), attributes, children);
}

/** Replaces an element's children, which are given as for `h`. */
export function refill(element, ...children) {
  element.replaceChildren();
  return fill(element, {}, children);
}

/** Makes `child` the only child. One that is already there stays, and so keeps the focus. */
export function put(parent, child) {
  if (parent.firstChild !== child) refill(parent, child);
}

/** Calls `draw(width)` when an element first has a width, and whenever that changes. */
export function onWidth(element, draw) {
  let drawn = 0;
  function check() {
    const width = element.clientWidth;
    if (width && width !== drawn) draw((drawn = width));
  }
  // Drawing may change its height, which is not allowed while the observer reports.
  new ResizeObserver(() => requestAnimationFrame(check)).observe(element);
}

/** Scrolls to an element, and again as late answers move it, until the user does anything. */
export function keepInView(element, block) {
  const observer = new ResizeObserver(() => element.scrollIntoView({ block }));
  const listening = new AbortController();
  observer.observe(document.body);
  listening.signal.addEventListener("abort", () => observer.disconnect());
  for (const type of ["wheel", "pointerdown", "keydown", "popstate"]) {
    addEventListener(type, () => listening.abort(), { signal: listening.signal, passive: true });
  }
}
