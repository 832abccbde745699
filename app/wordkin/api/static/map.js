// Words on a plane, where distance follows their cosines as well as two dimensions allow.

import { h } from "./dom.js";

const STEPS = 300;
const GAP = 3; // pixels between labels
const GOLDEN_ANGLE = 2.4;

/** `cosine(i, j)` compares two of the labels' words. */
export function wordMap(labels, cosine) {
  const points = embed(labels.length, (i, j) => Math.sqrt(Math.max(2 - 2 * cosine(i, j), 0)));
  const map = h("div", { class: "map", role: "group", "aria-label": "Map of neighbours" }, labels);
  new ResizeObserver(() => place(map, labels, points)).observe(map);
  return map;
}

// Stress majorisation (SMACOF), from a fixed start so that a word's map is always the same.
function embed(size, distanceOf) {
  const ids = [...Array(size).keys()];
  // Cubed, since in many dimensions all distances are much alike, which would draw a ring.
  const distances = ids.map((i) => ids.map((j) => (i === j ? 0 : distanceOf(i, j) ** 3)));
  let points = ids.map((i) => [Math.cos, Math.sin].map((f) => Math.sqrt(i) * f(i * GOLDEN_ANGLE)));
  for (let step = 0; step < STEPS; step++) {
    points = points.map(([x, y], i) => {
      const moved = [0, 0];
      points.forEach(([otherX, otherY], j) => {
        const pull = distances[i][j] / (Math.hypot(x - otherX, y - otherY) || 1) / size;
        moved[0] += pull * (x - otherX);
        moved[1] += pull * (y - otherY);
      });
      return moved;
    });
  }
  return points;
}

// Each label, in order, takes the free spot nearest to its point, along a spiral.
function place(map, labels, points) {
  const room = [map.clientWidth, map.clientHeight];
  const shares = [0, 1].map((axis) => {
    const values = points.map((point) => point[axis]);
    const [low, high] = [Math.min(...values), Math.max(...values)];
    return values.map((value) => (high > low ? (value - low) / (high - low) : 0.5));
  });
  const taken = [];
  labels.forEach((label, i) => {
    const size = [label.offsetWidth + GAP, label.offsetHeight + GAP];
    const collides = (at) => (other) =>
      [0, 1].every((a) => at[a] < other.at[a] + other.size[a] && other.at[a] < at[a] + size[a]);
    let at;
    for (let turn = 0; turn < 5000 && (!at || taken.some(collides(at))); turn++) {
      at = [Math.cos, Math.sin].map((f, axis) => {
        const free = room[axis] - size[axis];
        const wanted = shares[axis][i] * free + 4 * Math.sqrt(turn) * f(turn * GOLDEN_ANGLE);
        return Math.max(Math.min(wanted, free), 0);
      });
    }
    taken.push({ at, size });
    label.style.translate = `${Math.round(at[0])}px ${Math.round(at[1])}px`;
  });
}
