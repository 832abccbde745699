// What this tab remembers until it is closed. When its storage is full, the oldest texts give way.

const PREFIX = "wordkin.";
const TEXT = "text.";
const cache = new Map(); // also holds what the storage has no room for, until a reload

/** The stored string, or null. */
export function load(name) {
  if (!cache.has(name)) cache.set(name, sessionStorage.getItem(PREFIX + name));
  return cache.get(name);
}

/** A value of null removes it. */
export function save(name, value) {
  cache.set(name, value);
  sessionStorage.removeItem(PREFIX + name);
  if (value === null) return;
  const texts = Object.keys(sessionStorage).filter((key) => key.startsWith(PREFIX + TEXT));
  for (const oldest of [...texts.sort(), null]) {
    try {
      return sessionStorage.setItem(PREFIX + name, value);
    } catch {
      if (oldest) sessionStorage.removeItem(oldest);
    }
  }
}

/** An id for `loadText`. Ids sort by age. */
export function saveText(text) {
  for (const [name, value] of cache) {
    if (name.startsWith(TEXT) && value === text) return name.slice(TEXT.length);
  }
  const id = Date.now().toString(36) + Math.random().toString(36).slice(2, 8);
  save(TEXT + id, text);
  return id;
}

export const loadText = (id) => load(TEXT + id);
