// A list of neighbours, and the choices that every view of words shares.

import { has } from "./api.js";
import { bar, fixed, h, inQuotes, listed, note, table, tag, whole } from "./dom.js";
import { checkField, only } from "./form.js";

export const NEIGHBORS = 15;
const FORMS_SHOWN = 2;

export const formsField = () =>
  only((model) => model.recipe?.forms === "grouped", checkField("forms", "List every form", "all"));

/** A term of several words is estimated unasked. A single unknown word is more often a slip. */
export function inference(asked, model, ...fields) {
  const canInfer = has(model, "vectors");
  const hasTerm = fields.some((field) => /[^\s,]\s+[^\s,]/.test(asked[field] ?? ""));
  return { canInfer, infer: canInfer && (hasTerm || asked.infer) ? true : null };
}

/** Says how an answer placed what the model lacks, if it did. */
export function estimated({ inferred, composed_of }) {
  if (!inferred) return null;
  const basis = composed_of ? listed(composed_of.map(inQuotes)) : "its spelling";
  return note(`What the model has no entry for was estimated from ${basis}.`);
}

export function withForms(link, forms = []) {
  const shown = forms.slice(0, FORMS_SHOWN).join(", ") + (forms.length > FORMS_SHOWN ? ", …" : "");
  return [link, forms.length > 0 && [" ", h("small", { title: forms.join(", ") }, shown)]];
}

function relationTag({ relation, confidence }) {
  if (!relation || relation === "related") return null;
  return [" ", tag(relation, `Confidence ${fixed(confidence)}`)];
}

export function neighborTable(found, link) {
  if (found.reason) return note(found.reason);
  const shown = found.neighbors.slice(0, NEIGHBORS);
  const hasCounts = shown.some((near) => near.count);
  const row = ({ word, forms, score, count, ...judged }) => [
    [withForms(link(word), forms), relationTag(judged)],
    found.metric === "cosine" ? bar(score, fixed(score)) : fixed(score),
    ...(hasCounts ? [count ? whole(count) : "–"] : []),
  ];
  const measure = found.higher_is_closer ? found.metric : `${found.metric} distance`;
  return [
    estimated(found),
    table(["word", measure, ...(hasCounts ? ["count"] : [])], shown.map(row)),
    shown.some((near) => near.relation === "sibling") &&
      note("Siblings are two of a kind, such as two weekdays: used alike, but no synonyms."),
    hasCounts &&
      shown.some((near) => near.count === 0) &&
      note("Words without a count come from general knowledge, and not from the corpus."),
  ];
}
