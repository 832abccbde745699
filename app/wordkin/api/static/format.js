// Numbers and lists as text.

export const whole = (number) => (number == null ? "–" : number.toLocaleString("en"));

/** Only nothing is 0%, and only everything 100%. */
export function percent(share) {
  const rounded = Math.round(100 * share);
  if (rounded === 0 && share > 0) return "<1%";
  return rounded === 100 && share < 1 ? ">99%" : `${rounded}%`;
}

export const fixed = (number, digits = 2) =>
  number?.toLocaleString("en", {
    minimumFractionDigits: digits,
    maximumFractionDigits: digits,
    signDisplay: "negative",
  }) ?? "–";

export const counted = (number, noun) => `${whole(number)} ${noun}${number === 1 ? "" : "s"}`;
export const listed = (items) => new Intl.ListFormat("en-GB").format(items);
export const inQuotes = (word) => `“${word}”`;

export function shortened(text, most = 50) {
  const oneLine = text.slice(0, 4 * most).replace(/\s+/g, " ");
  const start = Array.from(oneLine.trim());
  return start.length > most ? `${start.slice(0, most).join("").trimEnd()}…` : start.join("");
}

export const splitAtCommas = (list) =>
  list
    .split(",")
    .map((term) => term.trim())
    .filter(Boolean);
