// Requests to the public routes, each with the curl line that makes the same one.

import { here, queryOf } from "./place.js";

const KEY = "wordkin.key";
const LONGEST_ARGUMENT = 30_000; // characters; Linux takes 128 KiB

export class Problem extends Error {
  constructor(document) {
    super(document.detail);
    Object.assign(this, { code: document.code, suggestions: document.suggestions ?? [] });
  }
}

export const hasKey = () => sessionStorage.getItem(KEY) !== null;
export const setKey = (key) => sessionStorage.setItem(KEY, key);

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

export const describe = (name) => request(`models/${encodeURIComponent(name)}`, { model: null });
export const has = (model, ...parts) => parts.some((part) => model.parts.includes(part));

async function send(url, body) {
  const headers = hasKey() ? { Authorization: `Bearer ${sessionStorage.getItem(KEY)}` } : {};
  let response, answer;
  try {
    response = await fetch(url, { method: body ? "POST" : "GET", headers, body });
    answer = await response.json();
  } catch {
    const detail = "The server gave no answer. Check the network, and that the server is running.";
    throw new Problem({ code: "no_answer", detail });
  }
  if (!response.ok) throw new Problem(answer);
  return answer;
}
