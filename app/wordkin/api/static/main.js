// The page: it shows whichever view the address names.

import { hasKey, request, setKey } from "./api.js";
import { h, note } from "./dom.js";
import { labelled, select } from "./form.js";
import { describe, modelView, versusView } from "./model.js";
import { trouble } from "./panel.js";
import { addressOf, changed, go, here } from "./place.js";
import { analogyView, pmiView } from "./sums.js";
import { questionView, textsView } from "./texts.js";
import { wordView } from "./word.js";

const VIEWS = new Map([
  ["word", { title: "Word", show: wordView }],
  ["analogy", { title: "Analogy", show: analogyView }],
  ["pmi", { title: "PMI", show: pmiView }],
  ["texts", { title: "Two texts", show: textsView }],
  ["question", { title: "Question", show: questionView }],
  ["model", { title: "Model", show: modelView }],
  ["versus", { title: "Two models", show: versusView }],
]);
const [nav, picker, main] = ["nav", "#picker", "main"].map((s) => document.querySelector(s));
let latest = 0;

async function render() {
  const turn = ++latest;
  const name = VIEWS.has(here().view) ? here().view : "word";
  main.setAttribute("aria-busy", "true");
  let pickers = [];
  let content;
  try {
    const { models, default: usual } = await request("models", { model: null }).answer;
    if (turn !== latest) return;
    const model = here().asked.model ?? usual ?? models[0]?.name;
    if (model) {
      history.replaceState(null, "", addressOf(name, { ...here().asked, model }));
      pickers = await modelPickers(models, model);
      content = await VIEWS.get(name).show(here().asked, models);
    } else {
      content = note("This server has no model yet. Make one with wordkin build.");
    }
  } catch (error) {
    content = error.code === "unauthorized" ? keyForm() : trouble(error);
  }
  if (turn === latest) show(name, pickers, content);
}

function show(name, pickers, content) {
  const focused = document.activeElement.name;
  const { title } = VIEWS.get(name);
  const tab = ([view, { title }]) =>
    h("a", { href: addressOf(view), "aria-current": view === name && "page" }, title);
  document.title = `${title} · wordkin`;
  nav.replaceChildren(...[...VIEWS].map(tab));
  picker.replaceChildren(...pickers);
  main.replaceChildren(...[h("h1", { tabindex: -1 }, title), content].flat(Infinity));
  main.removeAttribute("aria-busy");
  // A keyboard's place would be lost with the element that held it.
  const same = focused && document.getElementsByName(focused)[0];
  (same || main.querySelector("[autofocus]") || main.firstChild).focus();
}

async function modelPickers(models, model) {
  const [name] = model.split("@");
  const { versions = [], current } = await describe(name).answer.catch(() => ({}));
  const choose = ({ target }) => go(changed({ model: target.value }));
  const names = [...new Set([...models.map((one) => one.name), name])].map((one) => [one, one]);
  const pinned = versions.toReversed().map((version) => [`${name}@${version}`, version]);
  const following = [name, current ? "current" : "none"];
  return [
    select({ name: "model", "aria-label": "Model", change: choose }, names, name),
    select(
      { name: "version", "aria-label": "Version", change: choose },
      [following, ...pinned],
      model,
    ),
  ];
}

function keyForm() {
  // A header can carry only these characters.
  const key = h("input", { type: "password", required: true, autofocus: true, pattern: "[ -~]+" });
  function submit(event) {
    event.preventDefault();
    setKey(key.value.trim());
    render();
  }
  return h(
    "section",
    { class: "card" },
    h("h2", {}, "This server asks for an API key"),
    hasKey() && h("p", { role: "alert" }, "The server refused that key."),
    h("form", { submit }, labelled("API key", key), h("button", { class: "primary" }, "Continue")),
    note("The key stays in this tab until you close it."),
  );
}

addEventListener("hashchange", render);
render();
