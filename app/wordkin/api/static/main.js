// The page: it shows whichever view the address names.
//
// A view has a `title`, and these functions, of which only the last is required:
//   form()                      its form, which is made once
//   subject(asked)              a few words for the page's title
//   lacks(model)                why the model cannot answer it, if it cannot
//   answers(asked, model, all)  what it shows
// A change of `why` alone asks nothing again. Answers with `data-live` get a "shown" event.

import { addressOf, askAgain, changed, here } from "./address.js";
import { describe, hasCollection, hasKey, request, setKey } from "./api.js";
import { plainCard, problemMessage } from "./cards.js";
import { h, put } from "./dom.js";
import { adapt, labelled, notify } from "./form.js";
import { addLinks, showLinks } from "./header.js";
import { arrive, isCurrent, restore } from "./history.js";
import { modelPickers, showPickers } from "./picker.js";
import { showProgress } from "./progress.js";
import { Tab } from "./tabs.js";
import { analogyView } from "./views/analogy.js";
import { documentView } from "./views/document.js";
import { glossaryView } from "./views/glossary.js";
import { modelView } from "./views/model.js";
import { pmiView } from "./views/pmi.js";
import { rankView } from "./views/rank.js";
import { reuseView } from "./views/reuse.js";
import { searchView } from "./views/search.js";
import { severalView } from "./views/several.js";
import { versusView } from "./views/versus.js";
import { wordView } from "./views/word.js";
import { note, stack, warning } from "./widgets.js";

const NO_MODEL = "This server has no model yet. Make one with wordkin start or wordkin build.";
const LOST_TEXT =
  "This link refers to a long text, which stayed in the tab that it was entered in. Enter it again.";

const tabsOf = (views) => Object.entries(views).map(([name, view]) => new Tab(name, view));
const mainTabs = tabsOf({
  documents: searchView,
  word: wordView,
  glossary: glossaryView,
  texts: reuseView,
});
const otherTabs = tabsOf({
  several: severalView,
  analogy: analogyView,
  pmi: pmiView,
  question: rankView,
  model: modelView,
  versus: versusView,
});
const tabs = [...mainTabs, ...otherTabs, new Tab("document", documentView)];
// An address with no known view waits here for the model, which decides where it starts.
const start = new Tab("", { title: "" });
const [heading, asking, shown] = ["h1", "#asking", "#answers"].map((one) =>
  document.querySelector(one),
);
let shownTab;

async function render() {
  const { left, visit, isReturn } = arrive();
  const tab = tabs.find(({ name }) => name === here().view) ?? start;
  const isNewQuestion = showForm(tab, isReturn);
  const onlyWhyChanged = !isReturn && left?.id !== visit.id && left?.page?.question === question();
  if (onlyWhyChanged) visit.page = left.page;
  if (!visit.page) {
    if (isNewQuestion && !tab.form?.contains(document.activeElement)) startAtTheTop();
    shown.ariaBusy = true;
    const page = await ask(tab, visit);
    if (!isCurrent(visit)) return;
    visit.page = page;
    if (page.model) showProgress(page.model);
  }
  show(tab, visit);
  restore(visit);
}

const question = () => changed({ why: null });

/** The form comes before any request, so that typing can begin. Says whether it changed. */
function showForm(tab, isReturn) {
  const isNewQuestion = tab.show(here().asked, isReturn) || tab !== shownTab;
  if (tab !== shownTab) shown.replaceChildren();
  shownTab = tab;
  put(asking, tab.form);
  heading.textContent = tab.view.title;
  showHeader(tab);
  return isNewQuestion;
}

function showHeader(tab, model) {
  const { asked } = here();
  const names = [tab.view.subject?.(asked), tab.view.title, asked.model, "wordkin"];
  document.title = names.filter(Boolean).join(" · ");
  showLinks(tabs, tab, model);
}

function startAtTheTop() {
  scrollTo(0, 0);
  heading.focus();
}

/** The page that the address asks for: its answers, and as much else as the server gave. */
async function ask(tab, visit) {
  const found = {};
  const page = (...content) => ({ ...found, answers: stack(content) });
  try {
    const { models, default: usual } = await request("models", { model: null }).answer;
    if (!isCurrent(visit)) return null;
    const chosen = here().asked.model ?? usual ?? models[0]?.name;
    if (!chosen) return page(note(NO_MODEL));
    const described = describe(chosen).answer;
    found.pickers = await modelPickers(models, chosen, described);
    const model = (found.model = await described);
    if (!isCurrent(visit)) return null;

    const { lostText } = here();
    const asked = { ...here().asked, model: chosen };
    const view = tab === start ? (hasCollection(model) ? "documents" : "word") : tab.name;
    history.replaceState(history.state, "", addressOf(view, asked));
    if (tab === start) return askAgain();
    found.question = question();
    const offered = tab.form ? adapt(tab.form, model, asked) : asked;
    const refusal = lostText ? LOST_TEXT : tab.view.lacks?.(model);
    return page(refusal ? note(refusal) : tab.view.answers(offered, model, models));
  } catch (error) {
    return page(error.status === 401 ? keyForm() : problemMessage(error));
  }
}

function show(tab, { page: { answers, pickers, model }, scrolled }) {
  if (model && tab.form) adapt(tab.form, model, here().asked);
  showHeader(tab, model);
  if (pickers) showPickers(pickers);
  put(shown, answers);
  shown.ariaBusy = null;
  notify(answers, "shown", { keepsPlace: Boolean(scrolled) });
  answers.querySelector("[autofocus]")?.focus();
  if (document.activeElement === document.body) heading.focus({ preventScroll: true });
}

function keyForm() {
  // A header can carry only these characters.
  const key = h("input", { type: "password", required: true, autofocus: true, pattern: "[ -~]+" });
  function submit(event) {
    event.preventDefault();
    setKey(key.value.trim());
    askAgain();
  }
  const send = h("button", { class: "primary" }, "Continue");
  return plainCard(
    "This server asks for an API key",
    hasKey() && warning("The server refused that key."),
    h("form", { submit, "data-retry": true }, labelled("API key", key), send),
    note("The key stays in this tab until you close it."),
  );
}

addLinks(mainTabs, otherTabs);
addEventListener("hashchange", render);
render();
