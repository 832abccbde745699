// The user's corrections to the thesaurus, and the file that they are saved as.

import { has } from "../api.js";
import { plainCard } from "../cards.js";
import { Choices } from "../choices.js";
import { h, refill } from "../dom.js";
import { counted, whole } from "../format.js";
import { actions, button, note, tag, wordLink } from "../widgets.js";

const LISTED = 300; // of the model's own rows

export const glossaryView = {
  title: "Glossary",
  lacks: (model) =>
    !has(model, "relations", "opposites") &&
    "This model has no relations to correct. Choose one that was built with the default recipe.",
  answers(_, model) {
    const choices = new Choices(model);
    const element = h("div", { class: "stack", tabindex: -1, "data-live": true, shown: draw });
    function draw() {
      refill(element, pendingCard(choices, change), learntCard(choices, change));
    }
    function change(action) {
      action();
      draw();
      element.focus({ preventScroll: true });
    }
    return element;
  },
};

function pendingCard(choices, change) {
  const { pending } = choices;
  if (!pending.length) {
    const advice = "Look a word up in the thesaurus, and accept ✓ or reject ✕ its synonyms.";
    return plainCard(
      "Your choices",
      note(advice, " They are gathered here, to be saved as a file."),
    );
  }
  const undo = ([term, other]) => button("Undo", () => change(() => choices.undo(term, other)));
  const save = () => download("glossary.csv", choices.csv);
  return plainCard(
    "Your choices",
    pairTable(pending, undo),
    actions(h("button", { class: "primary", click: save }, "Save glossary.csv")),
    note(
      "Put the file in your folder, and ",
      h("code", {}, "wordkin start"),
      " learns from it. A build takes it as ",
      h("code", {}, "--glossary glossary.csv"),
      ". Until then, the choices are only in this browser.",
    ),
    choices.learnt.length > 0 &&
      note(
        "The file holds the model's glossary too, so it replaces the old one. ",
        "Columns of your own in that one are not carried over.",
      ),
  );
}

function learntCard(choices, change) {
  const { learnt } = choices;
  const remove = ([term, other]) =>
    other && button("Remove", () => change(() => choices.choose(term, other, null)));
  return (
    learnt.length > 0 &&
    plainCard(
      `In the model: ${counted(learnt.length, "row")}`,
      pairTable(learnt.slice(-LISTED), remove),
      learnt.length > LISTED && note(`These are the last ${whole(LISTED)}.`),
    )
  );
}

function pairTable(pairs, action) {
  const verdict = (other, relation) =>
    other ? ({ none: "rejected" }[relation] ?? relation ?? "removed") : "term";
  function row([term, other, relation]) {
    const words = [wordLink(term), other && [" · ", wordLink(other)]];
    const cells = [words, tag(verdict(other, relation)), action([term, other])];
    return h(
      "tr",
      {},
      cells.map((cell) => h("td", {}, cell)),
    );
  }
  return h("table", {}, h("tbody", {}, pairs.map(row)));
}

function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "text/csv" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
