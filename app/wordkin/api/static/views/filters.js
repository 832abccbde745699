// The search form's filters: the start of an id, and the fields that the documents have.
// They all write the hidden field `filter`, which holds the route's own JSON.

import { hasCollection, optional } from "../api.js";
import { withCompletions } from "../completion.js";
import { h, refill } from "../dom.js";
import { labelled, select } from "../form.js";
import { shortened } from "../format.js";

const SAMPLE = 1000; // documents, whose fields and values are offered
const RUNS = 10;
const MOST_FIELDS = 12;
const MOST_CHOICES = 30; // a field with more values gets inputs in place of a list
const COMPLETIONS = 8;
const DATE = /^\d{4}-\d\d-\d\d/;

/** The filter that an address holds. What is no JSON goes to the route, which explains. */
export function parseFilter(json) {
  try {
    return JSON.parse(json || null);
  } catch {
    return json;
  }
}

export function filterFields() {
  const json = h("input", { type: "hidden", name: "filter" });
  const [summary, controls] = [h("summary", {}, "Filters"), h("div")];
  const events = { "data-live": true, filled: draw, adapted, toggle: load };
  const element = h(
    "details",
    { class: "filters", hidden: true, ...events },
    summary,
    controls,
    json,
  );
  let model;
  let fields; // from each field's name to its values
  let drawn; // the JSON that the controls show

  function adapted({ detail }) {
    element.hidden = json.disabled = !hasCollection(detail);
    if (detail.name === model?.name) return;
    [model, fields] = [detail, null];
    load();
  }
  async function load() {
    if (fields || !model?.collection || !element.open) return;
    const asked = model;
    const found = await sampleOfDocuments(model);
    if (asked !== model) return;
    [fields, drawn] = [valuesByField(found), null];
    draw();
  }
  function draw() {
    const filter = Object.assign(Object.create(null), parseFilter(json.value));
    const used = Object.keys(filter);
    summary.textContent = used.length ? `Filters (${used.length})` : "Filters";
    if (json.value === drawn) return; // it was set here, and the control keeps the focus
    drawn = json.value;
    element.open ||= used.length > 0;
    const set = (field) => (condition) => {
      filter[field] = condition;
      drawn = json.value = JSON.stringify(filter).replace(/^{}$/, "");
    };
    const names = new Set([...[...(fields?.keys() ?? [])].slice(0, MOST_FIELDS), ...used]);
    names.delete("id");
    const control = (field) =>
      fieldControl(field, fields?.get(field) ?? [], filter[field], set(field));
    refill(controls, idControl(filter.id, set("id")), [...names].map(control));
  }
  return element;
}

/** All of them, or else runs from all over the collection, as neighbours tend to be alike. */
async function sampleOfDocuments({ name, collection }) {
  const limit = SAMPLE / RUNS;
  const step = Math.max(Math.floor(collection.documents / RUNS), limit);
  const length = Math.min(Math.ceil(collection.documents / step), RUNS);
  const run = (_, place) => optional("documents", { model: name, limit, offset: place * step });
  return (await Promise.all(Array.from({ length }, run))).flatMap((one) => one?.documents ?? []);
}

/** Nested names are joined by dots, and each item of a list counts, as in the route. */
function valuesByField(documents) {
  const found = new Map();
  function add(name, value) {
    if (Array.isArray(value)) return value.forEach((one) => add(name, one));
    if (value === null) return;
    if (typeof value !== "object")
      return found.set(name, (found.get(name) ?? new Set()).add(value));
    for (const [inner, one] of Object.entries(value)) add(name ? `${name}.${inner}` : inner, one);
  }
  for (const { metadata } of documents) add("", metadata);
  const order = (a, b) => String(a).localeCompare(b, "en", { numeric: true });
  const fields = [...found].map(([name, values]) => [name, [...values].sort(order)]);
  return new Map(fields.sort(([, a], [, b]) => (a.length < 2) - (b.length < 2)));
}

function textInput(value, set, attributes = {}) {
  const input = ({ target }) => set(target.value || undefined);
  return h("input", { value, autocomplete: "off", input, ...attributes });
}

function idControl(condition, set) {
  async function complete(prefix) {
    const found = await optional("documents", { prefix, limit: SAMPLE });
    const toFolder = ({ id }) => id.slice(0, id.indexOf("/", prefix.length) + 1 || undefined);
    const names = [...new Set(found?.documents.map(toFolder))];
    return names.sort((a, b) => b.endsWith("/") - a.endsWith("/")).slice(0, COMPLETIONS);
  }
  const input = textInput(condition?.prefix, (prefix) => set(prefix && { prefix }));
  return labelled("Folder, or start of the file's name", withCompletions(input, complete));
}

function fieldControl(field, values, condition, set) {
  const isRange = typeof condition === "object";
  const isNumber = values.length > 0 && values.every((value) => typeof value === "number");
  const isDate = values.length > 0 && values.every((value) => DATE.test(value));
  const isLong = values.length > MOST_CHOICES;
  if ((isNumber || isDate) && (isRange ? !Array.isArray(condition) : isLong && !condition)) {
    return rangeControl(field, isNumber, { ...condition }, set);
  }
  if (isLong && !isRange && values.every((value) => typeof value === "string")) {
    const having = (typed) => (value) => value.toLowerCase().includes(typed.toLowerCase());
    const complete = (typed) => values.filter(having(typed)).slice(0, COMPLETIONS);
    return labelled(field, withCompletions(textInput(condition, set), complete));
  }
  // As JSON, so that 1 and "1" stay apart.
  const chosen = JSON.stringify(condition) ?? "";
  const choices = new Map(values.map((value) => [JSON.stringify(value), shortened(String(value))]));
  if (chosen && !choices.has(chosen)) choices.set(chosen, chosen);
  const change = ({ target }) => set(target.value ? JSON.parse(target.value) : undefined);
  return labelled(field, select({ change }, [["", "any"], ...choices], chosen));
}

function rangeControl(field, isNumber, bounds, set) {
  const bound = (operator, word, suffix = "") => {
    function change(typed) {
      bounds[operator] = typed && (isNumber ? Number(typed) : typed + suffix);
      set(Object.values(bounds).some((one) => one !== undefined) ? bounds : undefined);
    }
    const kind = isNumber ? { type: "number", step: "any" } : { type: "date" };
    const value = isNumber ? bounds[operator] : bounds[operator]?.slice(0, 10);
    return labelled(`${field} ${word}`, textInput(value, change, kind));
  };
  // "~" sorts after any time of day that follows the date.
  return [bound("gte", "from"), bound("lte", "to", "~")];
}
