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

export function h(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export const whole = (number) => (number == null ? "–" : number.toLocaleString("en"));
export const percent = (share) => `${Math.round(100 * share)}%`;
export const fixed = (number, digits = 2) =>
  number?.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits }) ??
  "–";

export const note = (...children) => h("p", { class: "note" }, children);

/** Columns after the first hold numbers. */
export function table(heads, rows) {
  const cells = (tag, row) =>
    h(
      "tr",
      {},
      row.map((cell) => h(tag, {}, cell)),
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

/** `spans` are {start, end, kind, title} in code points, and one may lie inside another. */
export function highlighted(text, spans) {
  const points = Array.from(text);
  const cuts = [...new Set([0, points.length, ...spans.flatMap((s) => [s.start, s.end])])];
  cuts.sort((a, b) => a - b);
  const pieces = cuts.slice(1).map((end, place) => {
    const start = cuts[place];
    const piece = points.slice(start, end).join("");
    const over = spans.filter((span) => span.start <= start && end <= span.end);
    if (!over.length) return piece;
    const kinds = [...new Set(over.map((span) => span.kind))].join(" ");
    return h("mark", { class: kinds, title: over.at(-1).title }, piece);
  });
  return h("p", { class: "prose", dir: "auto" }, pieces);
}

export function legend(kinds) {
  const marks = Object.entries(kinds).map(([kind, name]) => h("mark", { class: kind }, name));
  return h("p", { class: "legend" }, marks);
}
