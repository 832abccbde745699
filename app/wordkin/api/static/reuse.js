// What a check found: a summary, a list of passages, and the text beside its sources.

import { button, counted, figures, h, highlighted, legend, note, pane } from "./dom.js";
import { percent, shortened, sideBySide, table, tag, whole } from "./dom.js";

const KINDS = {
  verbatim: "word for word",
  reworded: "reworded",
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
    pane(
      names[TEXT],
      highlighted(
        texts[TEXT],
        passages.flatMap((one) => spansOf(one, TEXT)),
      ),
    ),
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
  ];
}

function summary({ score, verbatim, unquoted, words, tampering }) {
  const warning = ({ kind, count }) =>
    h(
      "p",
      { role: "alert" },
      `The text has ${TAMPERING[kind]} (${whole(count)}). `,
      "They can be meant to defeat a check, or come from a bad conversion.",
    );
  return [
    figures({
      "of the text is reused": percent(score),
      "word for word": percent(verbatim),
      ...(unquoted < score && { "outside quotations and references": percent(unquoted) }),
      "words checked": whole(words),
    }),
    tampering.map(warning),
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

/** A passage's spans on one side, counted from `origin`. */
function spansOf(passage, side, origin = 0) {
  const place = (span) => ({
    start: (side === SOURCE ? span.source_start : span.start) - origin,
    end: (side === SOURCE ? span.source_end : span.end) - origin,
  });
  const kind = passage.citation ? "cited" : passage.kind;
  const swapped = (swap) => ({
    ...place(swap),
    kind: "swapped",
    title: `${swap.source_word} → ${swap.word}`,
  });
  return [
    { ...place(passage), kind, title: KINDS[kind], marks: passage.marks[side] },
    ...passage.substitutions.map(swapped),
  ];
}

/** The given source whole, and of the model's documents the passages that were taken. */
function sources(given, name, passages) {
  const own = passages.filter((one) => !isArchived(one));
  const archived = Map.groupBy(passages.filter(isArchived), (one) => one.source_id);
  const excerpt = (one) => highlighted(one.source_text, spansOf(one, SOURCE, one.source_start));
  return [
    own.length > 0 && [
      archived.size > 0 && h("h4", {}, name),
      highlighted(
        given,
        own.flatMap((one) => spansOf(one, SOURCE)),
      ),
    ],
    [...archived].map(([id, taken]) => [h("h4", {}, id), taken.map(excerpt)]),
  ];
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
    for (const mark of starts) scrollPaneTo(Object.assign(mark, { tabIndex: -1, role: "link" }));
    reader.scrollIntoView({ block: "nearest" });
    starts[side]?.focus({ preventScroll: true });
  }
  // Several passages may come from one place. The way back leads to the chosen one.
  function cross({ target }) {
    const holds = (passage) => passage?.marks.flat().includes(target);
    const number = holds(passages[chosen]) ? chosen : passages.findIndex(holds);
    if (number >= 0) choose(number, passages[number].marks[TEXT].includes(target) ? SOURCE : TEXT);
  }
  const steps = h(
    "p",
    { class: "actions" },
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

function scrollPaneTo(mark) {
  const box = mark.closest(".scrolls");
  const below = mark.getBoundingClientRect().top - box.getBoundingClientRect().top;
  box.scrollTop += below - box.clientHeight / 5;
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
