// A text against a possible source and the documents: what it reuses, and how alike two texts are.

import { hasCollection, request } from "../api.js";
import { card } from "../cards.js";
import { textField } from "../files.js";
import { checkField, form, only } from "../form.js";
import { fixed, percent, shortened } from "../format.js";
import { marked, pane, prose } from "../marks.js";
import { figures, note, sideBySide, textChips, warning } from "../widgets.js";
import { aCopiedText, example } from "./examples.js";
import { reuseReport } from "./reuse-report.js";

const LONG = 3000; // characters; in longer texts, words pair up mostly by chance

export const reuseView = {
  title: "Check a text",
  subject: ({ a, a_file }) => a_file ?? (a && shortened(a, 40)),
  form: () =>
    form(
      "Compare",
      sideBySide(textField("a", "Text"), textField("b", "Possible source", { required: false })),
      only(hasCollection, checkField("archive", "Check against the model's own documents too")),
    ),
  answers(asked, model) {
    const { a, b } = asked;
    const orArchive = hasCollection(model)
      ? ". With no source, it is checked against the documents"
      : "";
    if (!a) return example(`See what a text takes from another${orArchive}.`, aCopiedText, model);
    const archive = hasCollection(model) && Boolean(asked.archive || !b);
    if (!(b || archive)) return warning("Give a possible source too.");
    const named = (label, file) => (file ? `${label}: ${file}` : label);
    const names = [named("Text", asked.a_file), named("Possible source", asked.b_file)];
    const body = { text: a, sources: b ? [b] : [], ...(archive && { archive }) };
    const report = (found) => reuseReport([a, b], names, archive, found);
    return [
      card("Reused passages", request("reuse", {}, body), report),
      b && comparison(a, b, names),
    ];
  },
};

function comparison(a, b, names) {
  const show = (found) => [
    figures({
      similarity: fixed(found.score),
      "of the text is matched": percent(found.coverage.a),
      "of the source": percent(found.coverage.b),
    }),
    note("Each word is paired with at most one in the other text, wherever that stands."),
    Math.max(a.length, b.length) <= LONG && substitutions({ a, b }, names, found.substituted),
  ];
  return card("Word by word", request("compare", {}, { a, b }), show);
}

function substitutions(texts, names, pairs) {
  if (!pairs.length) return note("No word is substituted.");
  const title = (pair) => `${pair.a.word} ≈ ${pair.b.word}`;
  const spans = (side) => pairs.map((p) => ({ ...p[side], kind: "swapped", title: title(p) }));
  const shown = (side, place) => pane(names[place], prose(marked(texts[side], spans(side))));
  return [sideBySide(["a", "b"].map(shown)), textChips([...new Set(pairs.map(title))])];
}
