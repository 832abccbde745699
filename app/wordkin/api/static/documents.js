// A search of the model's own documents, and those that are like one of them.

import { has, request } from "./api.js";
import { bar, fixed, h, highlighted, inQuotes, listed, note, shortened } from "./dom.js";
import { form, lineField } from "./form.js";
import { panel } from "./panel.js";
import { addressOf, changed } from "./place.js";
import { matchLegend, matchSpan } from "./question.js";

const A_PAGE = 10;

export const documentsView = {
  title: "Documents",
  subject: ({ query, like }) => (like ? `like ${like}` : query && shortened(query)),
  lacks: (model) =>
    !has(model, "kept_documents", "documents") &&
    "This model has no documents to search. Choose one that was built with --keep-documents.",
  form: () => form("Search", lineField("query", "Words, or a question")),
  answers({ query, like, skip }) {
    const skipped = Math.max(Math.trunc(skip) || 0, 0);
    const k = skipped + A_PAGE + 1; // one more, to know whether there is a next page
    const show = (found) => hits(found, skipped);
    if (like) {
      return panel(`Documents like ${like}`, request("documents/similar", { id: like, k }), show);
    }
    if (!query) return note("Search the documents that this model was built from.");
    return panel("Best first", request("documents/search", {}, { query, k }), show);
  },
};

function hits({ documents, reason, unknown_words: unknown = [] }, skipped) {
  const page = documents.slice(skipped, skipped + A_PAGE);
  if (!page.length) return note(reason ?? "No document was found.");
  const next = h("a", { href: changed({ skip: skipped + A_PAGE }) }, "Next results →");
  return [
    unknown.length > 0 && note(`No document has ${listed(unknown.map(inQuotes))}.`),
    page.some(({ passage }) => passage?.matched.length) && matchLegend(),
    h("ol", { class: "rows" }, page.map(hit)),
    documents.length > skipped + A_PAGE && h("p", { class: "actions" }, next),
  ];
}

function hit({ id, title, score, passage }) {
  const alike = h("a", { href: addressOf("documents", { like: id }) }, "More like this");
  return h(
    "li",
    {},
    h("h3", { dir: "auto" }, title ?? id),
    h("p", { class: "actions note" }, bar(score, fixed(score)), title && h("span", {}, id), alike),
    passage && excerpt(passage),
  );
}

function excerpt({ text, start, matched }) {
  const inExcerpt = (word) => ({ ...word, start: word.start - start, end: word.end - start });
  const spans = matched.map((word) => matchSpan(word.kind, word.query, inExcerpt(word)));
  // A wrapped line's end becomes a space, and an empty line one break, at the same offsets.
  const flowing = text.replace(/\n\s*/g, (gap) =>
    (gap.includes("\n", 1) ? "\n" : "").padStart(gap.length),
  );
  return h("div", { class: "excerpt" }, highlighted(flowing, spans));
}
