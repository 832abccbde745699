// The model itself, and one word's neighbours in two models or versions.

import { request } from "./api.js";
import { facts, figures, fixed, h, note, percent, svg, whole } from "./dom.js";
import { form, labelled, select, wordField } from "./form.js";
import { panel } from "./panel.js";
import { changed } from "./place.js";
import { neighborTable } from "./word.js";

export const describe = (name) => request(`models/${encodeURIComponent(name)}`, { model: null });

export function modelView({ model }) {
  const asked = describe(model);
  const cards = [
    panel("Corpus", asked, corpus),
    panel("Recipe", asked, recipe),
    h("div", { class: "wide" }, panel("Spectrum", asked, spectrum)),
  ];
  return h("div", { class: "columns even" }, cards);
}

function corpus(model) {
  const { tokens, types, documents, files } = model.corpus ?? {};
  const seconds = Object.values(model.timings).reduce((sum, stage) => sum + stage, 0);
  return [
    figures({
      words: whole(model.words),
      dimensions: model.dim ?? "sparse",
      ...(tokens && { tokens: whole(tokens) }),
    }),
    facts({
      version: model.model,
      published: new Date(model.created).toLocaleString("en-GB"),
      "updated from": model.updated_from?.version,
      "distinct tokens": types && whole(types),
      documents: documents && whole(documents),
      files: files && whole(files),
      "mutual information": model.mutual_information && `${fixed(model.mutual_information)} bits`,
      "build time": `${fixed(seconds, 1)} s`,
      "on disk": `${fixed(model.size / 1e6, 1)} MB`,
      "space id": model.space_id,
    }),
    model.warnings.map((warning) => note(warning)),
  ];
}

function recipe({ recipe }) {
  if (!recipe) return note("These vectors were imported, so they have no recipe and no counts.");
  const { method, exponent } = recipe.reduction;
  const refinements = Object.entries(recipe.refinements).filter(([, weight]) => weight);
  return facts({
    name: recipe.name,
    ...Object.fromEntries(
      recipe.views.map((view, place) => [`view ${place + 1}`, viewInWords(view)]),
    ),
    reduction: method === "svd" ? `SVD, exponent ${exponent}` : method,
    refinements: refinements
      .map(([name, weight]) => name.replace("_", " ") + (weight === true ? "" : ` ${weight}`))
      .join(", "),
    metric: recipe.metric,
    "minimum count": recipe.selection.min_count,
    tokenizer: `${recipe.tokenizer.kind}, ${recipe.tokenizer.keep_case ? "case kept" : "lower case"}`,
    phrases: recipe.selection.phrases ? "merged" : null,
  });
}

function viewInWords(view) {
  const context =
    view.context === "window"
      ? `${view.shape} ${view.direction} window of ${view.window}`
      : view.context;
  const parts = [
    context,
    view.subsample && `thinned at ${view.subsample}`,
    view.max_contexts && `${whole(view.max_contexts)} contexts`,
    view.weighting,
    view.scale !== 1 && `scale ${view.scale}`,
    view.name_scale != null && `${view.name_scale} for names`,
  ];
  return parts.filter(Boolean).join(", ");
}

function spectrum({ spectrum }) {
  if (!spectrum) return note("No SVD made this model, so it has no spectrum.");
  const { values, kept, squared_total, criterion } = spectrum;
  const held = values.slice(0, kept).reduce((sum, value) => sum + value ** 2, 0) / squared_total;
  const chart = h("div", { class: "chart" });
  new ResizeObserver(() => chart.replaceChildren(plot(values, kept, chart.clientWidth))).observe(
    chart,
  );
  return [
    chart,
    note(
      `Singular values by rank, on a logarithmic scale. The first ${kept} are kept`,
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

export async function versusView({ word, model, other }, models) {
  const details = await Promise.all(models.map(({ name }) => describe(name).answer));
  const versionsOf = ({ name, versions, current }) =>
    versions.toReversed().map((version) => (version === current ? name : `${name}@${version}`));
  const choices = details.flatMap(versionsOf);
  other ??= choices.find((choice) => choice !== model) ?? model;
  const against = select(
    { name: "other" },
    choices.map((choice) => [choice, choice]),
    other,
  );
  const asking = form("Compare", wordField("word", "Word", "moon"), labelled("Against", against));
  if (!word) return [asking, note("See one word's neighbours in the chosen model and in another.")];

  const sides = [model, other].map((name) => ({
    name,
    ...request("similar", { word, k: 15, model: name }),
  }));
  const lists = await Promise.all(
    sides.map(({ answer }) => answer.catch(() => ({ neighbors: [] }))),
  );
  const inBoth = (near) =>
    lists.every(({ neighbors }) => neighbors.some((one) => one.word === near));
  function link(near) {
    const anchor = h("a", { href: changed({ word: near }) }, near);
    return inBoth(near) ? anchor : h("mark", { class: "reworded" }, anchor);
  }
  const cards = sides.map((side) =>
    panel(side.name, side, (found) => neighborTable(found, link), ["word"]),
  );
  const shared = lists[0].neighbors.filter((near) => inBoth(near.word)).length;
  return [
    asking,
    note(`${shared} neighbours are in both lists. The others are marked.`),
    h("div", { class: "columns even" }, cards),
  ];
}
