// A list of completions under an input (an ARIA combobox).
// A <datalist> will not do: it reopens by itself, and Enter takes whatever is under the pointer.

import { h, refill } from "./dom.js";

const PAUSE_MS = 100;
let lists = 0;

/** The input with its list. `find(typed)` promises the values to offer. A pick sends the form. */
export function withCompletions(input, find) {
  const list = h("ul", { id: `completions-${++lists}`, role: "listbox", hidden: true });
  let active = -1;
  let timer; // of the look-up that may still open the list

  function show(values) {
    const option = (value, place) =>
      h("li", { id: `${list.id}-${place}`, role: "option", click: () => pick(value) }, value);
    refill(list, values.map(option)).hidden = !values.length;
    input.ariaExpanded = values.length > 0;
    activate(-1);
  }
  function activate(place) {
    active = place;
    for (const [at, option] of [...list.children].entries()) option.ariaSelected = at === place;
    input.setAttribute("aria-activedescendant", list.children[place]?.id ?? "");
  }
  function close() {
    clearTimeout(timer);
    timer = null;
    show([]);
  }
  function pick(value) {
    input.value = value;
    input.dispatchEvent(new Event("input", { bubbles: true }));
    close();
    if (input.form.checkValidity()) input.form.requestSubmit();
  }
  function lookUp() {
    clearTimeout(timer);
    activate(-1);
    const own = (timer = setTimeout(async () => {
      const values = await find(input.value);
      if (timer === own) show(values);
    }, PAUSE_MS));
  }
  function keydown(event) {
    if (event.isComposing) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const stops = list.children.length + 1; // the options, and the input itself
    const isPick = event.key === "Enter" && active >= 0;
    if (step || isPick) event.preventDefault();
    if (isPick) pick(list.children[active].textContent);
    else if (step && list.hidden) lookUp();
    else if (step) activate(((active + 1 + step + stops) % stops) - 1);
    else if (["Enter", "Escape"].includes(event.key)) close();
  }

  Object.assign(input, { role: "combobox", ariaAutoComplete: "list", ariaExpanded: false });
  input.setAttribute("aria-controls", list.id);
  input.addEventListener("input", lookUp);
  input.addEventListener("keydown", keydown);
  input.addEventListener("blur", close);
  addEventListener("hashchange", close);
  list.addEventListener("mousedown", (event) => event.preventDefault()); // the input keeps the focus
  return h("div", { class: "completing" }, input, list);
}
