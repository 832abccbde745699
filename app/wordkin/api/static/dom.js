// Making elements. A string child always becomes a text node, never markup.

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

export function h(name, attributes = {}, ...children) {
  return fill(document.createElement(name), attributes, children);
}

export function svg(name, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", name), attributes, children);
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

export const whole = (number) => (number == null ? "–" : number.toLocaleString("en"));
export const percent = (share) => `${Math.round(100 * share)}%`;
export const fixed = (number, digits = 2) =>
  number?.toLocaleString("en", {
    minimumFractionDigits: digits,
    maximumFractionDigits: digits,
    signDisplay: "negative",
  }) ?? "–";

export const counted = (number, noun) => `${whole(number)} ${noun}${number === 1 ? "" : "s"}`;
export const listed = (items) => new Intl.ListFormat("en-GB").format(items);
export const inQuotes = (word) => `“${word}”`;

export function shortened(text, most = 50) {
  const start = Array.from(
    text
      .slice(0, 4 * most)
      .replace(/\s+/g, " ")
      .trim(),
  );
  return start.length > most ? `${start.slice(0, most).join("").trimEnd()}…` : start.join("");
}

export const button = (text, click) => h("button", { type: "button", click }, text);
export const tag = (text, title) => h("span", { class: "tag", title }, text);
export const sideBySide = (...parts) => h("div", { class: "columns even" }, parts);
export const note = (...children) => h("p", { class: "note" }, children);

/** Columns after the first hold numbers. */
export function table(heads, rows) {
  const cells = (name, row) =>
    h(
      "tr",
      {},
      row.map((cell) => h(name, {}, cell)),
    );
  return h(
    "table",
    {},
    h("thead", {}, cells("th", heads)),
    h(
      "tbody",
      {},
      rows.map((row) => cells("td", row)),
    ),
  );
}

export function facts(pairs) {
  const given = Object.entries(pairs).filter(([, value]) => value != null && value !== "");
  return h(
    "dl",
    {},
    given.map(([name, value]) => [h("dt", {}, name), h("dd", {}, value)]),
  );
}

export function figures(pairs) {
  const figure = ([name, value]) => h("div", {}, h("strong", {}, value), name);
  return h("div", { class: "figures" }, Object.entries(pairs).map(figure));
}

/** A number beside a bar that is `share` full. */
export function bar(share, text) {
  const filled = h("span");
  filled.style.width = percent(Math.min(Math.max(share, 0), 1));
  return h("span", { class: "score" }, h("span", { class: "bar" }, filled), text);
}

/**
 * `spans` are {start, end, kind, title} in code points, and one may lie inside another.
 * A span that has a list of `marks` gets its elements added to it.
 */
export function highlighted(text, spans) {
  const points = Array.from(text);
  const cuts = [...new Set([0, points.length, ...spans.flatMap((s) => [s.start, s.end])])];
  cuts.sort((a, b) => a - b);
  const waiting = spans.toSorted((a, b) => b.start - a.start || a.end - b.end);
  let over = [];
  const pieces = cuts.slice(1).map((end, place) => {
    const start = cuts[place];
    const piece = points.slice(start, end).join("");
    while (waiting.at(-1)?.start <= start) over.push(waiting.pop());
    over = over.filter((span) => end <= span.end);
    if (!over.length) return piece;
    const kinds = [...new Set(over.map((span) => span.kind))].join(" ");
    const mark = h("mark", { class: kinds, title: over.at(-1).title }, piece);
    for (const span of over) span.marks?.push(mark);
    return mark;
  });
  return h("p", { class: "prose", dir: "auto" }, pieces);
}

/** A named box that scrolls by itself, so that a long text does not lengthen the page. */
export function pane(name, ...content) {
  const box = h(
    "div",
    { class: "scrolls", tabindex: 0, role: "group", "aria-label": name },
    content,
  );
  return h("div", { class: "pane" }, h("h3", {}, name), box);
}

export function legend(kinds) {
  const marks = Object.entries(kinds).map(([kind, name]) => h("mark", { class: kind }, name));
  return h("p", { class: "legend" }, marks);
}
