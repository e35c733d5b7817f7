// Regions' names on the map. Each lies on its own dots, and is shortened until it does.

import { shorten } from "#format";
import { INK, contains } from "#labels";
import { gap, least, sum } from "#math";
import { members } from "#members";
import { OUTSIDE, finestOf, lineages, regions, termsOf } from "#regions";
import { selected } from "#selection";

/** @import { Box, Labels, Look } from "#labels" */
/** @import { Point } from "#math" */
/** @typedef {{pixel: Point, lineage: number[]}} Dot */

/** So many of the dots in view stand for all of them. */
const SAMPLE = 4000;
/** A region with fewer of those, in proportion, is a stray dot at the view's edge. */
const LEAST_PRESENCE = 1 / 1500;
/** Of the dots under a name, at least this share is its region's. */
const LEAST_PURITY = 0.6;
const SHIFTS = [0, -0.7, 0.7, -1.4, 1.4];
/** A name would hide so few dots, and goes beside them. */
const FEW_DOTS = 5;
/** Square pixels of the view for each finer name, which keeps the map visible between them. */
const ROOM_A_NAME = 22_000;
const LONGEST_LINE = 40;

const hasParts = new Set(regions.map(({ parent }) => parent));

/** @param {import("#dots").Dots} dots */
function sampleOf({ shown, pixels }) {
  const sample = /** @type {Dot[]} */ ([]);
  for (let at = 0; at < shown.length; at += Math.max(1, shown.length / SAMPLE)) {
    const spot = shown[Math.floor(at)];
    if (finestOf(spot) !== OUTSIDE) sample.push({ pixel: [pixels[2 * spot], pixels[2 * spot + 1]], lineage: lineages[finestOf(spot)] });
  }
  return sample;
}

/**
 * The ways to write some terms, the fullest first: on a line, in a column, and the first alone.
 * @param {string[]} terms
 * @param {boolean} isSmall
 */
function layoutsOf(terms, isSmall) {
  const lines = isSmall ? [] : [[terms.join(" · ")], [terms.slice(0, 2).join(" · ")]];
  return [...lines, terms.slice(0, 2), terms.slice(0, 1)].map((layout) => layout.map((line) => shorten(line, isSmall ? LONGEST_LINE / 2 : LONGEST_LINE)));
}

/**
 * The dot of a region that is nearest to its middle, or to the middle of what is in view of it.
 * @param {Labels} labels
 * @param {number} region
 * @param {Point[]} own
 */
function anchorOf({ camera }, region, own) {
  const stored = camera.pixel(regions[region].at);
  const middle = camera.sees(stored) ? stored : [0, 1].map((axis) => sum(own, (pixel) => pixel[axis]) / own.length);
  return least(own, (pixel) => (pixel[0] - middle[0]) ** 2 + (pixel[1] - middle[1]) ** 2);
}

/**
 * Names the regions of the zoom's level, and then finer ones where there is room.
 * @param {Labels} labels
 * @param {import("#dots").Dots} dots
 * @param {number} zoom
 */
export function labelRegions(labels, dots, zoom) {
  const { isSmall } = labels, depth = Math.max(0, Math.floor(Math.log2(zoom * (isSmall ? 0.9 : 1.2))));
  const sample = regions.length ? sampleOf(dots) : [], owned = regions.map(() => /** @type {Point[]} */ ([]));
  for (const { pixel, lineage } of sample) for (const region of lineage) owned[region].push(pixel);
  /** @type {Map<number, string[]>} */
  const written = new Map();

  /** @type {(region: number, terms: string[], look: Look, isNeeded: boolean) => void} */
  const label = (region, terms, look, isNeeded) => {
    const anchor = anchorOf(labels, region, owned[region]), { level } = regions[region];
    const shifts = owned[region].length > FEW_DOTS ? SHIFTS : SHIFTS.slice(3);
    const options = layoutsOf(terms, isSmall).flatMap((lines) => labels.freeBoxes(lines, anchor, look, shifts).map((box) => ({ lines, box })));
    const near = options.length ? sample.filter(({ pixel }) => Math.abs(pixel[1] - anchor[1]) < 4 * look.size) : [];
    const isOnOwnDots = (/** @type {Box} */ box) => {
      const under = near.filter(({ pixel }) => contains(box, pixel)), middle = [(box.left + box.right) / 2, (box.top + box.bottom) / 2];
      const isOwn = (/** @type {Dot} */ { lineage }) => lineage[level] === region;
      return near.length > 0 && under.filter(isOwn).length >= LEAST_PURITY * under.length && isOwn(least(near, ({ pixel }) => gap(pixel, middle)));
    };
    // Where regions are mixed, the shortest name goes on the anchor itself.
    const option = options.find(({ box }) => isOnOwnDots(box)) ?? (isNeeded ? options.findLast(({ box }) => contains(box, anchor)) : undefined);
    if (!option) return;
    labels.write(option.lines, option.box, look, { region });
    written.set(region, option.lines.flatMap((line) => line.split(" · ")));
  };

  const present = [...regions.keys()].filter((region) => owned[region].length > LEAST_PRESENCE * sample.length);
  const { bridge } = members() ?? {}, ends = bridge ? [bridge.a, bridge.b] : [];
  const isMain = (/** @type {number} */ region) =>
    ends.includes(lineages[region][0]) ? ends.includes(region) : regions[region].level === depth || (regions[region].level < depth && !hasParts.has(region));
  const look = { kind: "region", size: isSmall ? 11 : 14, weight: 600, color: selected().length ? "#6e7781" : INK };
  const main = present.filter(isMain).sort((a, b) => Number(ends.includes(b)) - Number(ends.includes(a)) || owned[b].length - owned[a].length);
  for (const region of main) label(region, termsOf(region).slice(0, 3), look, true);

  const finer = present.filter((region) => regions[region].level > depth && regions[region].level <= depth + 2 && !selected().length);
  const most = written.size + (labels.camera.width * labels.camera.height) / ROOM_A_NAME;
  for (const region of finer.sort((a, b) => owned[b].length - owned[a].length)) {
    if (written.size >= most) break;
    // A part's name says only what those around it have not said.
    const said = lineages[region].flatMap((outer) => written.get(outer) ?? []), terms = termsOf(region).slice(0, 2);
    if (!terms.some((term) => said.includes(term))) label(region, terms, { ...look, kind: "region finer", size: isSmall ? 10 : 12, weight: 400 }, false);
  }
}
