// A word's neighbours by their relation to it, with buttons that accept and reject them.

import { addressOf } from "../address.js";
import { optional } from "../api.js";
import { Choices } from "../choices.js";
import { h, refill } from "../dom.js";
import { wordField } from "../form.js";
import { counted, fixed, inQuotes, listed } from "../format.js";
import { actions, bar, button, link, note, tableRows, wordLink } from "../widgets.js";
import { countCell, withForms } from "./neighbors.js";

// By relation: the heading, how many are listed at first, and the relation that accepting gives.
const GROUPS = {
  abbreviation: ["Abbreviation", 5, "abbreviation"],
  synonym: ["Same meaning", 15, "synonym"],
  opposite: ["Opposites", 5, "opposite"],
  sibling: ["Of the same kind", 6, "synonym"],
  related: ["Related", 8, "synonym"],
};
const HELP = "✓ accepts a pair, ✕ rejects it, and + makes it a pair of synonyms.";

/** `whyLink(word)` leads to a pair's evidence, if the model has any. */
export function relationTable(found, model, whyLink) {
  const { word, neighbors } = found;
  const choices = new Choices(model);
  const status = h("p", { class: "note", role: "status", "data-live": true, shown: update });
  const toggles = []; // of [element, other, relation]

  function update() {
    for (const [element, other, relation] of toggles) {
      element.ariaPressed = choices.relationOf(word, other) === relation;
    }
    refill(status, choicesInWords(choices.pending, found) || HELP);
  }
  function choose(other, relation) {
    choices.choose(word, other, relation);
    update();
  }
  function toggle(sign, label, other, relation) {
    const click = () => choose(other, element.ariaPressed === "true" ? null : relation);
    const attributes = { class: `choice ${relation}`, title: label, "aria-label": label, click };
    const element = h("button", attributes, sign);
    toggles.push([element, other, relation]);
    return element;
  }
  const controls = ({ word: other, relation }, accepted) => [
    whyLink?.(other),
    accepted === relation
      ? toggle("✓", `Accept “${other}”`, other, accepted)
      : toggle("+", `Make “${other}” a synonym`, other, accepted),
    toggle("✕", `Reject “${other}”`, other, "none"),
  ];

  const groups = Object.keys(GROUPS).map((relation) => group(found, relation, controls));
  const table = h("table", { class: "relations" }, groups);
  const hasSynonyms = neighbors.some((near) => /synonym|abbreviation/.test(near.relation));
  update();
  return [
    !hasSynonyms && note("No word with the same meaning was found."),
    table,
    unfolding(table, `Show all ${neighbors.length}`),
    synonymForm(word, (other) => choose(other, "synonym")),
    status,
  ];
}

function group({ word, neighbors, metric }, relation, controls) {
  const [heading, most, accepted] = GROUPS[relation];
  const members = neighbors.filter((near) => near.relation === relation);
  if (!members.length) return null;
  const row = (near) => [
    withForms(wordLink(near.word), near.forms),
    metric === "cosine" ? bar(near.score, fixed(near.score)) : fixed(near.score),
    countCell(near.count),
    controls(near, accepted),
  ];
  const isLongForm = relation === "abbreviation" && members[0].word.length > word.length;
  const element = tableRows(
    [isLongForm ? "Short for" : heading, metric, "count", ""],
    members.map(row),
  );
  for (const extra of [...element.rows].slice(1 + most)) extra.hidden = true;
  return element;
}

/** A button that shows a table's hidden rows, if it has any. */
function unfolding(table, label) {
  const extras = table.querySelectorAll("tr[hidden]");
  function unfold({ target }) {
    for (const extra of extras) extra.hidden = false;
    extras[0].querySelector("a").focus();
    target.parentElement.remove();
  }
  return extras.length > 0 && actions(button(label, unfold));
}

/** For a synonym that the list lacks. The model need not know it. */
function synonymForm(word, add) {
  async function submit(event) {
    event.preventDefault();
    const typed = form.elements.other.value.trim().replace(/\s+/g, " ");
    form.reset();
    const other = (await optional("similar", { word: typed, k: 1 }))?.word ?? typed.toLowerCase();
    if (other !== word) add(other);
  }
  const field = wordField("other", "Add a synonym of your own");
  const form = h("form", { class: "adding", submit }, field, h("button", {}, "Add"));
  form.elements.other.pattern = ".*[\\p{L}\\p{N}].*"; // a glossary's term must hold a word
  return form;
}

function choicesInWords(pending, { word, neighbors }) {
  const added = pending
    .filter(([term, , relation]) => term === word && relation === "synonym")
    .map(([, other]) => other)
    .filter((other) => !neighbors.some((near) => near.word === other));
  return (
    pending.length > 0 && [
      added.length > 0 && `You added ${listed(added.map(inQuotes))}. `,
      `The model has yet to learn ${counted(pending.length, "choice")}. `,
      link("Save the glossary", addressOf("glossary")),
      ".",
    ]
  );
}
