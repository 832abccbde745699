// What a model holds, and how it was made.

import { describe } from "../api.js";
import { card } from "../cards.js";
import { counted, fixed, percent, whole } from "../format.js";
import { facts, figures, note, sideBySide } from "../widgets.js";
import { recipeInWords } from "./recipe.js";
import { spectrum } from "./spectrum.js";

export const modelView = {
  title: "Model",
  answers({ model: name }, model) {
    const asked = describe(name);
    return [
      sideBySide(
        card("What it holds", asked, contents),
        card("How it was made", asked, recipeInWords),
      ),
      model.spectrum && card("Spectrum", asked, spectrum),
    ];
  },
};

function contents(model) {
  const { tokens, types, documents, files } = model.corpus ?? {};
  const seconds = Object.values(model.timings).reduce((sum, stage) => sum + stage, 0);
  return [
    figures({
      "words known": whole(model.words),
      ...(model.dim && { dimensions: model.dim }),
      ...(tokens && { "words of text read": whole(tokens) }),
    }),
    facts({
      version: model.model,
      published: new Date(model.created).toLocaleString("en-GB"),
      "updated from": model.updated_from?.version,
      "different words read": types && whole(types),
      documents: documents && whole(documents),
      files: files && whole(files),
      collection: model.collection && collectionInWords(model.collection),
      "mutual information": model.mutual_information && `${fixed(model.mutual_information)} bits`,
      "build time": `${fixed(seconds, 1)} s`,
      "on disk": `${fixed(model.size / 1e6, 1)} MB`,
      "space id": [model.space_id, note("Versions share it if their vectors can be compared.")],
    }),
    model.warnings.map((warning) => note(warning)),
  ];
}

function collectionInWords({ documents, passages, drift }) {
  const size = `${counted(documents, "document")} in ${counted(passages, "passage")}.`;
  return drift.share ? `${size} ${percent(drift.share)} changed since this version.` : size;
}
