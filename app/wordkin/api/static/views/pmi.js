// Pointwise mutual information, with the counts behind it.

import { has, request } from "../api.js";
import { card, wordProblem } from "../cards.js";
import { h } from "../dom.js";
import { form, labelled, only, wordField } from "../form.js";
import { fixed, whole } from "../format.js";
import { figures, table } from "../widgets.js";
import { aCollocation, example } from "./examples.js";

// Each scope in words, and the parts of a model that can answer it.
const SCOPES = {
  window: ["within a few words", "window_counts"],
  adjacent: ["directly after the word", "adjacent_counts"],
  sentence: ["in one sentence", "sentence_counts"],
  document: ["in one document", "document_counts"],
  dependency: ["in a relation, such as obj/tea", "dependency_counts"],
  table: ["in a column of the counts", "table_counts", "document_counts"],
};
const answersScope = (model, [, ...parts]) => has(model, ...parts);

function scopeField() {
  const option = ([value, scope]) =>
    only((model) => answersScope(model, scope), h("option", { value }, scope[0]));
  const usual = h("option", { value: "" }, "as the model counts");
  return labelled(
    "Together",
    h("select", { name: "scope" }, usual, Object.entries(SCOPES).map(option)),
  );
}

export const pmiView = {
  title: "PMI",
  subject: ({ word, context }) => word && context && `${word} with ${context}`,
  lacks: (model) =>
    !Object.values(SCOPES).some((scope) => answersScope(model, scope)) &&
    "This model keeps no counts, which PMI is made of. Choose a whole one, built from text.",
  form: () =>
    form("Calculate", wordField("word", "Word"), wordField("context", "Context"), scopeField()),
  answers({ word, context, scope }, model) {
    if (!(word && context)) {
      return example("Do two words meet more often than chance?", aCollocation, model);
    }
    const asked = request("pmi", { word, context, scope });
    return card(`“${word}” with “${context}”`, asked, working, wordProblem(["word", "context"]));
  },
};

/** What each of the formula's four numbers counts. */
function countNames({ scope, window, word, context }) {
  const [a, b] = [`“${word}”`, `“${context}”`];
  const holding = (units) => [
    `${units} that hold both`,
    `${units} that hold ${a}`,
    `${units} that hold ${b}`,
    `all ${units}`,
  ];
  const pairs = (both) => [both, `all pairs with ${a}`, `all pairs with ${b}`, "all pairs"];
  return {
    window: pairs(`${b} within ${window} words of ${a}`),
    adjacent: [`${b} directly after ${a}`, `${a} anywhere`, `${b} anywhere`, "all words"],
    sentence: holding("sentences"),
    document: holding("documents"),
    dependency: pairs(`${a} in the relation ${b}`),
    table: pairs(`${a} in the column ${b}`),
  }[scope];
}

function working(pmi) {
  const expected = (pmi.word_count * pmi.context_count) / pmi.total;
  const counts = [pmi.count, pmi.word_count, pmi.context_count, pmi.total].map(whole);
  const fraction = h(
    "span",
    { class: "fraction" },
    h("span", {}, `${counts[0]} × ${counts[3]}`),
    h("span", {}, `${counts[1]} × ${counts[2]}`),
  );
  return [
    figures({
      "PMI, in bits": fixed(pmi.pmi),
      NPMI: fixed(pmi.npmi),
      "seen together": counts[0],
      "expected by chance": fixed(expected || 0),
    }),
    pmi.count
      ? h("p", { class: "formula" }, "log₂", fraction, `= ${fixed(pmi.pmi)}`)
      : h("p", {}, "The two were never seen together, so their PMI is undefined."),
    table(
      ["what was counted", "count"],
      countNames(pmi).map((name, place) => [name, counts[place]]),
    ),
  ];
}
