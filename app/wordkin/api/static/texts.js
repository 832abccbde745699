// Two texts side by side, and a question with its ranked passages.

import { request } from "./api.js";
import { bar, figures, fixed, h, highlighted, legend, note, percent } from "./dom.js";
import { example, form, textField } from "./form.js";
import { chips, panel } from "./panel.js";

const TEXTS = {
  a:
    "I visited the coast in May. The lighthouse was constructed in 1874 on a granite reef, after " +
    "three ships sank there in one winter. We had tea at the harbour and took the bus home. " +
    "Its keepers rowed ashore for supplies whenever the weather allowed them to.",
  b:
    "The lighthouse was built in 1874 on a granite reef, after three vessels sank there in a " +
    "single winter. The lamp first burned paraffin, and could be seen for eighteen miles. " +
    "Its keepers rowed ashore for supplies whenever the weather allowed them to.",
};
const QUESTION = {
  query: "How tall is the tower?",
  passages:
    "The tower was built in 1889.\nThe tower has a height of 330 metres.\n" +
    "Millions of people visit the city every year.",
};

const sideBySide = (...parts) => h("div", { class: "columns even" }, parts);
const pairs = (texts) => chips(texts.map((text) => h("span", {}, text)));

export function textsView({ a, b }) {
  const fields = sideBySide(textField("a", "Text", 6), textField("b", "Possible source", 6));
  const asking = form("Compare", fields);
  if (!(a && b)) return [asking, example("See what one text takes from another.", TEXTS)];
  return [
    asking,
    panel("Reused passages", request("reuse", {}, { text: a, sources: [b] }), (found) =>
      reused(a, b, found),
    ),
    panel("Word by word", request("compare", {}, { a, b }), (found) => aligned(a, b, found)),
  ];
}

function reused(text, source, { score, verbatim, passages }) {
  const swaps = passages.flatMap((passage) => passage.substitutions);
  const spans = [
    ...passages.map((passage) => ({ ...passage, title: passage.kind })),
    ...swaps.map((swap) => ({
      ...swap,
      kind: "swapped",
      title: `${swap.source_word} → ${swap.word}`,
    })),
  ];
  const inSource = spans.map((span) => ({
    ...span,
    start: span.source_start,
    end: span.source_end,
  }));
  return [
    figures({ "of the text is reused": percent(score), "word for word": percent(verbatim) }),
    legend({ verbatim: "verbatim", reworded: "reworded", swapped: "substituted word" }),
    sideBySide(highlighted(text, spans), highlighted(source, inSource)),
  ];
}

function aligned(a, b, { score, coverage, substituted }) {
  const title = (pair) => `${pair.a.word} ≈ ${pair.b.word}`;
  const spans = (side) =>
    substituted.map((p) => ({ ...p[side], kind: "swapped", title: title(p) }));
  return [
    figures({
      similarity: fixed(score),
      "of the text is matched": percent(coverage.a),
      "of the source": percent(coverage.b),
    }),
    sideBySide(highlighted(a, spans("a")), highlighted(b, spans("b"))),
    substituted.length
      ? pairs([...new Set(substituted.map(title))])
      : note("No word is substituted."),
  ];
}

export function questionView({ query, passages }) {
  const fields = [
    textField("query", "Question", 1),
    textField("passages", "Passages, one a line", 5),
  ];
  const asking = form("Rank", h("div", { class: "stack" }, fields));
  if (!(query && passages)) return [asking, example("See which passage answers best.", QUESTION)];
  const texts = passages.split(/\r?\n/).filter((line) => line.trim());

  function row({ index, score, aligned }) {
    const title = (link) => `${link.query.word} ≈ ${link.passage.word}`;
    const kind = (link) => (link.kind === "same" ? "same" : "swapped");
    const spans = aligned.map((link) => ({
      ...link.passage,
      kind: kind(link),
      title: title(link),
    }));
    const others = aligned.filter((link) => link.kind !== "same");
    const shown = [bar(score, fixed(score)), highlighted(texts[index], spans)];
    return h("li", {}, shown, others.length > 0 && pairs(others.map(title)));
  }
  const show = ({ results }) => [
    legend({ same: "the question's word", swapped: "a variant or related word" }),
    h("ol", { class: "rows" }, results.map(row)),
  ];
  return [asking, panel("Best first", request("rank", {}, { query, passages: texts }), show)];
}
