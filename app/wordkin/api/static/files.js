// Texts from files and from pasted HTML. The server reads both, as the command line does.

import { Problem, request } from "./api.js";
import { button, h, note } from "./dom.js";
import { labelled } from "./form.js";
import { later } from "./panel.js";
import { changed } from "./place.js";

const LARGEST_MB = 45; // in base64, this fits the server's usual limit for a body
const KINDS = ".txt,.text,.md,.markdown,.rst,.html,.htm,.xhtml,.docx,.pdf";
const ENCODINGS = { cp1252: "Western Windows text", "utf-16": "UTF-16" };
const HTML =
  /<\/(?:html|body|div|p|span|a|b|i|u|em|strong|font|li|td|h[1-6]|pre|code)>|<br ?\/?>|<p>/i;

async function read(name, file, encoding = "utf-8") {
  if (file.size > LARGEST_MB * 1e6) {
    throw new Problem({
      detail: `${name} is over ${LARGEST_MB} MB, the most that this page opens.`,
    });
  }
  return request("files/text", {}, { name, content: await base64(name, file), encoding }).answer;
}

function base64(name, file) {
  return new Promise((done, fail) => {
    const reader = new FileReader();
    reader.onload = () => done(reader.result.split(",")[1] ?? "");
    reader.onerror = () => fail(new Problem({ detail: `The browser cannot read ${name}.` }));
    reader.readAsDataURL(file);
  });
}

/** A text to type, paste, open or drop. While it is a file's, the field `NAME_file` names that. */
export function textField(name, label, { rows = 6, required = true } = {}) {
  const origin = h("input", { type: "hidden", name: `${name}_file` });
  const status = h("div", { role: "status" });
  let latest = 0;
  function input() {
    latest++;
    origin.value = "";
    status.replaceChildren();
  }
  async function open(file, encoding) {
    const turn = ++latest;
    status.replaceChildren(note(`Reading ${file.name}…`));
    const found = await read(file.name, file, encoding).catch((error) => ({ error }));
    if (turn !== latest) return;
    if (found.error) return status.replaceChildren(unread(file, found.error, open));
    [area.value, origin.value] = [found.prose, file.name];
    const said = found.prose.trim() ? `Read ${file.name}.` : `${file.name} is empty.`;
    status.replaceChildren(note(said, " ", found.caveat));
  }
  function drop(event) {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    open(event.dataTransfer.files[0]);
  }
  function change() {
    if (chooser.files.length) open(chooser.files[0]);
    chooser.value = "";
  }
  const area = h("textarea", { name, rows, required, dir: "auto", input, drop });
  const chooser = h("input", { type: "file", accept: KINDS, hidden: true, change });
  const opener = button("Open a file", () => chooser.click());
  opener.ariaDescription = label;
  return h("div", { class: "text" }, labelled(label, area), opener, chooser, origin, status);
}

function unread(file, error, open) {
  if (!error.message.includes("--encoding")) return h("p", { role: "alert" }, error.message);
  const choices = Object.entries(ENCODINGS).map(([encoding, name]) =>
    button(`Read as ${name}`, () => open(file, encoding)),
  );
  const said = `${file.name} is not a Word, PDF or UTF-8 text file. If it is text saved otherwise:`;
  return h("div", {}, h("p", { role: "alert" }, said), h("p", { class: "actions" }, choices));
}

/** `show(...texts)` for the named fields, with pasted HTML as the text that a browser shows. */
export function withoutMarkup(asked, names, show) {
  const isHtml = (name) => !asked.tags && !asked[`${name}_file`] && HTML.test(asked[name] ?? "");
  if (!names.some(isHtml)) return show(...names.map((name) => asked[name]));
  const textOf = async (name) =>
    isHtml(name) ? (await read("pasted.html", new Blob([asked[name]]))).prose : asked[name];
  const asTyped = h("a", { href: changed({ tags: "kept" }) }, "Take it as it was typed");
  return later(Promise.all(names.map(textOf)), (texts) =>
    h(
      "div",
      { class: "stack" },
      note("HTML was read as a browser shows it, without its tags. ", asTyped, "."),
      show(...texts),
    ),
  );
}
