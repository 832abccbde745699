// The page: it shows whichever view the address names.
//
// A view has a `title`, and these functions:
//   form()                      its form, which is made once, so what was typed in it stays
//   subject(asked)              a few words for the page's title
//   lacks(model)                why the model cannot answer it, if it cannot
//   answers(asked, model, all)  what it shows
// A change of `why` alone asks nothing again. Elements of class "follows" get a "shown" event.

import { describe, hasKey, request, setKey } from "./api.js";
import { documentsView } from "./documents.js";
import { h, note } from "./dom.js";
import { adapt, fill, labelled } from "./form.js";
import { modelView, versusView } from "./model.js";
import { trouble } from "./panel.js";
import { modelPickers, showPickers } from "./picker.js";
import { addressOf, askAgain, changed, here } from "./place.js";
import { questionView } from "./question.js";
import { severalView } from "./several.js";
import { analogyView, pmiView } from "./sums.js";
import { textsView } from "./texts.js";
import { arrive, isCurrent, restore } from "./visits.js";
import { wordView } from "./word.js";

const VIEWS = new Map([
  ["word", wordView],
  ["several", severalView],
  ["analogy", analogyView],
  ["pmi", pmiView],
  ["documents", documentsView],
  ["texts", textsView],
  ["question", questionView],
  ["model", modelView],
  ["versus", versusView],
]);
const PARTS = ["nav", "#picker", "h1", "#asking", "#answers"];
const [nav, picker, heading, asking, shown] = PARTS.map((part) => document.querySelector(part));
const tabs = new Map([...VIEWS].map(([name, view]) => [name, tabOf(view)]));

function tabOf(view) {
  return {
    view,
    link: h("a", {}, view.title),
    form: view.form?.(),
    asked: {},
    isUnanswerable: false,
  };
}

async function render() {
  if (!VIEWS.has(here().view)) history.replaceState(null, "", addressOf("word", here().asked));
  const { left, visit, isReturn } = arrive();
  const tab = tabs.get(here().view);
  const isNewQuestion = showForm(tab);
  const onlyWhyChanged = left?.page?.question === questionHere() && left.id !== visit.id;
  if (onlyWhyChanged) visit.page ??= left.page;
  if (!visit.page) {
    if (isNewQuestion) startAtTheTop(tab);
    shown.setAttribute("aria-busy", "true");
    const page = await ask(tab, visit);
    if (!isCurrent(visit)) return;
    visit.page = page;
  }
  show(tab, visit.page);
  if (isReturn) restore(visit);
}

const questionHere = () => changed({ why: null });

/** The form comes before any request, and keeps its typing unless the question is a new one. */
function showForm(tab) {
  const question = (asked) => addressOf("", { ...asked, model: null, why: null });
  const isNewQuestion = question(here().asked) !== question(tab.asked);
  const isNewTab = heading.textContent !== tab.view.title;
  tab.asked = here().asked;
  if (isNewQuestion && tab.form) fill(tab.form, tab.asked);
  if (isNewTab) shown.replaceChildren();
  put(asking, tab.form);
  heading.textContent = tab.view.title;
  showTabs(tab);
  return isNewQuestion || isNewTab;
}

function showTabs(chosen) {
  for (const [name, tab] of tabs) {
    tab.link.href = addressOf(name, { ...tab.asked, model: here().asked.model, why: null });
    tab.link.hidden = tab !== chosen && tab.isUnanswerable;
    tab.link.setAttribute("aria-current", tab === chosen && "page");
  }
  const { asked } = here();
  const names = [chosen.view.subject?.(asked), chosen.view.title, asked.model, "wordkin"];
  document.title = names.filter(Boolean).join(" · ");
}

function startAtTheTop({ form }) {
  if (form?.contains(document.activeElement)) return;
  scrollTo(0, 0);
  heading.focus();
}

/** The page that the address asks for: its answers, and as much else as the server gave. */
async function ask(tab, visit) {
  const found = {};
  const answers = (...content) => ({ ...found, answers: h("div", { class: "stack" }, content) });
  try {
    const { models, default: usual } = await request("models", { model: null }).answer;
    if (!isCurrent(visit)) return null;
    const chosen = here().asked.model ?? usual ?? models[0]?.name;
    if (!chosen) return answers(note("This server has no model yet. Make one with wordkin build."));
    const described = describe(chosen).answer;
    found.pickers = await modelPickers(models, chosen, described);
    const model = (found.model = await described);
    if (!isCurrent(visit)) return null;
    const refusal = here().lostText ? LOST_TEXT : tab.view.lacks?.(model);
    tab.asked = adapt(tab.form, model, { ...here().asked, model: chosen });
    history.replaceState(history.state, "", addressOf(here().view, tab.asked));
    found.question = questionHere();
    return answers(refusal ? note(refusal) : tab.view.answers(tab.asked, model, models));
  } catch (error) {
    return answers(error.code === "unauthorized" ? keyForm() : trouble(error));
  }
}

const LOST_TEXT =
  "This link refers to a long text, which stayed in the tab that it was entered in. Enter it again.";

function show(tab, { answers, pickers, model }) {
  if (model) {
    adapt(tab.form, model, {});
    for (const each of tabs.values()) each.isUnanswerable = Boolean(each.view.lacks?.(model));
  }
  showTabs(tab);
  if (pickers) showPickers(picker, pickers);
  put(shown, answers);
  shown.removeAttribute("aria-busy");
  for (const element of answers.querySelectorAll(".follows"))
    element.dispatchEvent(new Event("shown"));
  answers.querySelector("[autofocus]")?.focus();
  if (document.activeElement === document.body) heading.focus({ preventScroll: true });
}

/** An element that is put back in its own place would lose the focus. */
function put(parent, child) {
  if (parent.firstChild !== child) parent.replaceChildren(child ?? "");
}

function keyForm() {
  // A header can carry only these characters.
  const key = h("input", { type: "password", required: true, autofocus: true, pattern: "[ -~]+" });
  function submit(event) {
    event.preventDefault();
    setKey(key.value.trim());
    askAgain();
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

nav.append(...[...tabs.values()].map(({ link }) => link));
addEventListener("hashchange", render);
render();
