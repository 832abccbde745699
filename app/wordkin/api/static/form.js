// Forms, which only ever change the address.

import { request } from "./api.js";
import { h } from "./dom.js";
import { changed, go, here } from "./place.js";

const PAUSE_MS = 100;

export function form(action, ...fields) {
  function submit(event) {
    event.preventDefault();
    go(changed({ why: null, ...Object.fromEntries(new FormData(event.target)) }));
  }
  return h("form", { submit }, fields, h("button", { class: "primary" }, action));
}

export const labelled = (label, ...controls) => h("label", {}, h("span", {}, label), controls);

/** An input that completes from the vocabulary. */
export function wordField(name, label, placeholder) {
  const list = h("datalist", { id: `${name}-completions` });
  const input = h("input", {
    name,
    placeholder,
    value: here().asked[name],
    list: list.id,
    required: true,
    dir: "auto",
    autocomplete: "off",
    autocapitalize: "none",
    spellcheck: "false",
  });
  async function complete() {
    const prefix = input.value;
    const found = await request("words", { prefix, k: 8 }).answer.catch(() => ({ words: [] }));
    if (prefix !== input.value) return;
    list.replaceChildren(...found.words.map(({ word }) => h("option", { value: word })));
  }
  let timer;
  input.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(complete, PAUSE_MS);
  });
  return labelled(label, input, list);
}

export function textField(name, label, rows) {
  const area = h("textarea", { name, rows, required: true, dir: "auto" }, here().asked[name]);
  return labelled(label, area);
}

/** `choices` are [value, text] pairs. */
export function select(attributes, choices, chosen) {
  const option = ([value, text]) => h("option", { value, selected: value === chosen }, text);
  return h("select", attributes, choices.map(option));
}

export function choiceField(name, label, choices) {
  return labelled(label, select({ name }, Object.entries(choices), here().asked[name]));
}

export function example(text, asked) {
  return h(
    "p",
    { class: "note" },
    text,
    " ",
    h("a", { href: changed(asked) }, "Try an example"),
    ".",
  );
}
