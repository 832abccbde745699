// Arithmetic on words: analogies, and PMI with the counts behind it.

import { has, request } from "./api.js";
import { bar, figures, fixed, h, note, table, whole } from "./dom.js";
import { checkField, choiceField, example, form, labelled, only, wordField } from "./form.js";
import { estimated, formsField, inference, withForms } from "./neighbors.js";
import { panel, wordLink, wordTrouble } from "./panel.js";

export const analogyView = {
  title: "Analogy",
  subject: ({ a, b, c }) => a && b && c && `${a} : ${b} :: ${c} : ?`,
  form: () =>
    form(
      "Solve",
      wordField("a", "This", "man"),
      wordField("b", "is to this", "king"),
      wordField("c", "as this is to what?", "woman"),
      choiceField("method", "Method", { add: "adding (3CosAdd)", mul: "multiplying (3CosMul)" }),
      checkField("exclude_variants", "No forms of the three"),
      formsField(),
    ),
  answers(asked, model) {
    const { a, b, c, method, exclude_variants, forms } = asked;
    if (!(a && b && c)) {
      return example("Three words find a fourth.", { a: "he", b: "his", c: "she" });
    }
    const { infer, canInfer } = inference(asked, model, "a", "b", "c");
    return panel(
      `“${a}” is to “${b}” as “${c}” is to`,
      request("analogy", { a, b, c, method, exclude_variants, forms, infer }),
      completions,
      wordTrouble(["a", "b", "c"], { canInfer }),
    );
  },
};

function completions(found) {
  const row = ({ word, forms, score }) => [
    withForms(wordLink(word), forms),
    bar(score / found.answers[0].score, fixed(score)),
  ];
  if (found.reason) return note(found.reason);
  return [estimated(found), table(["word", "score"], found.answers.map(row))];
}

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
    form(
      "Calculate",
      wordField("word", "Word", "united"),
      wordField("context", "Context", "states"),
      scopeField(),
    ),
  answers({ word, context, scope }) {
    if (!(word && context)) {
      const sample = { word: "united", context: "states" };
      return example("Do two words meet more often than chance?", sample);
    }
    const asked = request("pmi", { word, context, scope });
    return panel(`“${word}” with “${context}”`, asked, working, wordTrouble(["word", "context"]));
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
