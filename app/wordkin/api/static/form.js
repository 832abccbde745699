// Forms, which only ever change the address.

import { request } from "./api.js";
import { h, note } from "./dom.js";
import { addressOf, changed, go, here } from "./place.js";

const PAUSE_MS = 100;
const needs = new WeakMap();

export function form(action, ...fields) {
  function submit(event) {
    event.preventDefault();
    go(addressOf(here().view, Object.fromEntries(new FormData(event.target))));
  }
  return h("form", { submit }, fields, h("button", { class: "primary" }, action));
}

export function fill(form, asked) {
  for (const status of form.querySelectorAll("[role=status]")) status.replaceChildren();
  for (const field of form.querySelectorAll("[name]")) {
    const value = asked[field.name] ?? "";
    if (field.type === "checkbox") field.checked = value === field.value;
    else if (field.value !== value) field.value = value;
    if (field.selectedIndex < 0) field.selectedIndex = 0;
  }
}

/** Marks a field or an option as one to offer only where `test(model)` holds. */
export function only(test, element) {
  needs.set(element, test);
  return element;
}

/** Hides what the model cannot answer, and gives `asked` without it. */
export function adapt(form, model, asked) {
  const offered = { ...asked };
  for (const element of form?.querySelectorAll("label, option") ?? []) {
    if (!needs.has(element)) continue;
    const choice = element.control ?? element;
    element.hidden = choice.disabled = !needs.get(element)(model);
    if (!element.hidden) continue;
    const field = element.control ?? element.parentElement;
    if (element.selected) field.selectedIndex = 0;
    if (element.control || offered[field.name] === choice.value) delete offered[field.name];
  }
  return offered;
}

export const labelled = (label, ...controls) => h("label", {}, h("span", {}, label), controls);

export function lineField(name, label, attributes = {}) {
  const usual = { name, required: true, pattern: ".*\\S.*", dir: "auto", autocomplete: "off" };
  return labelled(label, h("input", { ...usual, ...attributes }));
}

/** An input that completes from the vocabulary. With `several`, commas part the words. */
export function wordField(name, label, placeholder, { several = false, required = true } = {}) {
  const list = h("datalist", { id: `completions-${Math.random()}` });
  const typing = { autocapitalize: "none", spellcheck: "false" };
  const field = lineField(name, label, { placeholder, required, list: list.id, ...typing });
  const input = field.querySelector("input");
  async function complete() {
    const typed = input.value;
    const before = several ? typed.match(/^(.*,\s*)?/s)[0] : "";
    const asked = request("words", { prefix: typed.slice(before.length), k: 8 });
    const found = await asked.answer.catch(() => ({ words: [] }));
    if (typed !== input.value) return;
    list.replaceChildren(...found.words.map(({ word }) => h("option", { value: before + word })));
  }
  let timer;
  input.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(complete, PAUSE_MS);
  });
  field.append(list);
  return field;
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

export function example(text, asked) {
  return note(text, " ", h("a", { href: changed(asked) }, "Try an example"), ".");
}
