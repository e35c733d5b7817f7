// What two items share and what differs. The sums are those of `explain`, in explain.rs and parts.rs.

import { selectedClouds } from "#clouds";
import { data } from "#data";
import { byId, element, isolated, span, swatch, tableRow } from "#dom";
import { figure, percent, shorten } from "#format";
import { dim, isMap, nameOf, size, space } from "#items";
import { gap, least, sum } from "#math";
import { areJoined, areTwins, haveOneRole } from "#paths";
import { placeName } from "#regions";
import { placeOfPoints } from "#spots";

/** @import { Cloud } from "#clouds" */
/** @import { Move } from "#transport" */
/** @typedef {{from?: number, to?: number, mass: number, share: number}} Part */
/** @typedef {{members: number[], own: number, cost: number, farMass: number, farCost: number}} End */

const MOST_MOVES = 8;
const COINCIDING = 0.02;

/**
 * Joins the moves that have the same `{from, to}` under `endsOf`.
 * @param {Move[]} moves
 * @param {(move: Move) => {from: number, to: number}} endsOf
 * @returns {Move[]}
 */
function joinMoves(moves, endsOf) {
  const joined = new Map();
  for (const move of moves) {
    const ends = endsOf(move), key = `${ends.from} ${ends.to}`;
    if (!joined.has(key)) joined.set(key, { ...ends, mass: 0, share: 0, length: 0 });
    const all = joined.get(key);
    all.mass += move.mass;
    all.share += move.share;
    all.length += (move.length - all.length) * (move.mass / all.mass);
  }
  return [...joined.values()];
}

/**
 * Mass that both have in one place, then what only the first has in each, then the second's.
 * @param {Move[]} moves
 * @param {Cloud[]} clouds
 * @returns {Part[]}
 */
function partsOf(moves, clouds) {
  const [first, second] = clouds, shared = /** @type {{from: number, to: number, points: number}[]} */ ([]);
  const [sources, targets] = clouds.map(({ places }) =>
    places.map(({ members }) => ({ members, own: members.length, cost: 0, farMass: 0, farCost: 0 })));
  sources.forEach((source, from) => targets.forEach((target, to) => {
    const touch = source.members.some((a) => target.members.some((b) => gap(first.points[a], second.points[b]) <= data.place_step));
    const between = moves.filter((move) => source.members.includes(move.from) && target.members.includes(move.to));
    const points = touch ? Math.min(source.own, target.own) : 0, cost = sum(between, (move) => move.share) / 2;
    if (points) shared.push({ from, to, points });
    for (const end of [source, target]) {
      end.own -= points;
      end.cost += cost;
      if (touch) continue;
      end.farMass += sum(between, (move) => move.mass);
      end.farCost += cost;
    }
  }));
  const ownCost = (/** @type {End} */ { members, own, cost, farMass, farCost }) =>
    own === 0 ? 0 : own === members.length ? cost : farCost * Math.min(1, own / size / farMass);
  const rate = (/** @type {End} */ end) => (end.cost - ownCost(end)) / (end.members.length - end.own);
  /** @type {(ends: End[], side: string) => Part[]} */
  const alone = (ends, side) => ends.map((end, place) => ({ [side]: place, mass: end.own / size, share: ownCost(end) }));
  return [
    ...shared.map(({ from, to, points }) => ({ from, to, mass: points / size, share: points * (rate(sources[from]) + rate(targets[to])) })),
    ...[...alone(sources, "from"), ...alone(targets, "to")].filter(({ mass }) => mass > 0),
  ];
}

/**
 * @param {Part[]} parts
 * @param {Cloud[]} clouds
 */
function showParts(parts, [first, second]) {
  const row = (/** @type {Part} */ { from = -1, to = -1, mass, share }) => {
    const [own, other] = [first.places[from], second.places[to]];
    const owner = own && other ? "Both" : `Only ${shorten(nameOf((own ? first : second).item), 20)}`;
    const note = own?.isOverflow || other?.isOverflow ? span("faint", " (overflow)") : "";
    const place = element("span", {}, element("b", {}, isolated(owner), ": "), placeName((own ?? other).spot), note);
    return tableRow(place, own ? percent(mass) : "", other ? percent(mass) : "", percent(share));
  };
  for (const [id, { item, color }] of Object.entries({ first, second })) {
    byId(id).replaceChildren(swatch(color), isolated(shorten(nameOf(item), 7)));
  }
  byId("parts").replaceChildren(...parts.map(row));
}

/**
 * The costliest moves, where points that coincide count as the first of them, and then all the rest.
 * @param {Move[]} moves
 * @param {number} distance
 * @param {Cloud[]} clouds
 */
function showMoves(moves, distance, clouds) {
  const [sources, targets] = clouds.map(({ item }) => {
    /** @type {(a: number, b: number) => number} */
    const apart = (a, b) => space.scale * space.plainGround(space.points, (item * size + a) * dim, (item * size + b) * dim, dim);
    return space.all.map((point) => space.all.findIndex((other) => other === point || apart(other, point) <= COINCIDING * distance));
  });
  const joined = joinMoves(moves, ({ from, to }) => ({ from: sources[from], to: targets[to] })).sort((a, b) => b.share - a.share);
  const rows = joined.slice(0, MOST_MOVES).map(({ from, to, mass, length, share }) => tableRow(String(from), String(to), percent(mass), figure(length), percent(share)));
  const rest = joined.slice(MOST_MOVES), total = (/** @type {"mass" | "share"} */ name) => percent(sum(rest, (move) => move[name]));
  byId("moves").replaceChildren(...rows, ...(rest.length ? [tableRow("all others", "", total("mass"), "", total("share"))] : []));
}

/** Fills the panel, and returns the arrows for the map. */
export function showComparison() {
  const clouds = selectedClouds();
  byId("plan").hidden = clouds.length !== 2;
  if (clouds.length !== 2) return [];
  const [first, second] = clouds, isJoined = areJoined(first.item, second.item);
  byId("compared").hidden = !isMap || !isJoined;
  byId("moved").hidden = !isJoined;
  if (!isJoined) {
    const isUnknown = data.paths?.is_partial && !haveOneRole(first.item, second.item);
    byId("distance").textContent = areTwins(first.item, second.item) ? "0" : isUnknown ? "not on this page" : "∞ (no path)";
    return [];
  }
  const { distance, moves } = space.explain(first.item, second.item);
  byId("distance").textContent = figure(distance);
  if (isMap) showParts(partsOf(moves, clouds), clouds);
  showMoves(moves, distance, clouds);
  /** @type {(cloud: Cloud, point: number) => number} */
  const end = (cloud, point) => (isMap ? placeOfPoints[cloud.item * size + point] : cloud.marks[point]);
  /** @type {(cloud: Cloud, end: number) => number[]} */
  const at = (cloud, end) => (isMap ? cloud.places[end].at : cloud.points[end]);
  const arrows = joinMoves(moves, ({ from, to }) => ({ from: end(first, from), to: end(second, to) }))
    .map(({ from, to, mass }) => ({ from: at(first, from), to: at(second, to), points: mass * size }));
  const largest = least(arrows, (arrow) => -arrow.points).points;
  return arrows.filter((arrow) => arrow.points >= data.least_flow * Math.min(largest, 2));
}
