// A text to type, paste, open or drop. The server reads a file, as the command line does.

import { Problem, request } from "./api.js";
import { h, refill } from "./dom.js";
import { labelled } from "./form.js";
import { actions, button, note, warning } from "./widgets.js";

const LARGEST_MB = 45; // in base64, this fits the server's usual limit for a body
const ENCODINGS = { cp1252: "Western Windows text", "utf-16": "UTF-16" };

/** The hidden fields `NAME_file` and `NAME_caveat` say where it came from, and what was unread. */
export function textField(name, label, { required = true } = {}) {
  const [origin, caveat] = ["file", "caveat"].map((part) =>
    h("input", { type: "hidden", name: `${name}_${part}` }),
  );
  const status = h("div", { role: "status", "data-live": true, filled: showOrigin });
  let latest = 0; // a file that is still being read must not overwrite what came after it

  function showOrigin() {
    latest++;
    const said = origin.value && note(`Read ${origin.value}.`);
    refill(status, said, caveat.value && h("p", { class: "caveat" }, caveat.value));
  }
  function beforeinput() {
    if (area.selectionEnd - area.selectionStart === area.value.length) caveat.value = "";
  }
  function input() {
    origin.value = "";
    showOrigin();
  }
  async function open(file, encoding = "utf-8") {
    const turn = ++latest;
    refill(status, note(`Reading ${file.name}…`));
    const found = await read(file, encoding).catch((error) => ({ error }));
    if (turn !== latest) return;
    if (!found.error) {
      area.value = found.prose;
      area.dispatchEvent(new Event("input", { bubbles: true }));
      [origin.value, caveat.value] = [file.name, found.caveat ?? ""];
    }
    showOrigin();
    if (found.error) status.append(readingProblem(file, found.error, open));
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
  const area = h("textarea", { name, rows: 6, required, dir: "auto", beforeinput, input, drop });
  const chooser = h("input", { type: "file", hidden: true, change });
  const opener = button("Open a file", () => chooser.click());
  opener.ariaDescription = label;
  return h(
    "div",
    { class: "text" },
    labelled(label, area),
    opener,
    chooser,
    origin,
    caveat,
    status,
  );
}

async function read(file, encoding) {
  const { name } = file;
  if (file.size > LARGEST_MB * 1e6) {
    throw new Problem(`${name} is over ${LARGEST_MB} MB, the most that this page opens.`);
  }
  const body = { name, content: await base64(file), encoding };
  const found = await request("files/text", {}, body).answer;
  if (!found.prose.trim()) throw new Problem(`${name} is empty.`);
  return found;
}

function base64(file) {
  return new Promise((done, fail) => {
    const reader = new FileReader();
    reader.onload = () => done(reader.result.split(",")[1] ?? "");
    reader.onerror = () => fail(new Problem(`The browser cannot read ${file.name}.`));
    reader.readAsDataURL(file);
  });
}

function readingProblem(file, error, open) {
  if (!error.message.includes("--encoding")) return warning(error.message);
  const choices = Object.entries(ENCODINGS).map(([encoding, name]) =>
    button(`Read as ${name}`, () => open(file, encoding)),
  );
  const said = `${file.name} is neither a document nor UTF-8 text. If it is text saved otherwise:`;
  return h("div", {}, warning(said), actions(choices));
}
