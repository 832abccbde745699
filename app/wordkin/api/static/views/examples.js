// "Try an example": a question for each view, made of what the chosen model knows.

import { changed, go, here } from "../address.js";
import { has, hasCollection, Problem, request } from "../api.js";
import { problemMessage } from "../cards.js";
import { h } from "../dom.js";
import { note } from "../widgets.js";
import { middlingWords } from "./terms.js";

const TRIED = 12; // words, among which an example is looked for
const SHORTEST = 70; // characters; a shorter sentence is too little to be found as a copy
const LIGHTHOUSE = [
  "The lighthouse was built in 1874 on a granite reef, after three vessels sank there in a winter.",
  "The lamp first burned paraffin, and could be seen for eighteen miles.",
  "Its keepers rowed ashore for supplies whenever the weather allowed them to.",
];

/** An invitation. `make(model)` promises the example's arguments, or nothing if it finds none. */
export function example(invitation, make, model) {
  async function click() {
    const from = location.hash;
    try {
      const asked = await make(model);
      if (!asked) throw new Problem(`No example was found in ${here().asked.model}.`);
      if (location.hash === from && offer.checkVisibility()) go(changed(asked));
    } catch (error) {
      element.replaceWith(problemMessage(error));
    }
  }
  const offer = h("button", { class: "example", click }, "Try an example");
  const element = note(invitation, " ", offer);
  return element;
}

async function typicalWords(model) {
  const key = has(model, "terms") && (await request("terms", { k: TRIED, max_words: 1 }).answer);
  if (key && key.terms.length > 2) return key.terms.map(({ term }) => term);
  return (await middlingWords(model, TRIED).answer).words.map(({ word }) => word);
}

/** Each of the typical words with its neighbours, for those that have some. */
async function neighborhoods(model, k) {
  const items = (await typicalWords(model)).map((word) => ({ word, k }));
  const { results } = await request("similar", {}, { items }).answer;
  return results.filter(({ neighbors }) => neighbors?.length > 1);
}

const isPlain = (word) => /^\p{L}+$/u.test(word);

export const aWord = async (model) => ({ word: (await typicalWords(model))[0] });

/** A word, two of its neighbours, and a word that is none of its neighbours. */
export async function wordsWithAnOddOne(model) {
  const [first, ...others] = await neighborhoods(model, 50);
  if (!first) return null;
  const near = first.neighbors.map(({ word }) => word);
  const odd = others.find(({ word }) => !near.includes(word)) ?? others.at(-1);
  const alike = near.toSorted((a, b) => isPlain(b) - isPlain(a)).slice(0, 2);
  return { words: [first.word, ...alike, odd?.word].filter(Boolean).join(", ") };
}

/** Two words that take the same ending, as in table : tables :: row, or else any three. */
export async function anAnalogy(model) {
  const found = await neighborhoods(model, 5);
  const byEnding = new Map();
  for (const { word, forms = [] } of found.flatMap(({ neighbors }) => neighbors)) {
    if (!(forms[0]?.startsWith(word) && isPlain(forms[0]))) continue;
    const ending = forms[0].slice(word.length);
    const a = byEnding.get(ending) ?? word;
    if (a !== word) return { a, b: a + ending, c: word };
    byEnding.set(ending, word);
  }
  const [first, second] = found;
  return second && { a: first.word, b: first.neighbors[0].word, c: second.word };
}

/** The strongest collocation of a typical word with another. */
export async function aCollocation(model) {
  const items = (await typicalWords(model)).map((word) => ({ word, k: 2 }));
  const { results } = await request("collocates", {}, { items }).answer;
  const [found] = results
    .flatMap(({ word, collocates = [] }) => collocates.map((one) => ({ ...one, word })))
    .filter(({ word, context }) => word !== context)
    .sort((a, b) => b.score - a.score);
  return found && { word: found.word, context: found.context };
}

/** Three sentences of the documents, if the model has such, and a `word` that the first uses. */
async function ownSentences(model) {
  const found = new Map(); // from a sentence to its word
  for (const word of hasCollection(model) ? await typicalWords(model) : []) {
    const { examples } = await request("examples", { word }).answer;
    const sentences = examples.map(({ text }) => text.replace(/\s+/g, " "));
    const chosen = sentences.find((one) => one.length >= SHORTEST && !found.has(one));
    if (chosen) found.set(chosen, word);
    if (found.size === 3) return { word: [...found.values()][0], sentences: [...found.keys()] };
  }
  return null;
}

export async function aCopiedText(model) {
  const own = await ownSentences(model);
  const [first, second] = own ? own.sentences : [LIGHTHOUSE[0], LIGHTHOUSE[2]];
  const a = `I wrote this sentence myself. ${first} These few words are mine as well. ${second}`;
  return own ? { a, archive: true } : { a, b: LIGHTHOUSE.join(" ") };
}

export async function aRanking(model) {
  const own = await ownSentences(model);
  if (own) return { query: own.word, passages: own.sentences.toReversed().join("\n") };
  return { query: "How far could the lamp be seen?", passages: LIGHTHOUSE.join("\n") };
}
