// The model itself, and one word's neighbours in two models or versions.

import { describe, request } from "./api.js";
import { counted, facts, figures, fixed, h, note, sideBySide, whole } from "./dom.js";
import { form, labelled, select, wordField } from "./form.js";
import { NEIGHBORS, neighborTable } from "./neighbors.js";
import { later, panel, wordTrouble } from "./panel.js";
import { changed } from "./place.js";
import { recipeInWords } from "./recipe.js";
import { spectrum } from "./spectrum.js";

export const modelView = {
  title: "Model",
  answers({ model: name }, model) {
    const asked = describe(name);
    return h(
      "div",
      { class: "columns" },
      panel("What it holds", asked, contents),
      panel("How it was made", asked, recipeInWords),
      model.spectrum && h("div", { class: "wide" }, panel("Spectrum", asked, spectrum)),
    );
  },
};

function contents(model) {
  const { tokens, types, documents, files } = model.corpus ?? {};
  const seconds = Object.values(model.timings).reduce((sum, stage) => sum + stage, 0);
  return [
    figures({
      "words known": whole(model.words),
      ...(model.dim && { dimensions: model.dim }),
      ...(tokens && { "words of text read": whole(tokens) }),
    }),
    facts({
      version: model.model,
      published: new Date(model.created).toLocaleString("en-GB"),
      "updated from": model.updated_from?.version,
      "different words read": types && whole(types),
      documents: documents && whole(documents),
      files: files && whole(files),
      "mutual information": model.mutual_information && `${fixed(model.mutual_information)} bits`,
      "build time": `${fixed(seconds, 1)} s`,
      "on disk": `${fixed(model.size / 1e6, 1)} MB`,
      "space id": [model.space_id, note("Versions share it if their vectors can be compared.")],
    }),
    model.warnings.map((warning) => note(warning)),
  ];
}

const against = select({ name: "other" }, []);

export const versusView = {
  title: "Two models",
  subject: ({ word, other }) => (word && other ? `${word} against ${other}` : word),
  form: () => form("Compare", wordField("word", "Word", "moon"), labelled("Against", against)),
  answers({ word, model, other }, _, models) {
    const described = Promise.all(models.map(({ name }) => describe(name).answer));
    return later(described, (details) => {
      const choices = details.flatMap(versionsOf);
      other ??= choices.find((choice) => choice !== model) ?? model;
      against.replaceChildren(...[...new Set([...choices, other])].map((one) => new Option(one)));
      against.value = other;
      if (!word) return note("See one word's neighbours in the chosen model and in another.");
      return twoLists(word, [model, other]);
    });
  },
};

const versionsOf = ({ name, versions, current }) =>
  versions.toReversed().map((version) => (version === current ? name : `${name}@${version}`));

function twoLists(word, names) {
  const sides = names.map((model) => request("similar", { word, k: NEIGHBORS, model }));
  const lists = Promise.all(sides.map(({ answer }) => answer.catch(() => ({ neighbors: [] }))));
  return later(lists, (found) => {
    const inBoth = (near) =>
      found.every(({ neighbors }) => neighbors.some((one) => one.word === near));
    function link(near) {
      const anchor = h("a", { href: changed({ word: near }) }, near);
      return inBoth(near) ? anchor : h("mark", { class: "reworded" }, anchor);
    }
    const card = (side, place) =>
      panel(names[place], side, (one) => neighborTable(one, link), wordTrouble(["word"]));
    const shared = found[0].neighbors.filter((near) => inBoth(near.word)).length;
    return [
      note(`The lists share ${counted(shared, "neighbour")}. The others are marked.`),
      sideBySide(sides.map(card)),
    ];
  });
}
