// Numbers and users' text, as they are shown.

/** Halves go to the even digit, as in the command's output. */
const DECIMALS = [0, 1].map((digits) =>
  new Intl.NumberFormat("en", { minimumFractionDigits: digits, maximumFractionDigits: digits, roundingMode: "halfEven" }));
/** @type {Record<string, string>} */
const ESCAPES = { "\t": "\\t", "\n": "\\n", "\r": "\\r" };

export const figure = (/** @type {number} */ value) => value.toPrecision(4);
export const percent = (/** @type {number} */ share, digits = 1) => `${DECIMALS[digits].format(100 * share)}%`;
export const withCommas = (/** @type {number} */ count) => DECIMALS[0].format(count);
export const itemCount = (/** @type {number} */ count) => `${withCommas(count)} ${count === 1 ? "item" : "items"}`;

/**
 * Spells out the characters that cannot be seen, or that would reorder the text around them.
 * @param {string} text
 */
export function visible(text) {
  const spelled = (/** @type {string} */ letter) => ESCAPES[letter] ?? `\\u{${letter.charCodeAt(0).toString(16)}}`;
  return text.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069\ufffe\uffff]/gu, spelled);
}

/** `visible`, for a text whose line ends are only space. */
export const prose = (/** @type {string} */ text) => visible(text.replace(/\s+/g, " "));

/**
 * Breaks text at spaces into at most `count` lines, of which the last is shortened.
 * @param {string} text
 * @param {number} width In letters.
 * @param {number} count
 * @returns {string[]}
 */
export function wrap(text, width, count) {
  const end = text.lastIndexOf(" ", width);
  if (count === 1 || text.length <= width || end < 1) return [shorten(text, width)];
  return [text.slice(0, end), ...wrap(text.slice(end + 1), width, count - 1)];
}

/**
 * @param {string} text
 * @param {number} most
 */
export function shorten(text, most) {
  const letters = Array.from(text.slice(0, 2 * most + 2));
  return letters.length > most ? letters.slice(0, most - 1).join("") + "…" : text;
}
