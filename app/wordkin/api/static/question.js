// A question, with passages ranked by how well they answer it.

import { request } from "./api.js";
import { bar, fixed, h, highlighted, legend, note, shortened, whole } from "./dom.js";
import { textField, withoutMarkup } from "./files.js";
import { example, form, lineField } from "./form.js";
import { panel, textChips } from "./panel.js";

const SHOWN = 30;
const SAMPLE = {
  query: "How tall is the tower?",
  passages:
    "The tower was built in 1889.\nThe tower has a height of 330 metres.\n" +
    "Millions of people visit the city every year.",
};

export const questionView = {
  title: "Question",
  subject: ({ query }) => query && shortened(query),
  form() {
    const fields = [lineField("query", "Question"), textField("passages", "Passages, one a line")];
    return form("Rank", h("div", { class: "stack" }, fields));
  },
  answers(asked) {
    if (!(asked.query && asked.passages)) return example("See which passage answers best.", SAMPLE);
    return withoutMarkup(asked, ["passages"], (lines) => {
      const passages = lines.split(/\r?\n/).filter((line) => line.trim());
      const ranking = request("rank", {}, { query: asked.query, passages, k: SHOWN });
      return panel("Best first", ranking, (found) => ranked(passages, found));
    });
  },
};

export const matchLegend = () =>
  legend({ same: "a word that was asked for", swapped: "another form, or a related word" });

/** The span of a word that answers to the word `asked`. */
export function matchSpan(kind, asked, { word, start, end }) {
  return { start, end, kind: kind === "same" ? "same" : "swapped", title: `${asked} ≈ ${word}` };
}

function ranked(passages, { terms, results }) {
  const telling = terms.filter((term) => !term.function_word);
  const shown = new Set((telling.length ? telling : terms).map((term) => term.word));
  function row({ index, score, aligned }) {
    const spans = aligned
      .filter((link) => shown.has(link.query.word))
      .map((link) => matchSpan(link.kind, link.query.word, link.passage));
    const others = spans.filter((span) => span.kind !== "same").map((span) => span.title);
    const text = h("div", { class: "scrolls" }, highlighted(passages[index], spans));
    return h("li", {}, bar(score, fixed(score)), text, others.length > 0 && textChips(others));
  }
  return [
    matchLegend(),
    h("ol", { class: "rows" }, results.map(row)),
    passages.length > SHOWN && note(`These are the best ${SHOWN} of ${whole(passages.length)}.`),
  ];
}
