// Two selected items: how near they are, and a row for each place that either is in.

import { selectedClouds } from "#clouds";
import { data } from "#data";
import { byId, element, isolated, span, swatch, tableRow } from "#dom";
import { figure, percent, shorten } from "#format";
import { complete } from "#item";
import { isMap, nameOf, size, space } from "#items";
import { sum } from "#math";
import { arrowsOf, showMoves } from "#moves";
import { areJoined, fixedDistance } from "#paths";
import { rankOf, spellRank } from "#rank";
import { placeName } from "#regions";

/** @import { Cloud, Place } from "#clouds" */

const shortName = (/** @type {Cloud} */ { item }, most = 24) => isolated(shorten(nameOf(item), most));

/**
 * The pairs of places that are one, by the rule of parts.rs.
 * @param {import("#transport").Move[]} moves
 * @param {Cloud[]} clouds
 */
function sharedPlaces(moves, [first, second]) {
  const pairs = first.places.flatMap((a) => second.places.map((b) => {
    const between = moves.filter(({ from, to }) => a.members.includes(from) && b.members.includes(to));
    return { a, b, overlap: size * sum(between, ({ mass, length }) => mass * (1 - (length / space.scale) ** 2)) };
  }));
  const shared = /** @type {Place[][]} */ ([]);
  for (const { a, b, overlap } of pairs.sort((x, y) => y.overlap - x.overlap)) {
    const isEnough = overlap >= data.least_overlaps[Number(a.members.length > 1 && b.members.length > 1)];
    if (isEnough && shared.every((pair) => pair[0] !== a && pair[1] !== b)) shared.push([a, b]);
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
  byId("first").replaceChildren(swatch(first.color), shortName(first, 10));
  byId("second").replaceChildren(swatch(second.color), shortName(second, 10));
  byId("parts").replaceChildren(...rows.map(([a, b], at) => {
    const owner = a && b ? ["Both"] : ["Only ", shortName(a ? first : second)];
    const notes = [names.indexOf(names[at]) < at && "another place there", (a?.isOverflow || b?.isOverflow) && "overflow"].filter(Boolean);
    const place = element("span", {}, element("b", {}, ...owner, ": "), isolated(names[at]), notes.length ? span("faint", ` (${notes.join("; ")})`) : "");
    return tableRow(place, a ? percent(a.share) : "", b ? percent(b.share) : "");
  }));
}

/**
 * @param {Cloud[]} clouds
 * @param {boolean} isShared Whether they have a place in common.
 */
async function showRank([first, second], isShared) {
  const isFar = (/** @type {number | undefined} */ rank) => rank !== undefined && rank > data.last_related;
  const rank = await complete(rankOf(first.item, second.item), first);
  const isUnrelated = isFar(rank) && !isShared && isFar(await complete(rankOf(second.item, first.item), first));
  if (!rank || selectedClouds()[0] !== first) return;
  const reason = isUnrelated ? ["In this model, neither is in the tenth of the items that is nearest to the other."]
    : ["The rank of ", shortName(second), " among the neighbours of ", shortName(first), "."];
  setRank(isUnrelated ? "Unrelated" : spellRank(rank), reason);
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
  if (plan.distance >= (data.greatest_distance ?? Infinity)) setRank("Unrelated", ["In this model, no two items can be further apart."]);
  else showRank(clouds, shared.length > 0).catch(({ message }) => setRank("No rank", [message]));
  return arrowsOf(plan.moves, clouds);
}
