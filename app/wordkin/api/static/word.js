// A word: its neighbours as a list and a map, why they are alike, its collocates and senses.

import { request } from "./api.js";
import { bar, fixed, h, note, percent, table, whole } from "./dom.js";
import { form, wordField } from "./form.js";
import { wordMap } from "./map.js";
import { chips, panel, wordLink } from "./panel.js";
import { addressOf, changed, here } from "./place.js";

const NEIGHBORS = 15;
const ON_THE_MAP = 30;

export async function wordView({ word, why }) {
  const search = form("Look up", wordField("word", "Word", "moon"));
  if (!word) return [search, await starters()];
  const asked = request("similar", { word, k: ON_THE_MAP });
  const list = panel(`Nearest to “${word}”`, asked, (found) => neighborTable(found, link), [
    "word",
  ]);
  const explanation = h("div", { class: "wide", "aria-live": "polite" });
  const links = [];

  function link(other) {
    links.push(h("a", { href: changed({ why: other }), "data-word": other, click }, other));
    return links.at(-1);
  }
  function click(event) {
    const other = event.target.dataset.word;
    if (other === here().asked.why || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    history.pushState(null, "", changed({ why: other }));
    explain(other);
    explanation.scrollIntoView({ block: "nearest" });
  }
  // The chosen neighbour's links lead to it, and the others' to their explanations.
  function explain(chosen) {
    for (const each of links) {
      const other = each.dataset.word;
      each.setAttribute("aria-current", other === chosen);
      each.href = other === chosen ? addressOf("word", { word: other }) : changed({ why: other });
    }
    explanation.replaceChildren(...(chosen ? [whyPanel(word, chosen)] : []));
  }

  const found = await asked.answer.catch(() => null);
  if (!found?.neighbors.length) return [search, list];
  const map = mapPanel(found, link);
  explain(why);
  const cards = [list, map, explanation, collocatesPanel(word), sensesPanel(word)];
  return [search, h("div", { class: "columns" }, cards)];
}

async function starters() {
  // The most frequent words are "the" and its kin, which make a dull start.
  const { total } = await request("words", { k: 1 }).answer;
  const asked = request("words", { k: 60, offset: Math.min(Math.floor(total / 10), 1000) });
  return panel(`Some of the ${whole(total)} words`, asked, ({ words }) =>
    chips(words.map(({ word }) => wordLink(word))),
  );
}

export function neighborTable(found, link) {
  if (found.reason) return note(found.reason);
  const shown = found.neighbors.slice(0, NEIGHBORS);
  const scored = ({ score }) =>
    found.metric === "cosine" ? bar(score, fixed(score)) : fixed(score);
  return table(
    ["word", found.higher_is_closer ? found.metric : `${found.metric} distance`, "count"],
    shown.map((near) => [link(near.word), scored(near), whole(near.count)]),
  );
}

function mapPanel(found, link) {
  const words = [found.word, ...found.neighbors.map((near) => near.word)];
  const items = words.flatMap((a, i) => words.slice(0, i).map((b) => ({ a, b, metric: "cosine" })));
  const labels = [h("strong", {}, words[0]), ...words.slice(1).map(link)];
  return panel("Map", request("similarity", {}, { items }), ({ results }) => {
    const cosine = (i, j) => (i < j ? cosine(j, i) : (results[(i * (i - 1)) / 2 + j].score ?? 0));
    return [
      wordMap(labels, cosine),
      note("Choose a word to see why it is near, and again to go there."),
    ];
  });
}

function whyPanel(a, b) {
  const onward = h(
    "a",
    { class: "onward", href: addressOf("word", { word: b }) },
    `Go to “${b}” →`,
  );
  const asked = request("explain", { a, b, k: 8 });
  const card = panel(`Why “${a}” and “${b}” are alike`, asked, (why) => {
    if (why.reason) return note(why.reason);
    const counted = [...why.shared, ...why.distinct_a].some((one) => one.count_a != null);
    const cells = (one) =>
      counted ? [one.count_a, one.count_b].map(whole) : [fixed(one.weight_a), fixed(one.weight_b)];
    const part = (title, evidence) =>
      table(
        [title, why.a, why.b],
        evidence.map((one) => [one.context, ...cells(one)]),
      );
    return [
      note(
        `They share ${whole(why.shared_contexts)} contexts. `,
        counted
          ? "The numbers count how often each word met the context."
          : "The numbers are weights.",
      ),
      h(
        "div",
        { class: "thirds" },
        part("shared", why.shared),
        part(`more ${why.a}`, why.distinct_a),
        part(`more ${why.b}`, why.distinct_b),
      ),
    ];
  });
  card.querySelector("h2").after(onward);
  return card;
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
