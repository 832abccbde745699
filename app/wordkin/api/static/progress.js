// What `wordkin start` is doing in the background, and how far it is.

import { askAgain } from "./address.js";
import { describe } from "./api.js";
import { h, refill } from "./dom.js";
import { whole } from "./format.js";
import { button } from "./widgets.js";

const POLL_MS = 2000;
const IDLE_POLLS = 3; // one task may end a little before the next begins
const element = document.querySelector("#progress");
// The page does not change by itself under someone who is reading it.
const renewed = h("span", {}, "A newer version is ready. ", button("Show it", askAgain));
let shown, timer;

/** Follows the work on the model that the page shows, until it ends. */
export function showProgress(model) {
  shown = model;
  draw(model);
  pollLater(model.activity ? IDLE_POLLS : 0);
}

function pollLater(polls, delay = POLL_MS) {
  clearTimeout(timer);
  async function poll() {
    const latest = await describe(shown.name).answer.catch(() => ({ current: shown.current }));
    if (timer !== own) return;
    draw(latest);
    pollLater(latest.activity ? IDLE_POLLS : polls - 1);
  }
  const own = (timer = polls > 0 && setTimeout(poll, delay));
}

function draw({ activity, current }) {
  const { task, done, total } = activity ?? {};
  const said = `${task}${total ? `: ${whole(done)} of ${whole(total)}` : ""}.`;
  const meter = h("progress", {
    "aria-label": task,
    max: total || null,
    value: total ? done : null,
  });
  const work = task && [meter, h("span", {}, said, " You can search meanwhile.")];
  refill(element, work, current !== shown.current && renewed);
}

// Whoever comes back from another window may have changed the folder.
addEventListener("focus", () => shown?.collection && pollLater(IDLE_POLLS, 0));
