// A word's page: its relations, example sentences, a map, its collocates and its senses.

import { addressOf } from "../address.js";
import { has, hasCollection, hasCounts, request } from "../api.js";
import { card, whenAnswered, wordProblem } from "../cards.js";
import { h } from "../dom.js";
import { form, wordField } from "../form.js";
import { fixed, inQuotes, percent, whole } from "../format.js";
import { actions, bar, chips, link, note, sideBySide } from "../widgets.js";
import { stack, table, wordLink } from "../widgets.js";
import { sentenceList } from "./document.js";
import { wordMap } from "./map.js";
import { formsField, inference, neighborTable } from "./neighbors.js";
import { relationTable } from "./relations.js";
import { keyTerms } from "./terms.js";
import { explanations } from "./why.js";

const ASKED = 50; // neighbours, among which each relation finds its members
const ON_THE_MAP = 24;
const SENTENCES = 5;

export const wordView = {
  title: "Thesaurus",
  subject: ({ word, why }) => (word && why ? `${word} and ${why}` : word),
  form: () => form("Look up", wordField("word", "Word or term"), formsField()),
  answers: (asked, model) => (asked.word ? lookUp(asked, model) : keyTerms(asked, model)),
};

function lookUp(asked, model) {
  const { word, forms } = asked;
  const { infer, canInfer } = inference(asked, model, "word");
  const similar = request("similar", { word, k: ASKED, forms, infer });
  const examples = hasCollection(model) && examplesCard(word);
  const listCard = (show) =>
    card(inQuotes(word), similar, show, wordProblem(["word"], { canInfer }));

  function show(found) {
    if (!found?.neighbors.length) {
      return stack(
        listCard(() => neighborTable(found, wordLink)),
        examples,
      );
    }
    const isEntry = !found.inferred;
    const why = isEntry && has(model, "weighted") ? explanations(word, model) : {};
    const list = listCard(() =>
      found.neighbors[0].relation
        ? relationTable(found, model, why.link)
        : neighborTable(found, wordLink, why.link),
    );
    const others = [
      examples,
      mapCard(found),
      isEntry && hasCounts(model) && collocatesCard(word),
      isEntry && has(model, "vectors") && sensesCard(word),
    ].filter(Boolean);
    return stack(sideBySide(list, others[0]), why.element, sideBySide(others.slice(1)));
  }
  return whenAnswered(similar.answer, show, () => show(null));
}

function examplesCard(word) {
  const search = link("Search the documents for it →", addressOf("documents", { query: word }));
  return card("Examples", request("examples", { word, k: SENTENCES }), ({ examples }) =>
    examples.length ? [sentenceList(examples), actions(search)] : note("No document uses it."),
  );
}

function mapCard(found) {
  const words = [found, ...found.neighbors.slice(0, ON_THE_MAP)].map(({ word }) => word);
  const how = { metric: "cosine", ...(found.inferred && { infer: true }) };
  const items = words.flatMap((a, i) => words.slice(0, i).map((b) => ({ a, b, ...how })));
  return card("Map", request("similarity", {}, { items }), ({ results }) => {
    const labels = [h("strong", {}, words[0]), ...words.slice(1).map(wordLink)];
    const cosine = (i, j) => (i < j ? cosine(j, i) : (results[(i * (i - 1)) / 2 + j].score ?? 0));
    return wordMap(labels, cosine);
  });
}

function collocatesCard(word) {
  return card("Collocates", request("collocates", { word }), ({ collocates }) => {
    if (!collocates.length) return note("No context occurs with this word.");
    const row = ({ context, score, count }) => [
      link(context, addressOf("pmi", { word, context })),
      fixed(score, 1),
      whole(count),
    ];
    return table(["often found with", "logDice", "together"], collocates.map(row));
  });
}

function sensesCard(word) {
  const row = ({ share, neighbors, contexts }) =>
    h(
      "li",
      {},
      bar(share, percent(share)),
      chips(neighbors.map((near) => wordLink(near.word))),
      contexts.length > 0 && note("seen with ", contexts.map((one) => one.word).join(", ")),
    );
  return card("Senses", request("senses", { word, k: 6 }), ({ senses, reason }) =>
    reason ? note(reason) : h("ol", { class: "senses" }, senses.map(row)),
  );
}
