// The two fields that filter a column of numbers or dates.

import { byId } from "#dom";
import { go, state } from "#state";

/** @import { Scale } from "#coloring" */

const DAY = 86_400;
const OPEN = [-Infinity, Infinity];
/** `length` is that of a date's text. A range includes the whole `span` of seconds of its last date. */
const KINDS = {
  number: { type: "number", step: "any", length: 0, span: 0 },
  day: { type: "date", step: "1", length: 10, span: DAY - 1e-3 },
  second: { type: "datetime-local", step: "1", length: 19, span: 1 - 1e-3 },
};

const fields = ["range-low", "range-high"].map((id) => /** @type {HTMLInputElement} */ (byId(id)));
/** Filling a field would undo the part of a date that has been typed so far. */
let isTyping = false;

/**
 * An open end shows the column's least or greatest value.
 * @param {Scale | null | undefined} scale
 */
export function showRange(scale) {
  const known = scale?.numbers.filter(Number.isFinite);
  byId("range").hidden = !known?.length;
  if (!scale || !known?.length || isTyping) return;
  const extremes = [known.reduce((a, b) => Math.min(a, b)), known.reduce((a, b) => Math.max(a, b))];
  const hasHours = extremes[1] - extremes[0] < 3 * DAY && known.some((seconds) => seconds % DAY !== 0);
  const { type, step, length, span } = KINDS[!scale.areDates ? "number" : hasHours ? "second" : "day"];
  fields.forEach((field, end) => {
    const value = Number.isFinite(state.range?.[end]) ? Number(state.range?.[end]) : extremes[end];
    // A year is typed digit by digit, and none before 1000 is read as a date.
    Object.assign(field, { type, step, min: length ? "1000-01-01T00:00:00".slice(0, length) : "" });
    field.value = length ? (new Date(1000 * value).toJSON() ?? "").slice(0, length) : String(value);
    field.onchange = () => {
      if (field.validity.rangeUnderflow) return;
      const typed = length ? field.valueAsNumber / 1000 + end * span : field.valueAsNumber;
      const range = (state.range ?? OPEN).with(end, Number.isNaN(typed) ? OPEN[end] : typed);
      isTyping = true;
      go({ range: range.some(Number.isFinite) ? range : null });
      isTyping = false;
    };
  });
}
