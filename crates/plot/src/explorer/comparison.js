// Two selected items: how near they are, and a row for each place that either is in.

import { selectedClouds } from "#clouds";
import { data } from "#data";
import { byId, element, isolated, span, swatch, tableRow } from "#dom";
import { figure, percent, shorten } from "#format";
import { complete } from "#item";
import { earlierCopies, isMap, nameOf, size, space } from "#items";
import { gap, sum } from "#math";
import { arrowsOf, showMoves } from "#moves";
import { NeighborSearch } from "#neighbors";
import { areJoined, fixedDistance } from "#paths";
import { rankByGap, rankOf, spellRank } from "#rank";
import { OUTSIDE, coarsestOf, placeName, regions } from "#regions";
import { memberLine } from "#set_members";
import { meaningsOf } from "#spots";

/** @import { Cloud, Place } from "#clouds" */

/** Two items are called "the first" and "the second" if either has a longer name. */
const LONGEST_NAME = 14;
const DESCRIBERS = 3;
const LONGEST_DESCRIBER = 40;

/** @type {{cloud: Cloud, place: Place, line: HTMLElement}[]} The rows that wait for their nearest items. */
let undescribed = [];

/** @param {Cloud[]} clouds */
function shortNames(clouds) {
  const names = clouds.map(({ item }) => nameOf(item));
  return names.every((name) => name.length <= LONGEST_NAME) ? names : ["the first", "the second"];
}

/**
 * The mean of a place's points, and their mean squared distance from it.
 * @param {Cloud} cloud
 * @param {Place} place
 */
function moments({ points }, { members }) {
  const middle = [0, 1].map((axis) => sum(members, (at) => points[at][axis]) / members.length);
  return { middle, variance: sum(members, (at) => gap(points[at], middle) ** 2) / members.length };
}

/**
 * The pairs of places that are one, by the rule of parts.rs.
 * @param {import("#transport").Move[]} moves
 * @param {Cloud[]} clouds
 */
function sharedPlaces(moves, [first, second]) {
  const pairs = first.places.flatMap((a) => second.places.flatMap((b) => {
    const between = moves.filter(({ from, to }) => a.members.includes(from) && b.members.includes(to));
    const overlap = size * sum(between, ({ mass, length }) => mass * (1 - (length / space.scale) ** 2));
    const x = moments(first, a), y = moments(second, b), holdsMiddle = gap(x.middle, y.middle) ** 2 <= 1 + Math.max(x.variance, y.variance);
    const [own, other] = [a.spot, b.spot].map(coarsestOf), isByRegion = data.meet_by_region && own !== OUTSIDE && other !== OUTSIDE;
    return (isByRegion ? own === other : overlap >= data.least_overlaps[Number(holdsMiddle)]) ? [{ a, b, overlap }] : [];
  }));
  const shared = /** @type {Place[][]} */ ([]);
  for (const { a, b } of pairs.sort((x, y) => y.overlap - x.overlap)) {
    if (shared.every((pair) => pair[0] !== a && pair[1] !== b)) shared.push([a, b]);
  }
  return shared.sort((x, y) => x[0].spot - y[0].spot);
}

/**
 * @param {Place[][]} shared
 * @param {Cloud[]} clouds
 */
function showPlaces(shared, [first, second]) {
  const ownOf = (/** @type {Cloud} */ { places }) => places.filter((place) => !shared.flat().includes(place));
  const rows = [...shared, ...ownOf(first).map((place) => [place, null]), ...ownOf(second).map((place) => [null, place])];
  const names = rows.map(([a, b]) => placeName(/** @type {Place} */ (a ?? b).spot));
  const owners = shortNames([first, second]);
  byId("first").replaceChildren(swatch(first.color), isolated(owners[0]));
  byId("second").replaceChildren(swatch(second.color), isolated(owners[1]));
  byId("parts").replaceChildren(...rows.map(([a, b], at) => {
    const owner = a && b ? ["Both"] : ["Only ", isolated(owners[a ? 0 : 1])];
    const notes = [names.indexOf(names[at]) < at && "another place there", (a?.isOverflow || b?.isOverflow) && "overflow"].filter(Boolean);
    const place = element("span", {}, element("b", {}, ...owner, ": "), isolated(names[at]), notes.length ? span("faint", ` (${notes.join("; ")})`) : "");
    const line = element("p", { className: "about", ariaBusy: "true" });
    undescribed.push({ cloud: a ? first : second, place: /** @type {Place} */ (a ?? b), line });
    const members = [a, b].map((own, side) => (own ? memberLine(own.spot, owners[side]) : ""));
    return tableRow(element("div", {}, place, ...members, line), a ? percent(a.share) : "", b ? percent(b.share) : "");
  }));
}

/** Gives each row its place's nearest items, which tell two places of one region apart. */
export async function describePlaces() {
  const [first] = selectedClouds();
  let search;
  for (const { cloud: { item }, place, line } of undescribed.splice(0)) {
    if (search?.query !== item) search = new NeighborSearch(space, item, earlierCopies, (other) => areJoined(item, other));
    const nearest = await complete(search.nearest(DESCRIBERS, place.members, data.describers), first);
    if (!nearest) return;
    line.append(...nearest.flatMap((near, at) => [at ? " · " : "near ", isolated(shorten(nameOf(near.item), LONGEST_DESCRIBER))]));
    line.ariaBusy = "false";
  }
}

/** @param {Cloud[]} clouds */
function shareRegion(clouds) {
  const [first, second] = clouds.map(({ item }) => meaningsOf(item).map(coarsestOf));
  return first.some((region) => region !== OUTSIDE && second.includes(region));
}

/**
 * @param {Cloud[]} clouds
 * @param {number} distance
 * @param {boolean} isShared Whether they have a place or a region in common.
 */
async function showRank([first, second], distance, isShared) {
  const isFar = (/** @type {number | undefined} */ rank) => rank !== undefined && rank > data.last_related;
  const isByGap = distance >= (data.greatest_distance ?? Infinity), ranking = isByGap ? rankByGap : rankOf;
  const rank = await complete(ranking(first.item, second.item), first);
  const isUnrelated = isFar(rank) && !isShared && isFar(await complete(ranking(second.item, first.item), first));
  if (!rank || selectedClouds()[0] !== first) return;
  if (isUnrelated) {
    const reason = `${regions.length ? "They share no region, and neither" : "Neither"} is in the third of the items that is nearest to the other.`;
    return setRank(isMap ? "Unrelated on this map" : "Unrelated in this model", [reason, ` A ${isMap ? "map" : "model"} can miss a relation.`]);
  }
  const [own, other] = shortNames([first, second]).map(isolated);
  setRank(spellRank(rank), ["The rank of ", other, " among the neighbours of ", own, isByGap ? ", by the gap between their closest points." : "."]);
}

/**
 * @param {string | null} heading Null while it is being found.
 * @param {(string | Node)[]} reason
 */
function setRank(heading, reason = []) {
  Object.assign(byId("rank"), { textContent: heading ?? "Ranking…", ariaBusy: String(heading === null) });
  byId("rank-reason").replaceChildren(...reason);
}

/** Fills the panel, and returns the arrows for the map. */
export function showComparison() {
  const clouds = selectedClouds();
  byId("plan").hidden = true;
  undescribed = [];
  if (clouds.length !== 2) return [];
  const [a, b] = clouds.map(({ item }) => item), plan = areJoined(a, b) ? space.explain(a, b) : null;
  byId("plan").hidden = false;
  byId("compared").hidden = !isMap || !plan;
  byId("moved").hidden = !plan;
  byId("distance").textContent = plan ? figure(plan.distance) : fixedDistance(a, b);
  setRank(plan ? null : "No rank");
  if (!plan) return [];
  const shared = isMap ? sharedPlaces(plan.moves, clouds) : [];
  if (isMap) showPlaces(shared, clouds);
  showMoves(plan.moves, plan.distance, clouds);
  showRank(clouds, plan.distance, shared.length > 0 || shareRegion(clouds)).catch(({ message }) => setRank("No rank", [message]));
  return arrowsOf(plan.moves, clouds);
}
