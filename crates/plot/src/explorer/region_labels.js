// Regions' names on the map. Each lies on its own dots, and is shortened until it does.

import { shorten } from "#format";
import { INK, contains } from "#labels";
import { least, range, sum } from "#math";
import { members } from "#members";
import { OUTSIDE, finestOf, lineages, regions, termsOf } from "#regions";
import { selected } from "#selection";

/** @import { Dots } from "#dots" */
/** @import { Box, Labels, Look } from "#labels" */
/** @import { Point } from "#math" */
/** @typedef {{pixel: Point, lineage: number[]}} Dot */

/** So many of the dots in view stand for all of them. */
const SAMPLE = 4000;
/** A region with fewer of those, in proportion, is a stray dot at the view's edge. */
const LEAST_PRESENCE = 1 / 1500;
/** Of the dots under a name, this share is its region's, or failing that the least. */
const GOOD_PURITY = 0.9;
const LEAST_PURITY = 0.6;
const SHIFTS = [0, -0.5, 0.5, -1, 1];
/** A name that would hide a larger share of its region's dots goes beside them. */
const MOST_HIDDEN = 0.8;
/** Square pixels of the view for each finer name, which keeps the map visible between them. */
const ROOM_A_NAME = 22_000;
/** Past so many, or below this share of the median size, the regions of a level are written like finer ones. */
const MOST_MAIN = 36;
const LEAST_OF_MEDIAN = 1 / 8;
/** Only so many of the largest finer regions are tried, which bounds the time of a frame. */
const MOST_TRIES = 120;
/** The height, in pixels, of the rows into which the sample is sorted. */
const ROW = 16;
const LONGEST_LINE = 36;

/** The term of a region that has no name, or would share another's. */
const BY_ID = /^region \d+$/;
const hasParts = new Set(regions.map(({ parent }) => parent));

/** @param {Dots} dots */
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
  const lines = [terms, terms.slice(0, 2)].map((own) => own.join(" · ")).filter((line) => !isSmall && line.length <= LONGEST_LINE);
  const column = terms.slice(0, 2).map((term) => shorten(term, LONGEST_LINE));
  return [...lines.map((line) => [line]), column, column.slice(0, 1)];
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
 * The share of the dots under a box that are a region's, or 0 if another's is nearest to its middle or it hides the region.
 * @param {Box} box
 * @param {number} region
 * @param {number} count How many dots the region has.
 * @param {Dot[]} dots Those around the box.
 */
function purityOf(box, region, count, dots) {
  const isOwn = (/** @type {Dot} */ { lineage }) => lineage[regions[region].level] === region;
  const [x, y] = [(box.left + box.right) / 2, (box.top + box.bottom) / 2], under = dots.filter(({ pixel }) => contains(box, pixel));
  const own = under.filter(isOwn).length;
  if (!dots.length || own > MOST_HIDDEN * count || !isOwn(least(dots, ({ pixel }) => (pixel[0] - x) ** 2 + (pixel[1] - y) ** 2))) return 0;
  return under.length ? own / under.length : 1;
}

/** @type {(region: number, term: string) => string} */
const leadKey = (region, term) => `${regions[region].level} ${shorten(term, LONGEST_LINE)}`;

/** The regions in view, and where their names fit. */
class RegionLabels {
  /** @type {Map<number, string[]>} The terms on the map, by region. */
  written = new Map();
  /** @type {Map<string, number>} The region whose name starts with a term, by `leadKey`. */
  leaders = new Map();

  /**
   * @param {Labels} labels
   * @param {Dots} dots
   */
  constructor(labels, dots) {
    const sample = sampleOf(dots), owned = regions.map(() => /** @type {Point[]} */ ([]));
    this.rows = range(Math.ceil(labels.camera.height / ROW) + 1).map(() => /** @type {Dot[]} */ ([]));
    for (const dot of sample) {
      this.rows[Math.floor(dot.pixel[1] / ROW)].push(dot);
      for (const region of dot.lineage) owned[region].push(dot.pixel);
    }
    this.labels = labels;
    this.owned = owned;
    /** Those with the most dots first. */
    this.present = [...regions.keys()].filter((region) => owned[region].length > LEAST_PRESENCE * sample.length);
    this.present.sort((a, b) => owned[b].length - owned[a].length);
  }

  /**
   * A name may be cut to its first term. If another of its level starts with that, a term that the other lacks goes first.
   * @param {number} region
   * @param {string[]} terms
   */
  distinct(region, terms) {
    const rival = this.leaders.get(leadKey(region, terms[0]));
    if (rival === undefined) return terms;
    const free = terms.filter((term) => !this.leaders.has(leadKey(region, term)) && !BY_ID.test(term));
    const lead = free.find((term) => !termsOf(rival).includes(term)) ?? free[0];
    return lead === undefined ? terms : [lead, ...terms.filter((term) => term !== lead)];
  }

  /**
   * The fullest free layout that lies on the region's own dots.
   * @param {number} region
   * @param {string[][]} layouts
   * @param {Look} look
   * @param {boolean} isNeeded Whether to settle for one on the anchor, where regions are mixed.
   * @param {Point} anchor One of its dots.
   */
  find(region, layouts, look, isNeeded, anchor = anchorOf(this.labels, region, this.owned[region])) {
    const { labels } = this;
    const options = layouts.flatMap((lines) => labels.freeBoxes(lines, anchor, look, SHIFTS).map((box) => ({ lines, box })));
    let fair;
    for (const option of options) {
      const purity = purityOf(option.box, region, this.owned[region].length, this.around(option.box, look.size));
      if (purity >= GOOD_PURITY) return option;
      if (purity >= LEAST_PURITY) fair ??= option;
    }
    return fair ?? (isNeeded ? options.findLast(({ box }) => contains(box, anchor)) : undefined);
  }

  /**
   * The dots in a box, and up to `reach` pixels above and below it.
   * @param {Box} box
   * @param {number} reach
   */
  around({ left, right, top, bottom }, reach) {
    const near = [];
    for (const row of this.rows.slice(Math.max(0, Math.floor((top - reach) / ROW)), Math.floor((bottom + reach) / ROW) + 1)) {
      for (const dot of row) if (dot.pixel[0] >= left && dot.pixel[0] <= right) near.push(dot);
    }
    return near;
  }

  /**
   * @param {number} region
   * @param {{lines: string[], box: Box} | undefined} option
   * @param {Look} look
   */
  write(region, option, look) {
    if (!option) return;
    this.labels.write(option.lines, option.box, look, { region });
    this.written.set(region, option.lines.flatMap((line) => line.split(" · ")));
  }

  /**
   * Room is kept for each one's first term before any gets more, so that a long name does not crowd out another.
   * @param {number[]} main
   * @param {Look} look
   */
  writeMain(main, look) {
    const { taken, isSmall } = this.labels;
    const layouts = /** @type {string[][][]} */ ([]);
    // Those with the fewest terms have the least choice of a first one.
    for (const region of main.toSorted((a, b) => termsOf(a).length - termsOf(b).length)) {
      const terms = this.distinct(region, termsOf(region)), key = leadKey(region, terms[0]), all = layoutsOf(terms.slice(0, 3), isSmall);
      layouts[main.indexOf(region)] = this.leaders.has(key) ? all.slice(0, -1) : all;
      this.leaders.set(key, region);
    }
    const kept = main.map((region, at) => {
      const shortest = this.find(region, layouts[at].slice(-1), look, true);
      if (shortest) taken.push(shortest.box);
      return shortest;
    });
    kept.forEach((shortest, at) => {
      if (!shortest) return;
      taken.splice(taken.indexOf(shortest.box), 1);
      this.write(main[at], this.find(main[at], layouts[at], look, true), look);
    });
  }

  /**
   * @param {number[]} finer
   * @param {Look} look
   */
  writeFiner(finer, look) {
    const { labels: { camera, isSmall }, written } = this, most = written.size + (camera.width * camera.height) / ROOM_A_NAME;
    for (const region of finer.slice(0, MOST_TRIES)) {
      if (written.size >= most) break;
      // A part's name says only what the regions that it is in have not said, and a number alone says nothing.
      const said = lineages[region].flatMap((outer) => written.get(outer) ?? []);
      const unsaid = termsOf(region).filter((term) => !said.includes(term) && !BY_ID.test(term));
      if (!unsaid.length) continue;
      const terms = this.distinct(region, unsaid).slice(0, 2), key = leadKey(region, terms[0]);
      if (this.leaders.has(key)) continue;
      const find = (/** @type {Point | undefined} */ anchor) => this.find(region, layoutsOf(terms, isSmall), look, false, anchor);
      // A coarser name often has the middle, so the lower and the upper part are tried too.
      const downwards = this.owned[region].toSorted((a, b) => a[1] - b[1]), outer = Math.floor(downwards.length / 8);
      this.write(region, find(undefined) ?? find(downwards.at(-1 - outer)) ?? find(downwards[outer]), look);
      if (written.has(region)) this.leaders.set(key, region);
    }
  }
}

/**
 * Names the regions of the zoom's level, and then finer ones where there is room.
 * @param {Labels} labels
 * @param {Dots} dots
 * @param {number} zoom
 */
export function labelRegions(labels, dots, zoom) {
  const { isSmall } = labels, depth = Math.max(0, Math.floor(Math.log2(zoom * (isSmall ? 0.9 : 1.2))));
  const names = new RegionLabels(labels, dots), { present } = names, bridge = members()?.bridge;
  // An open bridge's regions keep their own names at any zoom.
  const ends = present.filter((region) => region === bridge?.a || region === bridge?.b);
  const levelOf = (/** @type {number} */ region) => regions[region].level - (ends.includes(lineages[region][0]) ? 0 : depth);
  const main = present.filter((region) => levelOf(region) === 0 || (levelOf(region) < 0 && !hasParts.has(region)));
  const look = { kind: "region", size: isSmall ? 11 : 14, weight: 600, color: selected().length ? "#6e7781" : INK };
  const median = main.map((region) => regions[region].items).sort((a, b) => a - b)[main.length >> 1];
  const large = main.filter((region) => regions[region].items >= LEAST_OF_MEDIAN * median).slice(0, MOST_MAIN);
  names.writeMain([...new Set([...ends, ...large])], look);
  if (selected().length) return;
  const finer = present.filter((region) => [1, 2].includes(levelOf(region)) || (main.includes(region) && !large.includes(region)));
  names.writeFiner(finer, { ...look, kind: "region finer", size: isSmall ? 10 : 12, weight: 400 });
}
