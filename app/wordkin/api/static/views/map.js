// Words on a plane, where distance follows their cosines as well as two dimensions allow.

import { h, onWidth } from "../dom.js";

const STEPS = 300;
const GAP = 3; // pixels between labels
const ROOM = 2.2; // the map's least area, for each pixel of label
const TURNS = 10_000;
const GOLDEN_ANGLE = 2.4;

/** `cosine(i, j)` compares two of the labels' words. */
export function wordMap(labels, cosine) {
  const points = embed(labels.length, (i, j) => Math.sqrt(Math.max(2 - 2 * cosine(i, j), 0)));
  const map = h("div", { class: "map", role: "group", "aria-label": "Map of neighbours" }, labels);
  onWidth(map, () => fit(map, labels, points));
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

// A narrow map grows taller until every label has a spot of its own.
function fit(map, labels, points) {
  map.style.height = "";
  const width = map.clientWidth;
  const sizes = labels.map((label) => [label.offsetWidth + GAP, label.offsetHeight + GAP]);
  const area = sizes.reduce((sum, [across, down]) => sum + across * down, 0);
  let height = Math.max(map.clientHeight, (ROOM * area) / width);
  let spots;
  while (!(spots = place(sizes, points, [width, height]))) height *= 1.2;
  map.style.height = `${Math.ceil(height)}px`;
  spots.forEach(({ at }, i) => (labels[i].style.translate = at.map((v) => `${v}px`).join(" ")));
}

// Each label, in order, takes the free spot nearest to its point, along a spiral.
function place(sizes, points, room) {
  const shares = [0, 1].map((axis) => {
    const values = points.map((point) => point[axis]);
    const [low, high] = [Math.min(...values), Math.max(...values)];
    return values.map((value) => (high > low ? (value - low) / (high - low) : 0.5));
  });
  const stride = Math.max(...room) / Math.sqrt(TURNS);
  const taken = [];
  for (const [i, size] of sizes.entries()) {
    const collides = (at) => (other) =>
      [0, 1].every((a) => at[a] < other.at[a] + other.size[a] && other.at[a] < at[a] + size[a]);
    let at;
    for (let turn = 0; !at || taken.some(collides(at)); turn++) {
      if (turn === TURNS) return null;
      at = [Math.cos, Math.sin].map((f, axis) => {
        const free = room[axis] - size[axis];
        const wanted = shares[axis][i] * free + stride * Math.sqrt(turn) * f(turn * GOLDEN_ANGLE);
        return Math.round(Math.max(Math.min(wanted, free), 0));
      });
    }
    taken.push({ at, size });
  }
  return taken;
}
