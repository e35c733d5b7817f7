// A transport plan as a table of moves, and as arrows.

import { data } from "#data";
import { byId, tableRow } from "#dom";
import { figure, percent } from "#format";
import { dim, isMap, size, space } from "#items";
import { least, sum } from "#math";
import { placeOfPoints } from "#spots";

/** @import { Cloud } from "#clouds" */
/** @import { Move } from "#transport" */

const MOST_MOVES = 8;

/**
 * Adds up the moves between the same two groups of points.
 * @param {Move[]} moves
 * @param {ArrayLike<number>[]} groups For either cloud, the group of each point.
 * @returns {Move[]}
 */
function joinMoves(moves, [sources, targets]) {
  const joined = new Map();
  for (const move of moves) {
    const from = sources[move.from], to = targets[move.to], key = `${from} ${to}`;
    if (!joined.has(key)) joined.set(key, { from, to, mass: 0, share: 0, length: 0 });
    const all = joined.get(key);
    all.mass += move.mass;
    all.share += move.share;
    all.length += (move.length - all.length) * (move.mass / all.mass);
  }
  return [...joined.values()];
}

/**
 * The costliest moves, where points that coincide count as the first of them, and then all the rest.
 * @param {Move[]} moves
 * @param {number} distance
 * @param {Cloud[]} clouds
 */
export function showMoves(moves, distance, clouds) {
  const groups = clouds.map(({ item }) => {
    /** @type {(a: number, b: number) => number} */
    const apart = (a, b) => space.scale * space.plainGround(space.points, (item * size + a) * dim, (item * size + b) * dim, dim);
    return space.all.map((point) => space.all.findIndex((other) => other === point || apart(other, point) <= data.coinciding * distance));
  });
  const joined = joinMoves(moves, groups).sort((a, b) => b.share - a.share);
  const rows = joined.slice(0, MOST_MOVES).map(({ from, to, mass, length, share }) => tableRow(String(from), String(to), percent(mass), figure(length), percent(share)));
  const rest = joined.slice(MOST_MOVES), total = (/** @type {"mass" | "share"} */ name) => percent(sum(rest, (move) => move[name]));
  byId("moves").replaceChildren(...rows, ...(rest.length ? [tableRow("all others", "", total("mass"), "", total("share"))] : []));
}

/**
 * Between places on a map, and otherwise between marks.
 * @param {Move[]} moves
 * @param {Cloud[]} clouds
 */
export function arrowsOf(moves, clouds) {
  const groups = clouds.map(({ item, marks }) => (isMap ? placeOfPoints.subarray(item * size) : marks));
  const [sources, targets] = clouds.map(({ places, points }) => (isMap ? places.map(({ at }) => at) : points));
  const arrows = joinMoves(moves, groups).map(({ from, to, mass }) => ({ from: sources[from], to: targets[to], points: mass * size }));
  const largest = least(arrows, (arrow) => -arrow.points).points;
  return arrows.filter((arrow) => arrow.points >= data.least_flow * Math.min(largest, 2));
}
