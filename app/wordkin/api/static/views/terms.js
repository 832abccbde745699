// What the model's text is about: its key terms and key words.

import { has, request } from "../api.js";
import { card, whenAnswered } from "../cards.js";
import { h } from "../dom.js";
import { counted, whole } from "../format.js";
import { chips, pageOf, pager, paging, stack, wordLink } from "../widgets.js";

const A_PAGE = 30;
const KINDS = { "Key terms": { min_words: 2 }, "Key words": { max_words: 1 } };

export function keyTerms(asked, model) {
  if (!has(model, "terms")) return someWords(model);
  const page = pageOf(asked);
  const { offset, k } = paging(page, A_PAGE);
  const lists = Object.entries(KINDS).map(([title, length]) => ({
    title,
    ...request("terms", { ...length, k: A_PAGE, offset: offset || null }),
  }));
  return whenAnswered(Promise.all(lists.map(({ answer }) => answer)), (answers) => {
    const filled = lists.filter((_, place) => answers[place].terms.length);
    if (!filled.length) return someWords(model);
    const cards = filled.map((list) =>
      card(list.title, list, ({ terms }) => chips(terms.map(chip))),
    );
    const left = Math.max(...answers.map(({ total }) => total)) - offset;
    return stack(cards, pager(page, A_PAGE, Math.min(left, k)));
  });
}

function chip({ term, count, documents, abbreviation, long_form }) {
  const link = wordLink(term);
  const seen = `${counted(count, "time")} in ${counted(documents, "document")}`;
  link.title = long_form ? `Short for ${long_form}; ${seen}` : seen;
  if (abbreviation) link.append(" ", h("small", {}, `(${abbreviation})`));
  return link;
}

/** A request for words of middling frequency. The most frequent are "the" and its kin. */
export function middlingWords({ words, prior }, k) {
  const own = words - (prior?.general_words ?? 0) || words;
  return request("words", { k, offset: Math.min(Math.floor(own / 10), 1000) });
}

const someWords = (model) =>
  card(`Some of the ${whole(model.words)} words`, middlingWords(model, 2 * A_PAGE), ({ words }) =>
    chips(words.map(({ word }) => wordLink(word))),
  );
