// The group as CSV, in which text stays text in a spreadsheet.

import { columns, labels } from "#items";

/** @import { Members } from "#members" */

const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

/**
 * As `export` writes it, in base/output/formula.rs and present/export/separated.rs.
 * @param {string} text
 */
function cell(text) {
  const isNumber = NUMBER.test(text) && Number.isFinite(Number(text));
  const guard = /^['+]/.test(text) || (/^\p{White_Space}*[=+\-@]/u.test(text) && !isNumber) ? "'" : "";
  const isQuoted = /^[#%\p{White_Space}]|\p{White_Space}$|[\t\n\r",;]/u.test(text);
  return isQuoted ? `"${guard}${text.replaceAll('"', '""')}"` : guard + text;
}

/**
 * @param {number[]} items
 * @param {Members["shares"]} shares
 */
export function csvOf(items, shares) {
  const header = ["item", ...[...shares, ...columns].map(({ name }) => name)];
  const rows = items.map((item) => [labels[item], ...shares.map(({ of }) => String(of(item))), ...columns.map(({ cells }) => cells[item])]);
  // The mark tells Excel that this is UTF-8.
  return `\ufeff${[header, ...rows].map((row) => `${row.map(cell).join(",")}\n`).join("")}`;
}
