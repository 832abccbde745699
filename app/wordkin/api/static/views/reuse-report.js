// What a check found: a summary, a list of passages, and the text beside its sources.

import { h } from "../dom.js";
import { counted, fixed, percent, shortened, whole } from "../format.js";
import { legend, marked, pane, prose, scrollBoxTo } from "../marks.js";
import { actions, button, figures, note, sideBySide, table, tag, warning } from "../widgets.js";
import { documentLink } from "./document.js";

const KINDS = {
  verbatim: "word for word",
  reworded: "reworded",
  paraphrased: "paraphrased",
  cited: "quoted or cited",
  swapped: "substituted word",
};
const CITATIONS = { quotation: "quoted", references: "in the references" };
const TAMPERING = {
  hidden_characters: "hidden characters",
  mixed_alphabets: "letters from another alphabet inside words",
  missing_spaces: "missing spaces",
};
const SOURCES_LISTED = 10;
const [TEXT, SOURCE] = [0, 1]; // the two sides

const isArchived = (source) => source.source_in === "archive";

/** `texts` and `names` are the text's and its possible source's. */
export function reuseReport(texts, names, archive, found) {
  const passages = found.passages.map((passage) => ({ ...passage, marks: [[], []] }));
  const nameOf = (source) => (isArchived(source) ? (source.source_id ?? source.id) : names[SOURCE]);
  if (!passages.length) {
    const places = [texts[SOURCE] && "the possible source", archive && "the model's documents"];
    const said = `No passage was found in ${places.filter(Boolean).join(" or in ")}.`;
    return [summary(found), h("p", {}, said)];
  }
  const sourcesName = passages.some(isArchived) ? "Sources" : names[SOURCE];
  const panes = sideBySide(
    pane(names[TEXT], withPassages(texts[TEXT], passages, TEXT)),
    pane(sourcesName, sources(texts[SOURCE], names[SOURCE], passages)),
  );
  const { rows, reader } = connected(passages, panes, archive && nameOf);
  const used = Object.entries(KINDS).filter(([kind]) => panes.querySelector(`mark.${kind}`));
  return [
    summary(found),
    archive && sourceTable(found.sources, nameOf),
    pane(counted(passages.length, "passage"), h("ol", { class: "passages" }, rows)),
    reader,
    legend(Object.fromEntries(used)),
    paraphrases(passages, names[TEXT], nameOf),
  ];
}

function summary({ score, verbatim, paraphrased, unquoted, words, tampering }) {
  const suspicion = ({ kind, count }) =>
    warning(
      `The text has ${TAMPERING[kind]} (${whole(count)}). `,
      "They can be meant to defeat a check, or come from a bad conversion.",
    );
  return [
    figures({
      "of the text is reused": percent(score),
      "word for word": percent(verbatim),
      ...(paraphrased && { paraphrased: percent(paraphrased) }),
      ...(unquoted < score && { "outside quotations and references": percent(unquoted) }),
      "words checked": whole(words),
    }),
    tampering.map(suspicion),
  ];
}

function sourceTable(shares, nameOf) {
  const rows = shares.slice(0, SOURCES_LISTED).map((one) => [nameOf(one), percent(one.score)]);
  const more = shares.length - rows.length;
  return [
    table(["source", "share of the text"], rows),
    more > 0 && note(`The passages below name ${counted(more, "more source")}.`),
  ];
}

const placeOf = (span, side) =>
  side === SOURCE
    ? { start: span.source_start, end: span.source_end }
    : { start: span.start, end: span.end };

function withPassages(text, passages, side) {
  const spans = passages.flatMap((one) => spansOf(one, side));
  return prose(marked(text, spans));
}

/** A passage's spans on one side. */
function spansOf(passage, side) {
  const kind = passage.citation ? "cited" : passage.kind;
  const swapped = (swap) => ({
    ...placeOf(swap, side),
    kind: "swapped",
    title: `${swap.source_word} → ${swap.word}`,
  });
  return [
    { ...placeOf(passage, side), kind, title: KINDS[kind], marks: passage.marks[side] },
    ...passage.substitutions.map(swapped),
  ];
}

/** The given source whole, and of the model's documents the passages that were taken. */
function sources(given, name, passages) {
  const own = passages.filter((one) => !isArchived(one));
  const archived = Map.groupBy(passages.filter(isArchived), (one) => one.source_id);
  const context = (text) => h("span", { class: "context" }, text);
  const excerpt = (one) =>
    prose(
      context(one.source_before),
      marked(one.source_text, spansOf(one, SOURCE), one.source_start),
      context(one.source_after),
    );
  const heading = (id, [first]) => h("h4", {}, documentLink(id, id, placeOf(first, SOURCE)));
  return [
    own.length > 0 && [archived.size > 0 && h("h4", {}, name), withPassages(given, own, SOURCE)],
    [...archived].map(([id, taken]) => [heading(id, taken), taken.map(excerpt)]),
  ];
}

/** Each paraphrased sentence beside the source's sentence that it follows. */
function paraphrases(passages, name, nameOf) {
  function sentencePairs(passage, number) {
    if (passage.kind !== "paraphrased") return null;
    const sides = [passage.text, passage.source_text].map((text) => Array.from(text));
    function sentence(pair, side) {
      const [{ start, end }, origin] = [placeOf(pair, side), placeOf(passage, side).start];
      return prose(sides[side].slice(start - origin, end - origin).join(""));
    }
    const row = (pair) => [sentence(pair, TEXT), sentence(pair, SOURCE), fixed(pair.score)];
    const heads = [`${name}, passage ${number + 1}`, nameOf(passage), "cosine"];
    return table(heads, passage.sentences.map(row));
  }
  const tables = passages.map(sentencePairs).filter(Boolean);
  const caution =
    "These sentences say what the source's say, in other words. That is weaker evidence than " +
    "a copy: read both before you judge.";
  const content = [h("h3", {}, "Paraphrases, side by side"), note(caution), tables];
  return tables.length > 0 && h("div", { class: "paraphrases" }, content);
}

/** The list's rows and the reader, in which each passage leads to its source and back. */
function connected(passages, panes, nameOf) {
  const position = h("span", { role: "status" }, "Choose a passage to see it beside its source.");
  const rows = passages.map((one, number) =>
    row(one, number, nameOf, () => choose(number, SOURCE)),
  );
  const elementsOf = (number) => [rows[number], ...passages[number].marks.flat()];
  let chosen = -1;

  /** Shows a passage on both sides, and moves the focus to it on `side`, if that is given. */
  function choose(number, side) {
    if (chosen >= 0) for (const element of elementsOf(chosen)) element.classList.remove("chosen");
    chosen = (number + passages.length) % passages.length;
    for (const element of elementsOf(chosen)) element.classList.add("chosen");
    const from = nameOf ? `, from ${nameOf(passages[chosen])}` : "";
    position.textContent = `Passage ${chosen + 1} of ${passages.length}${from}`;
    const starts = passages[chosen].marks.map(([first]) => first);
    for (const mark of starts) scrollBoxTo(Object.assign(mark, { tabIndex: -1, role: "link" }));
    reader.scrollIntoView({ block: "nearest" });
    starts[side]?.focus({ preventScroll: true });
  }
  // Several passages may come from one place. The way back leads to the chosen one.
  function cross({ target }) {
    const holds = (passage) => passage?.marks.flat().includes(target);
    const number = holds(passages[chosen]) ? chosen : passages.findIndex(holds);
    if (number >= 0) choose(number, passages[number].marks[TEXT].includes(target) ? SOURCE : TEXT);
  }
  const steps = actions(
    button("Previous", () => choose(Math.max(chosen, 0) - 1)),
    button("Next", () => choose(chosen + 1)),
    button("Back to the list", () => rows[Math.max(chosen, 0)].firstChild.focus()),
    position,
  );
  // A click that selects some words is no wish to leave them.
  const click = (event) => getSelection().isCollapsed && cross(event);
  const keydown = (event) => event.key === "Enter" && cross(event);
  const reader = h("div", { class: "reader", click, keydown }, steps, panes);
  return { rows, reader };
}

function row(passage, number, nameOf, choose) {
  const content = [
    h("strong", {}, number + 1),
    h("mark", { class: passage.kind }, KINDS[passage.kind]),
    passage.citation && tag(CITATIONS[passage.citation]),
    h("small", {}, counted(passage.words, "word"), nameOf && ` from ${nameOf(passage)}`),
    h("span", { class: "start", dir: "auto" }, shortened(passage.text, 160)),
  ];
  return h("li", {}, button(content, choose));
}
