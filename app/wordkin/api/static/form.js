// Forms, which only ever change the address.
// Elements with `data-live` get the event "filled" after `fill`, and "adapted" after `adapt`.

import { addressOf, go, here } from "./address.js";
import { optional } from "./api.js";
import { withCompletions } from "./completion.js";
import { h } from "./dom.js";

const COMPLETIONS = 8;
const needs = new WeakMap();
let labels = 0;

export function form(action, ...fields) {
  function submit(event) {
    event.preventDefault();
    go(addressOf(here().view, Object.fromEntries(new FormData(element))));
  }
  // Beside an answer, a choice takes effect at once, so that the two never disagree.
  function change({ target }) {
    const isAnswered = here().asked[element.querySelector("[required]").name];
    const isChoice = target.matches("select, [type=checkbox]");
    if (isChoice && isAnswered && element.checkValidity()) element.requestSubmit();
  }
  const element = h("form", { submit, change }, fields, h("button", { class: "primary" }, action));
  return element;
}

const fieldsOf = (form) => [...form.querySelectorAll("[name]")];

/** What the form holds now, as arguments of its view. */
export function valuesOf(form) {
  const given = fieldsOf(form).filter((field) => field.type !== "checkbox" || field.checked);
  return Object.fromEntries(given.map((field) => [field.name, field.value]));
}

export function fill(form, asked) {
  for (const field of fieldsOf(form)) setField(field, asked[field.name]);
  notify(form, "filled");
}

function setField(field, value) {
  if (field.type === "checkbox") field.checked = value === field.value;
  else if (field.value !== (value ?? "")) field.value = value ?? "";
  if (field.selectedIndex < 0) field.selectedIndex = 0;
}

export function notify(parent, type, detail) {
  for (const element of parent.querySelectorAll("[data-live]")) {
    element.dispatchEvent(new CustomEvent(type, { detail }));
  }
}

/** Marks a field or an option as one to offer only where `test(model)` holds. */
export function only(test, element) {
  needs.set(element, test);
  return element;
}

/** Hides what the model cannot answer, and gives `asked` without it. The address keeps it. */
export function adapt(form, model, asked) {
  const offered = { ...asked };
  for (const element of form.querySelectorAll("label, option")) {
    if (!needs.has(element)) continue;
    const isHidden = !needs.get(element)(model);
    const field = element.control ?? element.parentElement;
    if (isHidden && (element.control || offered[field.name] === element.value)) {
      delete offered[field.name];
    }
    if (isHidden === element.hidden) continue;
    element.hidden = (element.control ?? element).disabled = isHidden;
    setField(field, offered[field.name]);
  }
  notify(form, "adapted", model);
  return offered;
}

/** `control` may be an element that holds the control. */
export function labelled(label, control) {
  const id = ((control.querySelector("input") ?? control).id = `field-${++labels}`);
  return h("div", { class: "field" }, h("label", { for: id }, label), control);
}

export function lineInput(name, attributes = {}) {
  const usual = { name, required: true, pattern: ".*\\S.*", dir: "auto", autocomplete: "off" };
  return h("input", { ...usual, ...attributes });
}

/** An input that completes from the vocabulary. With `several`, commas part the words. */
export function wordField(name, label, { several = false, required = true } = {}) {
  async function complete(typed) {
    const before = several ? typed.match(/^(.*,\s*)?/s)[0] : "";
    const prefix = typed.slice(before.length);
    const found = prefix.trim() && (await optional("words", { prefix, k: COMPLETIONS }));
    return found ? found.words.map(({ word }) => before + word) : [];
  }
  const input = lineInput(name, { required, autocapitalize: "none", spellcheck: "false" });
  return labelled(label, withCompletions(input, complete));
}

/** `choices` are [value, text] pairs. */
export function select(attributes, choices, chosen) {
  const option = ([value, text]) => h("option", { value, selected: value === chosen }, text);
  return h("select", attributes, choices.map(option));
}

export function choiceField(name, label, choices) {
  return labelled(label, select({ name }, Object.entries(choices)));
}

export function checkField(name, label, value = "true") {
  return h("label", { class: "check" }, h("input", { type: "checkbox", name, value }), label);
}

/** Whether any text stands in the form. */
export const hasText = (form) =>
  fieldsOf(form).some((field) => /^text/.test(field.type) && field.value.trim());
