// A search of the documents, and those that are like one of them.

import { changed, here } from "../address.js";
import { has, hasCollection, optional, request } from "../api.js";
import { card, whenAnswered } from "../cards.js";
import { h } from "../dom.js";
import { form, labelled, lineInput } from "../form.js";
import { counted, fixed, inQuotes, listed, shortened } from "../format.js";
import { excerpt, matchLegend } from "../marks.js";
import { bar, note, pageOf, pager, paging, rows, wordLink } from "../widgets.js";
import { alikeLink, documentLink, metadataTags } from "./document.js";
import { filterFields, parseFilter } from "./filters.js";
import { keyTerms } from "./terms.js";

const A_PAGE = 10;
const LONGEST_TERM = 4; // words

export const searchView = {
  title: "Search",
  subject: ({ query, like }) => (like ? `like ${like}` : query && shortened(query)),
  lacks: (model) =>
    !has(model, "kept_documents", "documents") &&
    "This model has no documents to search. Choose one that was built with --keep-documents.",
  form() {
    const query = lineInput("query", { placeholder: 'Words, a question, or "an exact phrase"' });
    const element = form("Search", labelled("Search the documents", query));
    element.append(filterFields());
    return element;
  },
  answers(asked, model) {
    const { query, like } = asked;
    if (!(query || like)) return [overview(model), keyTerms(asked, model)];
    const page = pageOf(asked);
    const filter = hasCollection(model) ? asked.filter : null;
    const show = (found) => hits(found, page, model);
    if (like) {
      const alike = request("documents/similar", { id: like, ...paging(page, A_PAGE) });
      return card(`Documents like ${like}`, alike, show);
    }
    const body = { query, ...paging(page, A_PAGE), filter: parseFilter(filter) ?? undefined };
    const title = page > 1 ? `Results, page ${page}` : "Results";
    return [thesaurusLink(query), card(title, request("documents/search", {}, body), show)];
  },
};

function overview({ name, collection }) {
  const holds = collection && `${name} holds ${counted(collection.documents, "document")}. `;
  return note(holds, "Choose a term to see its synonyms, and how it is used.");
}

function thesaurusLink(query) {
  if (query.trim().split(/\s+/).length > LONGEST_TERM) return null;
  const entry = optional("similar", { word: query, k: 1 });
  const show = (found) => found && note("In the thesaurus: ", wordLink(found.word));
  return whenAnswered(entry, show);
}

function hits({ documents, reason, unknown_words: unknown = [] }, page, model) {
  const shown = documents.slice(0, A_PAGE);
  const pages = pager(page, A_PAGE, documents.length);
  if (!shown.length) return [note(reason ?? "No document was found."), pages];
  const list = rows(shown.map((one) => hit(one, model)));
  return [
    reason && note(reason),
    unknown.length > 0 && note(`No document has ${listed(unknown.map(inQuotes))}.`),
    list,
    matchLegend(list),
    pages,
  ];
}

function narrowed(name, value) {
  const filter = { ...parseFilter(here().asked.filter), [name]: value };
  return changed({ filter: JSON.stringify(filter), page: null });
}

function hit({ id, title, score, passage, metadata }, model) {
  const name = title ?? id;
  const headings = passage?.headings.filter((heading) => heading !== title) ?? [];
  const details = [
    bar(score, fixed(score)),
    title && h("span", {}, id),
    metadataTags(metadata, here().asked.query && narrowed),
  ];
  return h(
    "li",
    { class: "hit" },
    h(
      "h3",
      { dir: "auto" },
      hasCollection(model) ? documentLink(name, id, passage) : name,
      headings.length > 0 && h("small", {}, ` › ${shortened(headings.join(" › "), 100)}`),
    ),
    passage && excerpt(passage, [title, ...headings]),
    h("p", { class: "actions note" }, details, alikeLink(id)),
  );
}
