// Requests to the public routes, each with the curl line that makes the same one.

import { here, queryOf } from "./address.js";
import { load, save } from "./storage.js";

const LONGEST_ARGUMENT = 30_000; // characters; Linux takes 128 KiB
const NO_ANSWER = "The server gave no answer. Check the network, and that the server is running.";

/** A failure that the page can explain. `status` is 0 if no answer came. */
export class Problem extends Error {
  constructor(message, { status, code, suggestions } = {}) {
    super(message);
    Object.assign(this, { status, code, suggestions: suggestions ?? [] });
  }

  get mayPass() {
    return [0, 401, 408, 429].includes(this.status) || this.status >= 500;
  }
}

export const hasKey = () => load("key") !== null;
export const setKey = (key) => save("key", key);

const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;

/** A GET with `query`, or a POST of `body`. `query.model` is the chosen one unless it is given. */
export function request(route, query = {}, body = undefined) {
  const url = new URL(route + queryOf({ model: here().asked.model, ...query }), location.href);
  const json = body && JSON.stringify(body);
  const curl = [
    `curl ${quoted(url.href)}`,
    hasKey() && '-H "Authorization: Bearer $KEY"',
    json && (json.length > LONGEST_ARGUMENT ? `-d @- <<'END'\n${json}\nEND` : `-d ${quoted(json)}`),
  ];
  return { curl: curl.filter(Boolean).join(" "), answer: send(url, json) };
}

/** The answer of a GET that the page can do without, or null if it fails. */
export const optional = (route, query) => request(route, query).answer.catch(() => null);

export const describe = (name) => request(`models/${encodeURIComponent(name)}`, { model: null });
export const has = (model, ...parts) => parts.some((part) => model.parts.includes(part));
export const hasCollection = (model) => has(model, "kept_documents");
export const hasCounts = (model) =>
  has(model, "window_counts", "dependency_counts", "table_counts");

async function send(url, body) {
  const headers = hasKey() ? { Authorization: `Bearer ${load("key")}` } : {};
  const response = await fetch(url, { method: body ? "POST" : "GET", headers, body }).catch(() => {
    throw new Problem(NO_ANSWER, { status: 0 });
  });
  const answer = await response.json().catch(() => null);
  if (response.ok && answer) return answer;
  if (response.ok) throw new Problem(NO_ANSWER, { status: 0 });
  const { status, statusText } = response;
  if (isText(answer?.detail)) throw new Problem(answer.detail, { ...answer, status });
  // A proxy or gateway answers in its own way.
  const said = [answer?.message, answer?.error?.message, answer?.error, statusText].find(isText);
  const message = `The request failed with status ${status}${said ? `: ${said}` : "."}`;
  throw new Problem(message, { status });
}

const isText = (value) => typeof value === "string" && value !== "";
