// A card that shows one request's answer, or its problem, and its curl line.

import { askAgain, changed, here } from "./address.js";
import { Problem } from "./api.js";
import { h, refill } from "./dom.js";
import { shortened, splitAtCommas } from "./format.js";
import { button, chips, link, note, warning } from "./widgets.js";

const COPIED_MS = 2000;
const CURL_SHOWN = 300; // characters, until the line has the focus

/** An element that gets `show(answer)` once the answer has come, or else `explain(problem)`. */
export function whenAnswered(answer, show, explain = problemMessage) {
  const element = h("div", { "data-live": true, "aria-busy": "true" }, note("Asking…"));
  // Links and requests start from the address, so an answer waits while its page is away.
  answer
    .finally(() => whenOnThePage(element))
    .then(show)
    .catch(explain)
    .then((content) => refill(element, content).removeAttribute("aria-busy"));
  return element;
}

function whenOnThePage(element) {
  const isThere = () => element.isConnected && !element.closest("#answers[aria-busy]");
  return new Promise((arrived) => {
    const check = () => isThere() && arrived(watcher.disconnect());
    const watcher = new ResizeObserver(check);
    watcher.observe(element);
    element.addEventListener("shown", check);
    check();
  });
}

export const plainCard = (title, ...content) =>
  h("section", { class: "card" }, h("h2", { dir: "auto" }, title), content);

export function card(title, { curl, answer }, show, explain = problemMessage) {
  return plainCard(title, whenAnswered(answer, show, explain), curlLine(curl));
}

export function problemMessage(error) {
  if (!(error instanceof Problem)) throw error;
  if (error.code === "unanswerable") return note(error.message);
  const again = error.mayPass && h("p", { "data-retry": true }, button("Try again", askAgain));
  return h("div", {}, warning(error.message), again);
}

/** Like `problemMessage`, but an unknown word in one of the `fields` gets links to go on by. */
export function wordProblem(fields, { canInfer = false } = {}) {
  return (error) => {
    const { asked } = here();
    const unknownIn = (field) =>
      [asked[field].trim(), ...splitAtCommas(asked[field])].find((term) => isAbout(error, term));
    const field = fields.find((one) => asked[one] && unknownIn(one));
    if (!field) return problemMessage(error);
    const term = unknownIn(field);
    const terms = term === asked[field].trim() ? [term] : splitAtCommas(asked[field]);
    const respelled = (word) => terms.map((one) => (one === term ? word : one)).join(", ");
    const question = error.suggestions.length > 0 && " Did you mean:";
    return [
      warning(`This model does not know “${term}”.`, question),
      chips(error.suggestions.map((word) => link(word, changed({ [field]: respelled(word) })))),
      canInfer && note(link("Estimate it from its spelling", changed({ infer: true })), "."),
    ];
  };
}

// The problem of an unknown word starts with that word, in quotes.
const isAbout = ({ code, message }, word) =>
  code === "unknown_word" &&
  message.toLowerCase().startsWith(`${word.toLowerCase()}${message[0]}`, 1);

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
