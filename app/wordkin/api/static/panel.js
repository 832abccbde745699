// A card that shows one request's answer, or its problem, and its curl line.

import { Problem } from "./api.js";
import { button, h, note, shortened } from "./dom.js";
import { addressOf, askAgain, changed, here } from "./place.js";

const COPIED_MS = 2000;
const CURL_SHOWN = 300; // characters, until the line has the focus
const PASSING = ["no_answer", "overloaded", "not_ready"];

export const wordLink = (word) => h("a", { href: addressOf("word", { word }) }, word);
export const chips = (links) => h("p", { class: "chips" }, links);
export const textChips = (texts) => chips(texts.map((text) => h("span", {}, text)));

/** An element that gets `show(answer)` once the answer has come, or else its problem. */
export function later(answer, show, explain = trouble) {
  const element = h("div", { class: "follows", "aria-busy": "true" }, note("Asking…"));
  // Links and requests start from the address, so an answer waits while its page is away.
  answer
    .finally(() => onThePage(element))
    .then(show)
    .catch(explain)
    .then((content) => {
      element.replaceChildren(...h("div", {}, content).childNodes);
      element.removeAttribute("aria-busy");
      element.dispatchEvent(new Event("answered", { bubbles: true }));
    });
  return element;
}

function onThePage(element) {
  const isThere = () => element.isConnected && !element.closest("#answers[aria-busy]");
  return new Promise((arrived) => {
    const check = () => isThere() && arrived(watcher.disconnect());
    const watcher = new ResizeObserver(check);
    watcher.observe(element);
    element.addEventListener("shown", check);
    check();
  });
}

/** `explain` shows the request's problem. */
export function panel(title, { curl, answer }, show, explain = trouble) {
  const body = later(answer, show, explain);
  return h("section", { class: "card" }, h("h2", {}, title), body, curlLine(curl));
}

export function trouble(error) {
  if (!(error instanceof Problem)) throw error;
  if (error.code === "unanswerable") return note(error.message);
  const again = PASSING.includes(error.code) && h("p", {}, button("Try again", askAgain));
  return h("div", {}, h("p", { role: "alert" }, error.message), again);
}

/** Like `trouble`, and an unknown word in one of the view's `fields` gets ways to go on. */
export function wordTrouble(fields, { canInfer = false } = {}) {
  return (error) => {
    const { asked } = here();
    const isLacking = (term) => namesWord(error.message, term);
    const lacking = (field) =>
      asked[field] && [asked[field].trim(), ...termsOf(asked[field])].find(isLacking);
    const field = error.code === "unknown_word" && fields.find(lacking);
    if (!field) return trouble(error);
    const term = lacking(field);
    const respelled = (word) =>
      term === asked[field].trim()
        ? word
        : termsOf(asked[field])
            .map((one) => (one === term ? word : one))
            .join(", ");
    const link = (word) => h("a", { href: changed({ [field]: respelled(word) }) }, word);
    const inferring = h("a", { href: changed({ infer: true }) }, "Estimate it from its spelling");
    const question = error.suggestions.length > 0 && " Did you mean:";
    return [
      h("p", { role: "alert" }, `This model does not know “${term}”.`, question),
      chips(error.suggestions.map(link)),
      canInfer && note(inferring, "."),
    ];
  };
}

export const termsOf = (list) =>
  list
    .split(",")
    .map((term) => term.trim())
    .filter(Boolean);

// An unknown word's problem starts with that word, in quotes.
const namesWord = (detail, word) =>
  detail.toLowerCase().startsWith(`${word.toLowerCase()}${detail[0]}`, 1);

function curlLine(curl) {
  const focus = () => (code.textContent = curl);
  const attributes = { tabindex: 0, "aria-label": "The same request by curl", focus };
  const code = h("code", attributes, curl.length > CURL_SHOWN ? shortened(curl, CURL_SHOWN) : curl);
  let timer;
  async function copy({ target }) {
    try {
      await navigator.clipboard.writeText(curl);
      target.textContent = "Copied";
    } catch {
      // Browsers offer the clipboard only on loopback and over TLS. A selection serves elsewhere.
      code.focus();
      getSelection().selectAllChildren(code);
      target.textContent = "Selected";
    }
    clearTimeout(timer);
    timer = setTimeout(() => (target.textContent = "Copy"), COPIED_MS);
  }
  return h("div", { class: "curl" }, code, button("Copy", copy));
}
