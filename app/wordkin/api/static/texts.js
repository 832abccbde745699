// A text against a possible source and the model's own documents: what it reuses, and how alike.

import { has, request } from "./api.js";
import {
  figures,
  fixed,
  h,
  highlighted,
  note,
  pane,
  percent,
  shortened,
  sideBySide,
} from "./dom.js";
import { textField, withoutMarkup } from "./files.js";
import { checkField, example, form, only } from "./form.js";
import { panel, textChips } from "./panel.js";
import { reuseReport } from "./reuse.js";

const LONG = 3000; // characters; in longer texts, words pair up mostly by chance
const SAMPLE = {
  a:
    "I visited the coast in May. The lighthouse was constructed in 1874 on a granite reef, after " +
    "three ships sank there in one winter. We had tea at the harbour and took the bus home. " +
    "Its keepers rowed ashore for supplies whenever the weather allowed them to.",
  b:
    "The lighthouse was built in 1874 on a granite reef, after three vessels sank there in a " +
    "single winter. The lamp first burned paraffin, and could be seen for eighteen miles. " +
    "Its keepers rowed ashore for supplies whenever the weather allowed them to.",
};

const hasArchive = (model) => has(model, "kept_documents");

export const textsView = {
  title: "Two texts",
  subject: ({ a, a_file }) => a_file ?? (a && shortened(a, 40)),
  form: () =>
    form(
      "Compare",
      sideBySide(textField("a", "Text"), textField("b", "Possible source", { required: false })),
      only(hasArchive, checkField("archive", "Check against the model's own documents too")),
    ),
  answers(asked, model) {
    const orArchive = hasArchive(model) ? ", or from the model's own documents" : "";
    if (!asked.a) return example(`See what one text takes from another${orArchive}.`, SAMPLE);
    // With no source given, the documents are all that there is to check against.
    const archive = hasArchive(model) && Boolean(asked.archive || !asked.b);
    if (!(asked.b || archive)) return h("p", { role: "alert" }, "Give a possible source too.");
    const named = (label, file) => (file ? `${label}: ${file}` : label);
    const names = [named("Text", asked.a_file), named("Possible source", asked.b_file)];
    return withoutMarkup(asked, ["a", "b"], (a, b) => {
      const body = { text: a, sources: b ? [b] : [], ...(archive && { archive }) };
      const report = (found) => reuseReport([a, b], names, archive, found);
      return [
        panel("Reused passages", request("reuse", {}, body), report),
        b && comparison(a, b, names),
      ];
    });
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
  return panel("Word by word", request("compare", {}, { a, b }), show);
}

function substitutions(texts, names, pairs) {
  if (!pairs.length) return note("No word is substituted.");
  const title = (pair) => `${pair.a.word} ≈ ${pair.b.word}`;
  const spans = (side) => pairs.map((p) => ({ ...p[side], kind: "swapped", title: title(p) }));
  const shown = (side, place) => pane(names[place], highlighted(texts[side], spans(side)));
  return [sideBySide(["a", "b"].map(shown)), textChips([...new Set(pairs.map(title))])];
}
