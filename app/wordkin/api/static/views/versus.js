// One word's neighbours in two models or versions.

import { changed } from "../address.js";
import { describe, request } from "../api.js";
import { card, whenAnswered, wordProblem } from "../cards.js";
import { h, refill } from "../dom.js";
import { form, labelled, select, wordField } from "../form.js";
import { counted } from "../format.js";
import { link, note, sideBySide, stack } from "../widgets.js";
import { aWord, example } from "./examples.js";
import { NEIGHBORS, neighborTable } from "./neighbors.js";

const against = select({ name: "other" }, []);

export const versusView = {
  title: "Two models",
  subject: ({ word, other }) => (word && other ? `${word} against ${other}` : word),
  form: () => form("Compare", wordField("word", "Word"), labelled("Against", against)),
  answers(asked, model, models) {
    const described = Promise.all(models.map(({ name }) => describe(name).answer));
    return whenAnswered(described, (details) => {
      const choices = new Map(details.flatMap(versionsOf));
      const another = [...choices.keys()].find((choice) => choice !== asked.model);
      const other = asked.other || against.value || another || asked.model;
      if (!choices.has(other)) choices.set(other, other);
      refill(
        against,
        [...choices].map(([value, text]) => new Option(text, value)),
      ).value = other;
      if (choices.size < 2)
        return note("This server has no other model or version to compare with.");
      const invitation = "See one word's neighbours in the chosen model and in another.";
      if (!asked.word) return example(invitation, aWord, model);
      return twoLists(asked.word, [asked.model, other]);
    });
  },
};

/** As [value, text] pairs, the newest first. */
const versionsOf = ({ name, versions, current }) =>
  versions
    .toReversed()
    .map((one) =>
      one === current ? [name, `${name} (current)`] : Array(2).fill(`${name}@${one}`),
    );

const formsOf = ({ word, forms = [] }) => [word, ...forms];

function twoLists(word, names) {
  const sides = names.map((model) => request("similar", { word, k: NEIGHBORS, model }));
  const lists = sides.map(({ answer }) =>
    answer.then(({ neighbors }) => neighbors).catch(() => []),
  );
  return whenAnswered(Promise.all(lists), (found) => {
    const canCompare = found.every((neighbors) => neighbors.length);
    // One model may list "inning" where the other lists "innings".
    const shared = found.map((own, side) => {
      const others = new Set(found[1 - side].flatMap(formsOf));
      const inBoth = own.filter((near) => formsOf(near).some((form) => others.has(form)));
      return new Set(inBoth.map((near) => near.word));
    });
    function sideCard(side, place) {
      function wordLink(near) {
        const anchor = link(near, changed({ word: near, other: names[1] }));
        const isOwn = canCompare && !shared[place].has(near);
        return isOwn ? h("mark", { class: "reworded" }, anchor) : anchor;
      }
      return card(names[place], side, (one) => neighborTable(one, wordLink), wordProblem(["word"]));
    }
    const count = counted(Math.min(...shared.map(({ size }) => size)), "neighbour");
    return stack(
      canCompare && note(`The lists share ${count}. The others are marked.`),
      sideBySide(sides.map(sideCard)),
    );
  });
}
