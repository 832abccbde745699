// A question, with passages ranked by how well they answer it.

import { request } from "../api.js";
import { card } from "../cards.js";
import { h } from "../dom.js";
import { textField } from "../files.js";
import { form, labelled, lineInput } from "../form.js";
import { fixed, shortened, whole } from "../format.js";
import { marked, matchLegend, matchSpan, prose, scrollBox } from "../marks.js";
import { bar, note, rows, stack, textChips } from "../widgets.js";
import { aRanking, example } from "./examples.js";

const SHOWN = 30;

export const rankView = {
  title: "Rank passages",
  subject: ({ query }) => query && shortened(query),
  form: () =>
    form(
      "Rank",
      stack(
        labelled("Question", lineInput("query")),
        textField("passages", "Passages, one a line"),
      ),
    ),
  answers({ query, passages: lines }, model) {
    if (!(query && lines)) return example("See which passage answers best.", aRanking, model);
    const passages = lines.split(/\r?\n/).filter((line) => line.trim());
    const ranking = request("rank", {}, { query, passages, k: SHOWN });
    return card("Best first", ranking, (found) => ranked(passages, found));
  },
};

function ranked(passages, { terms, results }) {
  const contentWords = terms.filter((term) => !term.function_word);
  const shown = new Set((contentWords.length ? contentWords : terms).map((term) => term.word));
  function row({ index, score, aligned }) {
    const spans = aligned
      .filter((link) => shown.has(link.query.word))
      .map((link) => matchSpan(link.kind, link.query.word, link.passage));
    const others = spans.map((span) => span.title).filter(Boolean);
    const text = scrollBox(prose(marked(passages[index], spans)));
    return h("li", {}, bar(score, fixed(score)), text, others.length > 0 && textChips(others));
  }
  const list = rows(results.map(row));
  return [
    list,
    matchLegend(list),
    passages.length > SHOWN && note(`These are the best ${SHOWN} of ${whole(passages.length)}.`),
  ];
}
