// A word: its neighbours as a list and a map, why they are alike, its collocates and senses.

import { has, request } from "./api.js";
import { bar, button, counted, fixed, h, note, percent, table, whole } from "./dom.js";
import { checkField, form, only, wordField } from "./form.js";
import { wordMap } from "./map.js";
import { formsField, inference, neighborTable } from "./neighbors.js";
import { chips, later, panel, wordLink, wordTrouble } from "./panel.js";
import { addressOf, changed, here } from "./place.js";

const ON_THE_MAP = 30;

export const wordView = {
  title: "Word",
  subject: ({ word, why }) => (word && why ? `${word} and ${why}` : word),
  form: () =>
    form(
      "Look up",
      wordField("word", "Word", "a word, or a term of several"),
      formsField(),
      only(
        (model) => has(model, "relations") || has(model, "opposites"),
        checkField("exclude_opposites", "Leave out opposites and siblings"),
      ),
    ),
  answers: (asked, model) => (asked.word ? lookUp(asked, model) : starters(model)),
};

function lookUp(asked, model) {
  const { word, forms, exclude_opposites } = asked;
  const { infer, canInfer } = inference(asked, model, "word");
  const similar = request("similar", { word, k: ON_THE_MAP, forms, exclude_opposites, infer });
  const listPanel = (link) =>
    panel(
      `Nearest to “${word}”`,
      similar,
      (found) => neighborTable(found, link),
      wordTrouble(["word"], { canInfer }),
    );
  function show(found) {
    if (!found?.neighbors.length) return listPanel(wordLink);
    const isEntry = !found.inferred;
    const why = isEntry && has(model, "weighted") ? explanations(word, model) : { link: wordLink };
    const hasCounts = has(model, "window_counts", "dependency_counts", "table_counts");
    return h(
      "div",
      { class: "columns" },
      listPanel(why.link),
      mapPanel(found, why),
      why.element,
      isEntry && hasCounts && collocatesPanel(word),
      isEntry && has(model, "vectors") && sensesPanel(word),
    );
  }
  return later(
    similar.answer.catch(() => null),
    show,
  );
}

/** A place for the explanation that the address names, and `link`, which makes links to them. */
function explanations(word, model) {
  const element = h("div", { class: "wide follows", shown: follow });
  const [links, cards] = [[], new Map()];
  let opener;

  // The chosen neighbour's links lead to it, and the others' to their explanations.
  function point(anchor) {
    const other = anchor.textContent;
    const isChosen = other === here().asked.why;
    anchor.setAttribute("aria-current", isChosen);
    anchor.href = isChosen ? addressOf("word", { word: other }) : changed({ why: other });
    return anchor;
  }
  function link(other) {
    links.push(point(h("a", { click: ({ target }) => (opener = target) }, other)));
    return links.at(-1);
  }
  function back() {
    const chosen = links.filter((anchor) => anchor.textContent === here().asked.why);
    (chosen.includes(opener) ? opener : (chosen[0] ?? links[0])).focus();
  }
  function follow() {
    const { why } = here().asked;
    links.forEach(point);
    if (why && !cards.has(why)) cards.set(why, whyPanel(word, why, model, back));
    const card = cards.get(why);
    if (element.firstChild === card) return;
    element.replaceChildren(...(card ? [card] : []));
    if (card && opener?.textContent === why) bringIntoView(card);
  }
  follow();
  return { element, link };
}

/** The card grows when its answer comes, and must then be brought into view again. */
function bringIntoView(card) {
  const scroll = () => card.matches(":focus-within") && card.scrollIntoView({ block: "nearest" });
  card.focus({ preventScroll: true });
  card.addEventListener("answered", scroll, { once: true });
  scroll();
}

function starters({ words, prior }) {
  // The most frequent words are "the" and its kin, which make a dull start.
  const own = words - (prior?.general_words ?? 0) || words;
  const asked = request("words", { k: 60, offset: Math.min(Math.floor(own / 10), 1000) });
  return panel(`Some of the ${whole(words)} words`, asked, (found) =>
    chips(found.words.map(({ word }) => wordLink(word))),
  );
}

function mapPanel(found, { link, element: explains }) {
  const words = [found.word, ...found.neighbors.map((near) => near.word)];
  const how = { metric: "cosine", ...(found.inferred && { infer: true }) };
  const items = words.flatMap((a, i) => words.slice(0, i).map((b) => ({ a, b, ...how })));
  return panel("Map", request("similarity", {}, { items }), ({ results }) => {
    const labels = [h("strong", {}, words[0]), ...words.slice(1).map((word) => link(word))];
    const cosine = (i, j) => (i < j ? cosine(j, i) : (results[(i * (i - 1)) / 2 + j].score ?? 0));
    return [
      wordMap(labels, cosine),
      note(explains ? "Choose a word to see why it is near." : "Choose a word to go there."),
    ];
  });
}

function whyPanel(a, b, model, back) {
  const title = `Why “${a}” and “${b}” are alike`;
  const general = "General knowledge puts them together. The corpus has too little to show why.";
  const show = (why) => (why.reason ? note(model.prior ? general : why.reason) : evidence(why));
  const card = panel(title, request("explain", { a, b, k: 8 }), show);
  const onward = h("a", { href: addressOf("word", { word: b }) }, `Go to “${b}” →`);
  const upward = button("Back to the neighbours", back);
  card.querySelector("h2").after(h("p", { class: "actions" }, onward, upward));
  return Object.assign(card, { tabIndex: -1, ariaLabel: title });
}

function evidence(why) {
  const hasCounts = [...why.shared, ...why.distinct_a].some((one) => one.count_a != null);
  const cells = (one) =>
    hasCounts ? [one.count_a, one.count_b].map(whole) : [fixed(one.weight_a), fixed(one.weight_b)];
  const part = (title, contexts) =>
    table(
      [title, why.a, why.b],
      contexts.map((one) => [one.context, ...cells(one)]),
    );
  return [
    note(
      `They share ${counted(why.shared_contexts, "context")}. The numbers `,
      hasCounts ? "count how often each word met the context." : "are weights.",
    ),
    h(
      "div",
      { class: "thirds" },
      part("shared", why.shared),
      part(`more ${why.a}`, why.distinct_a),
      part(`more ${why.b}`, why.distinct_b),
    ),
  ];
}

function collocatesPanel(word) {
  return panel("Collocates", request("collocates", { word }), ({ collocates }) => {
    if (!collocates.length) return note("No context occurs with this word.");
    const row = ({ context, score, count }) => [
      h("a", { href: addressOf("pmi", { word, context }) }, context),
      fixed(score, 1),
      whole(count),
    ];
    return table(["context", "logDice", "together"], collocates.map(row));
  });
}

function sensesPanel(word) {
  return panel("Senses", request("senses", { word, k: 6 }), ({ senses, reason }) => {
    const shown = (sense) =>
      h(
        "li",
        {},
        bar(sense.share, percent(sense.share)),
        chips(sense.neighbors.map((near) => wordLink(near.word))),
        sense.contexts.length > 0 &&
          note("seen with ", sense.contexts.map((c) => c.word).join(", ")),
      );
    return reason ? note(reason) : h("ol", { class: "rows" }, senses.map(shown));
  });
}
