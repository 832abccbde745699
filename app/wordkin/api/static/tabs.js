// A tab for each view. It remembers its last question, and what was typed but not sent.

import { addressOf, parse } from "./address.js";
import { h } from "./dom.js";
import { fill, hasText, valuesOf } from "./form.js";
import { load, save } from "./storage.js";

export class Tab {
  #question; // an address without a model
  #wasSent = false;

  constructor(name, view) {
    Object.assign(this, { name, view, link: h("a", {}, view.title), form: view.form?.() });
    this.#question = load(`question.${name}`) ?? this.#questionOf({});
    if (!this.form) return;
    this.#fill(true);
    this.form.addEventListener("submit", () => (this.#wasSent = true));
    this.form.addEventListener("input", () => {
      this.#wasSent = false;
      this.#markText();
    });
    addEventListener("pagehide", () => this.#saveDraft());
  }

  /** The address of its last question, on the model that is chosen now. */
  get address() {
    return addressOf(this.name, parse(this.#question).asked);
  }

  /** Puts a question in the form, or on a return its draft. Says whether it is a new question. */
  show(asked, isReturn) {
    const question = this.#questionOf(asked);
    if (question === this.#question) return false;
    if (this.form) this.#saveDraft();
    save(`question.${this.name}`, (this.#question = question));
    if (this.form) this.#fill(isReturn);
    return true;
  }

  #questionOf(asked) {
    return addressOf(this.name, { ...asked, model: null, why: null });
  }

  #fill(withDraft) {
    const draft = withDraft && load(`draft.${this.#question}`);
    fill(this.form, parse(draft || this.#question).asked);
    this.#wasSent = false;
    this.#markText();
  }

  // What was sent lives on in its own address, so the question before it comes back as it was
  // asked. But Back to an empty form should find the text again.
  #saveDraft() {
    const draft = this.#questionOf(valuesOf(this.form));
    const isNeeded = !this.#wasSent || this.#question === this.#questionOf({});
    save(`draft.${this.#question}`, isNeeded && draft !== this.#question ? draft : null);
  }

  // The style sheet then hides "Try an example", which would overwrite the text.
  #markText() {
    this.form.classList.toggle("has-text", hasText(this.form));
  }
}
