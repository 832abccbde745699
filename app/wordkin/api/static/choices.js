// The pairs that the user accepted or rejected, and the glossary that they make with the model's.
// No route changes a model, so the browser keeps them until a model has learnt them.
// A row is [term, other, relation]. A choice without a relation takes the pair out of the glossary.

// What a spreadsheet would take for a formula, a number, a date or a truth value.
const NOT_TEXT =
  /^(\P{L}|(true|false)$|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[-./, ]*\d)/iu;

const pairOf = ([term, other]) => JSON.stringify([term, other ?? ""].sort());
const byPair = (rows) => new Map(rows.map((row) => [pairOf(row), row]));

export class Choices {
  #key;
  #learnt;

  constructor(model) {
    this.#key = `wordkin.choices.${location.pathname}${model.name}`;
    this.#learnt = byPair(model.recipe?.glossary ?? []);
    // Otherwise a pair that is later deleted from the file would come back.
    if (model.version === model.current) this.#store(this.pending);
  }

  /** The choices that the model does not have yet. Read anew, as other tabs make them too. */
  get pending() {
    return this.#stored.filter((row) => row[2] !== (this.#learnt.get(pairOf(row))?.[2] ?? null));
  }

  /** The model's rows that no choice overrules. */
  get learnt() {
    const chosen = byPair(this.pending);
    return [...this.#learnt.values()].filter((row) => !chosen.has(pairOf(row)));
  }

  /** The relation that the glossary will give a pair, or null. */
  relationOf(term, other) {
    const pair = pairOf([term, other]);
    return (byPair(this.#stored).get(pair) ?? this.#learnt.get(pair))?.[2] ?? null;
  }

  choose(term, other, relation) {
    this.undo(term, other);
    this.#store([...this.#stored, [term, other, relation]]);
  }

  undo(term, other) {
    this.#store(this.#stored.filter((row) => pairOf(row) !== pairOf([term, other])));
  }

  /** The whole glossary, as `--glossary` reads it. Later rows overrule earlier ones. */
  get csv() {
    const cell = (text) => `"${NOT_TEXT.test(text) ? "'" : ""}${text.replaceAll('"', '""')}"`;
    const rows = [...this.learnt, ...this.pending.filter(([, , relation]) => relation)];
    const lines = rows.map((row) => row.map((text) => (text ? cell(text) : "")).join(","));
    // Without the byte-order mark, Excel would not take the file for UTF-8.
    return ["\ufeffterm,other,relation", ...lines, ""].join("\r\n");
  }

  get #stored() {
    return JSON.parse(localStorage.getItem(this.#key)) ?? [];
  }

  #store(rows) {
    if (rows.length) localStorage.setItem(this.#key, JSON.stringify(rows));
    else localStorage.removeItem(this.#key);
  }
}
