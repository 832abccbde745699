// Several words at once: the neighbours of their sum, the odd one out, and each against each.

import { has, request } from "../api.js";
import { card, whenAnswered, wordProblem } from "../cards.js";
import { h } from "../dom.js";
import { form, wordField } from "../form.js";
import { fixed, splitAtCommas } from "../format.js";
import { bar, figures, note, sideBySide, stack, table, wordLink } from "../widgets.js";
import { example, wordsWithAnOddOne } from "./examples.js";
import { estimated, formsField, inference, NEIGHBORS, neighborTable } from "./neighbors.js";

const FIELDS = ["words", "minus", "others"];
const MOST_IN_A_GRID = 30; // words along a side
const OPTIONAL = { several: true, required: false };

export const severalView = {
  title: "Several words",
  subject: ({ words, minus }) => (words && minus ? `${words} − ${minus}` : words),
  lacks: (model) =>
    !has(model, "vectors") && "This model has no dense vectors. Build it with a number for --dim.",
  form: () =>
    form(
      "Look up",
      wordField("words", "Words, with commas between", { several: true }),
      wordField("minus", "Minus (optional)", OPTIONAL),
      wordField("others", "Compare with (optional)", OPTIONAL),
      formsField(),
    ),
  answers(asked, model) {
    const { words, minus, others, forms } = asked;
    if (!words) {
      const invitation = "Add words up, find the odd one out, or compare two sets.";
      return example(invitation, wordsWithAnOddOne, model);
    }
    const { infer, canInfer } = inference(asked, model, ...FIELDS);
    const explain = wordProblem(FIELDS, { canInfer });
    const sum = { positive: words, negative: minus, k: NEIGHBORS, forms, infer };
    const similar = request("similar", sum);
    const nearest = (title) => card(title, similar, (one) => neighborTable(one, wordLink), explain);
    const distinct = new Set(splitAtCommas(words));
    function show(found) {
      if (!found) return nearest("Nearest to their sum");
      const odd = distinct.size > 2 && request("odd-one-out", { words, infer });
      const sets = (distinct.size > 1 || others) && { a: words, b: others, infer };
      const each = (one) => [others && wholes(one), grid(one)];
      return sideBySide(
        nearest(`Nearest to “${found.word}”`),
        stack(
          odd && card("The odd one out", odd, oddOneOut),
          sets && card("Each against each", request("similarity/sets", sets), each, explain),
        ),
      );
    }
    return whenAnswered(similar.answer, show, () => show(null));
  },
};

function oddOneOut({ word, words }) {
  const row = (fit) => [wordLink(fit.word), bar(fit.score, fixed(fit.score))];
  return [figures({ "fits least": word }), table(["word", "cosine with all"], words.map(row))];
}

function wholes(sets) {
  return [figures({ "cosine of the two sets as wholes": fixed(sets.score) }), estimated(sets)];
}

function grid({ a, b, matrix }) {
  function cell(score) {
    const shaded = h("span", { class: "heat" }, fixed(score));
    shaded.style.setProperty("--share", `${50 * Math.max(score, 0)}%`);
    return shaded;
  }
  const first = (list) => list.slice(0, MOST_IN_A_GRID);
  const rows = first(a).map((word, i) => [wordLink(word), ...first(matrix[i]).map(cell)]);
  return [
    h("div", { class: "scrolls grid", tabindex: 0 }, table(["cosine", ...first(b)], rows)),
    Math.max(a.length, b.length) > MOST_IN_A_GRID &&
      note(`Only the first ${MOST_IN_A_GRID} words are shown. The request below gives all.`),
  ];
}
