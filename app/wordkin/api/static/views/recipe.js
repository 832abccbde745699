// A model's recipe, in words.

import { has } from "../api.js";
import { h } from "../dom.js";
import { counted, listed, percent, whole } from "../format.js";
import { facts, note } from "../widgets.js";

const WEIGHTINGS = {
  binary: "only whether the two ever meet",
  count: "how often the two meet",
  probability: "the share of the word's meetings that are with it",
  pmi: "how much more or less often the two meet than chance would have it (PMI)",
  ppmi: "how much more often the two meet than chance would have it (positive PMI)",
  "log-ratio": "how often the two meet, against what chance would give",
  tfidf: "how often the two meet, and less for a word that is found everywhere (TF-IDF)",
  "log-entropy": "how often the two meet, and less for a word that is spread evenly (log-entropy)",
  coals: "how strongly the two are correlated (COALS)",
};
const SIDES = {
  symmetric: "on either side",
  left: "before it",
  right: "after it",
  both: "on either side, left and right kept apart",
  positional: "on either side, each position kept apart",
};
const CONTEXTS = {
  sentence: "The other words of its sentences",
  document: "The documents that hold it",
  dependency: "Its grammatical relations, such as being the object of “drink”",
  table: "The columns of a table of counts",
};
const REFINEMENTS = {
  center: "What all words have in common is taken away.",
  context_vectors: "Words that occur together are drawn a little closer.",
  families: "A word learns from its other forms.",
  spelling: "A rare word learns from words that are spelt like it.",
  contrast: "Likeness of meaning is favoured over a shared topic.",
};
const METRICS = {
  cosine: "The angle between their vectors (cosine): 1 is the same, and 0 is unrelated.",
  dot: "The product of their vectors: higher is closer.",
  manhattan: "The sum of their vectors' differences (Manhattan distance): lower is closer.",
  euclidean: "The straight distance between their vectors: lower is closer.",
  minkowski: "The Minkowski distance between their vectors: lower is closer.",
  kl: "How far their contexts' shares differ (Kullback–Leibler): lower is closer.",
  js: "How far their contexts' shares differ (Jensen–Shannon): lower is closer.",
};

const sentences = (...parts) => parts.filter(Boolean).join(" ");
const bullets = (items) =>
  h(
    "ul",
    {},
    items.map((item) => h("li", {}, item)),
  );

export function recipeInWords(model) {
  const { recipe, corpus, tokenizer } = model;
  const language = languageName(recipe?.reading.language ?? tokenizer.language);
  if (!recipe) {
    return [note("These vectors were imported, so they have no recipe."), facts({ language })];
  }
  return facts({
    ...(corpus && { recipe: recipe.name }),
    language,
    "general knowledge": prior(model),
    ...(corpus && counting(model)),
    "two words are compared by": METRICS[recipe.metric],
    "its lists": sentences(
      recipe.forms === "grouped" ? "Show a word once, with its forms." : "Show every form.",
      has(model, "relations", "opposites") && "Tell synonyms, opposites and related words apart.",
    ),
    "its documents": has(model, "kept_documents") ? "Are kept, to search and check against." : null,
    "slim copy": model.slim ? "It has the vectors, but none of the counts or documents." : null,
  });
}

function counting({ recipe, tokenizer, dim }) {
  const weightings = new Set(recipe.views.map((view) => WEIGHTINGS[view.weighting]));
  const steps = Object.keys(REFINEMENTS).filter((step) => recipe.refinements[step]);
  return {
    words: words(tokenizer, recipe),
    "a word's contexts": bullets(recipe.views.map(context)),
    "a context counts by": capitalised(`${listed([...weightings])}.`),
    vectors: reduction(recipe.reduction, dim),
    "adjustments, where the text allows": steps.length
      ? bullets(steps.map((s) => REFINEMENTS[s]))
      : null,
  };
}

const capitalised = (text) => text[0].toUpperCase() + text.slice(1);

function languageName(code) {
  try {
    return new Intl.DisplayNames("en", { type: "language" }).of(code.replace("_", "-"));
  } catch {
    return code; // A build takes any name for a language that it has no rules for.
  }
}

function prior({ prior, corpus }) {
  if (!prior) return "None: all that it knows comes from its own text.";
  if (!corpus) return `All that it knows comes from ${prior.name}. It has read no text of its own.`;
  return sentences(
    `It starts from what ${prior.name} knows, with a weight of ${percent(prior.weight)}.`,
    prior.general_words && `That adds ${counted(prior.general_words, "word")} to the text's own.`,
  );
}

function words(tokenizer, { selection, reading }) {
  const { min_count, min_docs, max_vocab, stop_words, drop_patterns, phrases } = selection;
  return sentences(
    min_count > 1 ? `Those seen at least ${min_count} times.` : "All that were seen.",
    min_docs > 1 && `They must be in ${min_docs} documents or more.`,
    max_vocab && `At most the ${whole(max_vocab)} most frequent.`,
    tokenizer.kind === "whitespace" && "A word is whatever stands between spaces.",
    tokenizer.keep_case ? "Capitals make a different word." : "Capitals are ignored.",
    reading.lemmas && "Each is taken in its dictionary form.",
    phrases && "Fixed phrases, such as “New York”, are one word.",
    stop_words.length && `A list of ${counted(stop_words.length, "stop word")} is left out.`,
    drop_patterns.length && `Words that match ${listed(drop_patterns)} are left out.`,
  );
}

function context(view) {
  const forNames = view.name_scale ?? view.scale;
  const marks = view.punctuation ? " or punctuation marks" : "";
  const nearby = `The ${counted(view.window, "word")}${marks} ${SIDES[view.direction]}`;
  return sentences(
    `${CONTEXTS[view.context] ?? nearby}${view.scale ? "" : ", for names only"}.`,
    view.shape !== "flat" && "Nearer ones count for more.",
    view.subsample && "Very common words are mostly passed over.",
    view.open_class && "Words such as “the” are left out.",
    view.max_contexts && `Only the ${whole(view.max_contexts)} most frequent are used.`,
    view.scale &&
      forNames !== view.scale &&
      `For names this counts ${forNames < view.scale ? "less" : "more"}.`,
  );
}

function reduction({ method, dim: asked }, dim) {
  if (method === "none") return "One number for each context, with nothing condensed.";
  if (method === "variance") return `The ${whole(dim)} contexts that vary most between words.`;
  const chosen = asked === "auto" && "The build chose that number.";
  return sentences(`The contexts are condensed to ${whole(dim)} numbers a word (by SVD).`, chosen);
}
