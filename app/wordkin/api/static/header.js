// The links to the views: the main ones, and the rest under "More".

import { addressOf } from "./address.js";
import { h } from "./dom.js";

const more = h("summary", {}, "More");
const menu = h("details", {}, more);

export function addLinks(main, others) {
  const links = (tabs) => tabs.map((tab) => tab.link);
  menu.append(h("div", {}, links(others)));
  document.querySelector("header nav").append(...links(main), menu);
  addEventListener("click", ({ target }) => target === more || (menu.open = false));
  addEventListener("keydown", ({ key }) => key === "Escape" && (menu.open = false));
}

/** With a `model`, those that it cannot answer are hidden. */
export function showLinks(tabs, chosen, model) {
  document.querySelector(".brand").href = addressOf("");
  for (const tab of tabs) {
    tab.link.href = tab.address;
    if (model) tab.link.hidden = tab !== chosen && Boolean(tab.view.lacks?.(model));
    tab.link.ariaCurrent = tab === chosen ? "page" : null;
  }
  const isInMenu = menu.contains(chosen.link);
  more.textContent = isInMenu ? chosen.view.title : "More";
  more.ariaCurrent = isInMenu ? "page" : null;
}
