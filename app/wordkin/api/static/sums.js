// Arithmetic on words: analogies, and PMI with the counts behind it.

import { request } from "./api.js";
import { bar, figures, fixed, h, note, table, whole } from "./dom.js";
import { choiceField, example, form, wordField } from "./form.js";
import { panel, wordLink } from "./panel.js";

export function analogyView({ a, b, c, method, exclude_variants }) {
  const asking = form(
    "Solve",
    wordField("a", "This", "man"),
    wordField("b", "is to this", "king"),
    wordField("c", "as this is to what?", "woman"),
    choiceField("method", "Method", { add: "3CosAdd", mul: "3CosMul" }),
    choiceField("exclude_variants", "Their other forms", { "": "allowed", true: "left out" }),
  );
  if (!(a && b && c))
    return [asking, example("Three words find a fourth.", { a: "he", b: "his", c: "she" })];
  function show({ answers, reason }) {
    const row = ({ word, score }) => [wordLink(word), bar(score / answers[0].score, fixed(score))];
    return reason ? note(reason) : table(["word", "score"], answers.map(row));
  }
  const asked = request("analogy", { a, b, c, method, exclude_variants });
  const title = `“${a}” is to “${b}” as “${c}” is to`;
  return [asking, panel(title, asked, show, ["a", "b", "c"])];
}

export function pmiView({ word, context, scope }) {
  const scopes = ["window", "adjacent", "sentence", "document", "dependency", "table"];
  const asking = form(
    "Calculate",
    wordField("word", "Word", "united"),
    wordField("context", "Context", "states"),
    choiceField("scope", "Scope", {
      "": "default",
      ...Object.fromEntries(scopes.map((s) => [s, s])),
    }),
  );
  if (!(word && context)) {
    const sample = { word: "united", context: "states" };
    return [asking, example("Do two words meet more often than chance?", sample)];
  }
  const asked = request("pmi", { word, context, scope });
  return [asking, panel(`“${word}” with “${context}”`, asked, working, ["word", "context"])];
}

function working(pmi) {
  const expected = (pmi.word_count * pmi.context_count) / pmi.total;
  const fraction = h(
    "span",
    { class: "fraction" },
    h("span", {}, `${whole(pmi.count)} × ${whole(pmi.total)}`),
    h("span", {}, `${whole(pmi.word_count)} × ${whole(pmi.context_count)}`),
  );
  return [
    figures({
      "PMI, in bits": fixed(pmi.pmi),
      NPMI: fixed(pmi.npmi),
      "seen together": whole(pmi.count),
      "expected by chance": fixed(expected || 0),
    }),
    pmi.count
      ? h("p", { class: "formula" }, "log₂", fraction, `= ${fixed(pmi.pmi)}`)
      : h("p", {}, "The two were never seen together, so their PMI is undefined."),
    table(
      ["count", "value"],
      ["count", "word_count", "context_count", "total"].map((name) => [name, whole(pmi[name])]),
    ),
    note(pmi.definition),
  ];
}
