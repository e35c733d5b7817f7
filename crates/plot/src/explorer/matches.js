// Finding text in names and in the user's columns, ignoring case and accents.

import { data } from "#data";
import { columns, labels, nameOf } from "#items";
import { lazy } from "#lazy";

const SUGGESTIONS = 4;
/** Each word takes a pass over the vocabulary. */
const MOST_MENDED = 3;
/** What a sentence puts around a word. A leading full stop, as in ".net", is part of it. */
const PUNCTUATION = /^[\p{Ps}\p{Pi}"'¿¡]+|[\p{Pe}\p{Pf}\p{Terminal_Punctuation}"']+$/gu;

const fold = (/** @type {string} */ text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const wordsOf = (/** @type {string} */ text) => text.match(/[\p{L}\p{N}]+/gu) ?? [];

const names = lazy(() => labels.map((_, item) => fold(nameOf(item))));
const rows = lazy(() => (columns.length ? labels.map((label, item) => fold([label, ...columns.map(({ cells }) => cells[item])].join(" "))) : names()));
const vocabulary = lazy(() => new Set(rows().flatMap(wordsOf)));

/**
 * Exact names, then prefixes, then other parts of names, then rows that have every word.
 * @param {string} text
 * @returns {number[]}
 */
export function matchesOf(text) {
  const wanted = fold(text), trimmed = text.trim();
  const rank = (/** @type {string[]} */ words) => {
    const ranks = /** @type {number[][]} */ ([[], [], [], [], []]), all = rows(), phrase = words.join(" ");
    names().forEach((name, item) => {
      const at = name.indexOf(wanted);
      if (labels[item] === text) ranks[0].push(item);
      else if (name === wanted || name === phrase) ranks[1].push(item);
      else if (at >= 0) ranks[at === 0 ? 2 : 3].push(item);
      else if (words.length && words.every((word) => all[item].includes(word))) ranks[4].push(item);
    });
    return ranks;
  };
  const words = wanted.split(/\s/).map((word) => word.replace(PUNCTUATION, "")).filter(Boolean), ranks = rank(words);
  if (trimmed && trimmed !== text && !ranks[0].length && !ranks[2].length && !ranks[3].length) return matchesOf(trimmed);
  // Signs within a word count, as in "c++", unless nothing has them.
  const isBare = String(words) === String(wordsOf(wanted));
  return (isBare || ranks.some((items) => items.length) ? ranks : rank(wordsOf(wanted))).flat();
}

/**
 * The names of the unplaced items that have the text.
 * @param {string} text
 */
export function unplacedWith(text) {
  const wanted = fold(text).trim();
  return data.unplaced.filter((own) => own.some((name) => fold(name).includes(wanted))).map(([, name]) => name);
}

/**
 * The cell that matched, if the name did not.
 * @param {number} item
 * @param {string} text
 */
export function matchedCell(item, text) {
  const word = wordsOf(fold(text)).find((own) => !names()[item].includes(own));
  return word && columns.find(({ cells }) => fold(cells[item]).includes(word))?.cells[item];
}

/**
 * The optimal string alignment distance, or Infinity past `most`. Swapping two adjacent letters costs a little
 * less than another edit, since it keeps every letter.
 * @param {string} a
 * @param {string} b
 * @param {number} most
 */
function editDistance(a, b, most) {
  if (Math.abs(a.length - b.length) > most) return Infinity;
  let last = [0];
  for (let j = 1; j <= b.length; j++) last.push(j);
  for (let i = 1, before = last; i <= a.length; i++) {
    const row = [i];
    for (let j = 1; j <= b.length; j++) {
      const isSwap = i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1];
      row.push(Math.min(last[j] + 1, row[j - 1] + 1, last[j - 1] + Number(a[i - 1] !== b[j - 1]), isSwap ? before[j - 2] + 0.9 : Infinity));
    }
    if (Math.min(...row, ...last) > most) return Infinity;
    [before, last] = [last, row];
  }
  return last[b.length];
}

/**
 * The known words that are nearest to an unknown one.
 * @param {string} unknown
 */
function nearWords(unknown) {
  const most = unknown.length > 3 ? 2 : 1, near = [];
  for (const word of vocabulary()) {
    const edits = editDistance(word, unknown, most);
    if (edits <= most) near.push({ word, edits });
  }
  return near.sort((a, b) => a.edits - b.edits).slice(0, SUGGESTIONS).map(({ word }) => word);
}

/**
 * The text, with its first unknown word replaced by each of the nearest known ones, and the next by their nearest.
 * @param {string} text
 */
export function spellingsOf(text) {
  const wanted = fold(text), [first, ...later] = new Set(wordsOf(wanted).filter((word) => !vocabulary().has(word)));
  if (!first) return [];
  const mended = new Map(later.slice(0, MOST_MENDED - 1).map((word) => [word, nearWords(word)[0]]));
  return nearWords(first).map((word) => wanted.replace(/[\p{L}\p{N}]+/gu, (own) => (own === first ? word : (mended.get(own) ?? own))));
}
