// Items' names on the map.

import { selectedClouds } from "#clouds";
import { data } from "#data";
import { percent, wrap } from "#format";
import { nameOf } from "#items";
import { memberMask } from "#members";
import { regions } from "#regions";
import { spotAt, spots } from "#spots";

/** @import { Labels, Look } from "#labels" */

const MOST_LABELS = 120;
/** Items are labelled once this few dots are in view, or past the finest regions and this zoom. */
const FEW_DOTS = 700;
const LEAST_ZOOM = 8;

/** @type {(labels: Labels) => Look} */
const plainLook = ({ isSmall }) => ({ kind: "item", size: isSmall ? 11 : 12, weight: 400, color: "#39424c" });
const longest = (/** @type {Labels} */ { isSmall }) => (isSmall ? 18 : 30);

/**
 * Takes the first of the shifts that is free.
 * @param {Labels} labels
 * @param {import("#overlay").Mark} mark
 * @param {Look} look
 * @param {number[]} shifts
 */
function label(labels, { item, at }, look, shifts, lines = wrap(nameOf(item), longest(labels), 2)) {
  const clear = shifts.map((shift) => shift + (Math.sign(shift) * (lines.length - 1)) / 2);
  const [box] = labels.freeBoxes(lines, labels.camera.pixel(at), look, clear);
  if (box) labels.write(lines, box, look, { item });
}

/**
 * The selected items at each of their meanings, and then their neighbours.
 * @param {Labels} labels
 * @param {import("#overlay").Mark[]} marked
 */
export function labelSelection(labels, marked) {
  for (const { item, places, textColor } of selectedClouds()) {
    for (const [index, { at, share, isOverflow }] of places.entries()) {
      if (isOverflow) break;
      // A long name at every place would cover the map.
      const lines = index && nameOf(item).length > longest(labels) ? [] : wrap(nameOf(item), longest(labels), 3);
      if (places.length > 1) lines.push(`${lines.pop() ?? ""} ${percent(share, 0)}`.trim());
      label(labels, { item, at }, { kind: "selected", size: 15, weight: 700, color: textColor }, [-1, 1, -2, 2, -3, 3], lines);
    }
  }
  for (const [x, y] of selectedClouds().flatMap(({ places }) => places.map(({ at }) => labels.camera.pixel(at)))) {
    labels.taken.push({ left: x - 5, right: x + 5, top: y - 4, bottom: y + 4 });
  }
  for (const mark of marked) label(labels, mark, plainLook(labels), [0.8, -0.8, 1.9, -1.9]);
}

/**
 * The first items in view, or the first of the group, where there is room.
 * @param {Labels} labels
 * @param {import("#dots").Dots} dots
 * @param {number} zoom
 */
export function labelItems(labels, { shown }, zoom) {
  const levels = 1 + (regions.at(-1)?.level ?? -1), mask = memberMask();
  const hasRoom = shown.length <= FEW_DOTS * (labels.camera.side / 800) ** 2 || zoom >= Math.max(LEAST_ZOOM, 2 ** levels);
  if (selectedClouds().length || (levels && !hasRoom)) return;
  const wanted = mask ? shown.filter((spot) => mask[spot]) : shown;
  const first = Math.max(0, wanted.findIndex((spot) => spots.item[spot] >= data.commonplace));
  for (const spot of wanted.subarray(first, first + 8 * MOST_LABELS)) {
    if (labels.taken.length >= MOST_LABELS) break;
    if (!spots.isOverflow[spot]) label(labels, { item: spots.item[spot], at: spotAt(spot) }, plainLook(labels), [-0.8, 0.8]);
  }
}
