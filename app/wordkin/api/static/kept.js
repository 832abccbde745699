// Texts that are too long for an address. They last until the tab is closed.

const PREFIX = "wordkin.text.";
const texts = new Map();

export function remember(text) {
  for (const [id, kept] of texts) if (kept === text) return id;
  const id = Math.random().toString(36).slice(2);
  texts.set(id, text);
  try {
    sessionStorage.setItem(PREFIX + id, text);
  } catch {
    // The storage is full, so this text lasts only until the page is reloaded.
  }
  return id;
}

/** The text, or null if another tab kept it. */
export function recall(id) {
  if (!texts.has(id)) texts.set(id, sessionStorage.getItem(PREFIX + id));
  return texts.get(id);
}
