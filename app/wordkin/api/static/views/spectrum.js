// The chart of a model's singular values.

import { h, onWidth, svg } from "../dom.js";
import { percent, whole } from "../format.js";
import { note } from "../widgets.js";

export function spectrum({ spectrum }) {
  const { values, kept, squared_total, criterion } = spectrum;
  const held = values.slice(0, kept).reduce((sum, value) => sum + value ** 2, 0) / squared_total;
  const chart = h("div", { class: "chart" });
  onWidth(chart, (width) => chart.replaceChildren(plot(values, kept, width)));
  return [
    chart,
    note(
      "How much each dimension holds: the singular values by rank, on a logarithmic scale. ",
      `The first ${kept} are kept`,
      criterion && `, as chosen by the ${criterion}`,
      `, and hold ${percent(held)} of the squared total.`,
    ),
  ];
}

function plot(values, kept, width) {
  const [height, left, top, bottom] = [260, 56, 24, 232];
  const [high, low] = [values[0], values.at(-1)];
  const x = (rank) => left + ((width - left) * rank) / (1.06 * values.length + 1);
  const y = (value) =>
    top + ((bottom - top - 12) * Math.log(high / value)) / (Math.log(high / low) || 1);
  const line = values.map((value, place) => `${x(place + 1)},${y(value)}`);
  const under = [`${x(1)},${bottom}`, ...line.slice(0, kept), `${x(kept)},${bottom}`];
  const label = (text, x, y, anchor) => svg("text", { x, y, "text-anchor": anchor }, text);
  const levels = [0, 1, 2, 3].map((step) => low * (high / low) ** (step / 3));
  const ranks = new Set([1, ...[1, 2, 3, 4].map((part) => Math.ceil((values.length * part) / 4))]);
  return svg(
    "svg",
    { width, height, role: "img", "aria-label": `The singular values, cut after ${kept}` },
    levels.map((level) => [
      svg("line", { class: "grid", x1: left, x2: width, y1: y(level), y2: y(level) }),
      label(whole(Number(level.toPrecision(3))), left - 8, y(level) + 4, "end"),
    ]),
    [...ranks].map((rank) => label(rank, x(rank), bottom + 18, "middle")),
    svg("polygon", { class: "kept", points: under.join(" ") }),
    svg("polyline", { class: "values", points: line.join(" ") }),
    svg("line", { class: "cut", x1: x(kept), x2: x(kept), y1: top - 6, y2: bottom }),
    label(`cut at ${kept}`, x(kept), top - 12, kept > values.length / 2 ? "end" : "middle"),
  );
}
