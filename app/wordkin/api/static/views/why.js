// The evidence for a pair of words: their relation, sentences with both, and their contexts.

import { changed, here } from "../address.js";
import { hasCollection, optional, request } from "../api.js";
import { card, whenAnswered } from "../cards.js";
import { h, keepInView, put } from "../dom.js";
import { counted, fixed, whole } from "../format.js";
import { actions, button, note, table, tag } from "../widgets.js";
import { sentenceList } from "./document.js";

const CONTEXTS = 8;
const SENTENCES = 2;

/** An `element` for the card that the address names, and `link`, which makes links to the cards. */
export function explanations(word, model) {
  const [links, cards] = [new Map(), new Map()];
  const shown = ({ detail }) => follow(detail.keepsPlace);
  const element = h("div", { class: "why", "data-live": true, shown });

  function link(other) {
    const label = `Why “${other}”?`;
    const isChosen = other === here().asked.why;
    const attributes = {
      class: "evidence",
      "aria-label": label,
      "aria-current": isChosen && "true",
    };
    links.set(other, h("a", { ...attributes, href: changed({ why: other }), click }, "why?"));
    return links.get(other);
  }
  // A link to the card that is already open changes no address.
  const click = ({ target }) => target.hash === location.hash && follow(false);
  const back = () => (links.get(here().asked.why) ?? [...links.values()][0]).focus();

  function follow(keepsPlace) {
    const { why } = here().asked;
    for (const [other, anchor] of links) anchor.ariaCurrent = other === why ? "true" : null;
    if (why && !cards.has(why)) cards.set(why, whyCard(word, why, model, back));
    const chosen = cards.get(why);
    put(element, chosen);
    if (!chosen || keepsPlace) return;
    keepInView(chosen, "nearest");
    requestAnimationFrame(() => chosen.focus({ preventScroll: true })); // once it is on the page
  }
  follow(false);
  return { element, link };
}

function whyCard(a, b, model, back) {
  const title = `Why “${a}” and “${b}” go together`;
  const both = hasCollection(model) && optional("examples", { word: [a, b], k: SENTENCES });
  const sentences = (found) =>
    found?.examples.length > 0 && [h("h3", {}, "Used together"), sentenceList(found.examples)];
  const show = (why) => [relation(why), both && whenAnswered(both, sentences), contexts(why)];
  const element = card(title, request("explain", { a, b, k: CONTEXTS }), show);
  element.querySelector("h2").after(actions(button("Back to the list", back)));
  return Object.assign(element, { tabIndex: -1, ariaLabel: title });
}

function relation({ relation, confidence, evidence }) {
  if (!evidence) return null;
  const sureness = relation !== "related" && `Confidence ${fixed(confidence)}. `;
  return h("p", {}, tag(relation), " ", sureness, evidence.reasons.join(" "));
}

function contexts(why) {
  const general = "General knowledge puts them together. The text has too little to show why.";
  if (why.reason) return note(why.prior ? general : why.reason);
  const hasCounts = [...why.shared, ...why.distinct_a].some((one) => one.count_a != null);
  const cells = (one) =>
    hasCounts ? [one.count_a, one.count_b].map(whole) : [fixed(one.weight_a), fixed(one.weight_b)];
  const row = (one) => [one.context, ...cells(one)];
  const part = (title, found) => table([title, why.a, why.b], found.map(row));
  return [
    h("h3", {}, "The words around them"),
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
