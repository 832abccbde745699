// A list of neighbours, and the options that every view of words shares.

import { has } from "../api.js";
import { h } from "../dom.js";
import { checkField, only } from "../form.js";
import { fixed, inQuotes, listed, whole } from "../format.js";
import { bar, note, table, tag } from "../widgets.js";

export const NEIGHBORS = 15;
const FORMS_SHOWN = 2;

export const formsField = () =>
  only((model) => model.recipe?.forms === "grouped", checkField("forms", "List every form", "all"));

/** A term is composed of its words unasked. An unknown word is more often a typo. */
export function inference(asked, model, ...fields) {
  const canInfer = has(model, "vectors");
  const hasTerm = fields.some((field) => /[^\s,]\s+[^\s,]/.test(asked[field] ?? ""));
  const infer = asked.infer ? true : hasTerm ? "words" : null;
  return { canInfer, infer: canInfer ? infer : null };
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

export const countCell = (count) =>
  count === 0 ? tag("general", "From general knowledge: the text does not use it.") : whole(count);

function relationTag({ relation, confidence }) {
  if (!relation || relation === "related") return null;
  return [" ", tag(relation, `Confidence ${fixed(confidence)}`)];
}

/** `link(word)` makes a word's link, and `whyLink(word)` one to the evidence, if there is any. */
export function neighborTable(found, link, whyLink) {
  if (found.reason) return note(found.reason);
  const shown = found.neighbors.slice(0, NEIGHBORS);
  const hasCounts = shown.some((near) => near.count);
  const columns = (word, score, count, why) =>
    [word, score, hasCounts && count, whyLink && why].filter((cell) => cell || cell === "");
  const row = (near) =>
    columns(
      [withForms(link(near.word), near.forms), relationTag(near)],
      found.metric === "cosine" ? bar(near.score, fixed(near.score)) : fixed(near.score),
      countCell(near.count),
      whyLink?.(near.word),
    );
  const measure = found.higher_is_closer ? found.metric : `${found.metric} distance`;
  return [estimated(found), table(columns("word", measure, "count", ""), shown.map(row))];
}
