// A card that shows one request's answer, or its problem, and its curl line.

import { Problem } from "./api.js";
import { h, note } from "./dom.js";
import { addressOf, changed, here } from "./place.js";

export const wordLink = (word) => h("a", { href: addressOf("word", { word }) }, word);
export const chips = (links) => h("p", { class: "chips" }, links);

/** `wordFields` name the view's arguments that hold words, which a suggestion may replace. */
export function panel(title, { curl, answer }, show, wordFields = []) {
  const body = h("div", {}, note("Asking…"));
  const card = h("section", { class: "card", "aria-busy": "true" }, h("h2", {}, title), body);
  card.append(curlLine(curl));
  answer
    .then(show)
    .catch((error) => trouble(error, wordFields))
    .then((content) => {
      body.replaceWith(h("div", {}, content));
      card.removeAttribute("aria-busy");
    });
  return card;
}

export function trouble(error, wordFields = []) {
  if (!(error instanceof Problem)) throw error;
  if (error.code === "unanswerable") return note(error.message);
  const { asked } = here();
  const culprit = wordFields.find((field) => namesWord(error.message, asked[field]));
  const field = culprit ?? wordFields[0];
  if (!(field && error.suggestions.length)) return h("p", { role: "alert" }, error.message);
  const links = error.suggestions.map((word) => h("a", { href: changed({ [field]: word }) }, word));
  const lacking = `This model does not know “${asked[field]}”. Did you mean:`;
  return [h("p", { role: "alert" }, lacking), chips(links)];
}

// An unknown word's problem starts with that word, in quotes.
const namesWord = (detail, word) => detail.startsWith(`${word}${detail[0]}`, 1);

function curlLine(curl) {
  const code = h("code", { tabindex: 0, "aria-label": "The same request by curl" }, curl);
  async function copy({ target }) {
    getSelection().selectAllChildren(code);
    // Browsers offer the clipboard only on loopback and over TLS. The selection serves elsewhere.
    await navigator.clipboard?.writeText(curl).then(() => (target.textContent = "Copied"));
  }
  return h("div", { class: "curl" }, code, h("button", { type: "button", click: copy }, "Copy"));
}
