// a is to b as c is to what?

import { request } from "../api.js";
import { card, wordProblem } from "../cards.js";
import { checkField, choiceField, form, wordField } from "../form.js";
import { fixed } from "../format.js";
import { bar, note, table, wordLink } from "../widgets.js";
import { anAnalogy, example } from "./examples.js";
import { estimated, formsField, inference, withForms } from "./neighbors.js";

export const analogyView = {
  title: "Analogy",
  subject: ({ a, b, c }) => a && b && c && `${a} : ${b} :: ${c} : ?`,
  form: () =>
    form(
      "Solve",
      wordField("a", "This"),
      wordField("b", "is to this"),
      wordField("c", "as this is to what?"),
      choiceField("method", "Method", { add: "adding (3CosAdd)", mul: "multiplying (3CosMul)" }),
      checkField("exclude_variants", "No forms of the three"),
      formsField(),
    ),
  answers(asked, model) {
    const { a, b, c, method, exclude_variants, forms } = asked;
    if (!(a && b && c)) return example("Three words find a fourth.", anAnalogy, model);
    const { infer, canInfer } = inference(asked, model, "a", "b", "c");
    return card(
      `“${a}” is to “${b}” as “${c}” is to`,
      request("analogy", { a, b, c, method, exclude_variants, forms, infer }),
      completions,
      wordProblem(["a", "b", "c"], { canInfer }),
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
