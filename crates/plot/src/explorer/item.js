// The first selected item: its row, its places, and the neighbours of the whole and of each place.

import { selectedClouds } from "#clouds";
import { data } from "#data";
import { byId, element, isolated, span } from "#dom";
import { fieldsOf } from "#fields";
import { figure, percent } from "#format";
import { earlierCopies, isMap, nameOf, space } from "#items";
import { map } from "#map";
import { gap, least } from "#math";
import { NeighborSearch } from "#neighbors";
import { areJoined } from "#paths";
import { reasonsOf } from "#reasons";
import { OUTSIDE, coarsestOf, finestOf, placeName, regionName, regions } from "#regions";
import { regionButton } from "#region_list";
import { itemRow, plainRow } from "#rows";
import { memberList } from "#set_members";
import { meaningsOf, spotAt, spots, spotsOf } from "#spots";

/** @import { Cloud, Place } from "#clouds" */

const NEIGHBORS = 12;
const PLACE_NEIGHBORS = 6;
const MARKED_A_PLACE = 3;
/** Work is cut into slices of this length, between which the page can answer. */
const SLICE_MS = 30;

/**
 * The result of a generator, or nothing if the selection has changed meanwhile.
 * @template T
 * @param {Generator<unknown, T>} work
 * @param {Cloud} cloud
 */
export async function complete(work, cloud) {
  for (let pause = performance.now() + SLICE_MS; selectedClouds()[0] === cloud; ) {
    const step = work.next();
    if (step.done) return step.value;
    if (performance.now() < pause) continue;
    await new Promise((resume) => setTimeout(resume));
    pause = performance.now() + SLICE_MS;
  }
}

/**
 * A neighbour is marked at its place that is nearest to any of `places`.
 * @param {number} item
 * @param {Place[]} places
 */
function markOf(item, places) {
  return { item, at: least(spotsOf(item).map(spotAt), (at) => Math.min(...places.map((place) => gap(place.at, at)))) };
}

/**
 * A place's share and its finest region, and below that its coarsest region, its evidence and its reasons.
 * @param {Place} place
 */
function headingOf({ spot, share, isOverflow }) {
  const finest = finestOf(spot), evidence = spots.evidence[spot];
  const name = finest !== OUTSIDE ? regionButton(finest) : regions.length ? placeName(spot) : "";
  const notes = [
    ...(finest === OUTSIDE || regionName(finest, 2) === regionName(coarsestOf(spot), 2) ? [] : [`in ${regionName(coarsestOf(spot), 2)}`]),
    ...(isOverflow ? ["overflow"] : evidence ? [`evidence ${(evidence / 100).toFixed(2)}`] : []),
  ];
  const heading = element("h3", {}, element("b", {}, percent(share, 0)), " ", name);
  return [heading, notes.length ? element("p", { className: "about" }, isolated(notes.join("; "))) : "", reasonsOf(spot), ...memberList(spot)];
}

export async function showItem() {
  const [cloud, second] = selectedClouds(), neighbors = byId("neighbors");
  byId("item").hidden = !cloud;
  map.show({ marked: [] });
  if (!cloud) return;
  const { item, places } = cloud, search = new NeighborSearch(space, item, earlierCopies, (other) => areJoined(item, other));
  const described = isMap ? places : [], lists = described.map(() => element("ul", {}));
  const meanings = meaningsOf(item).length, overflow = places.length - meanings;
  const count = element("h2", {}, meanings > 1 ? `${meanings} places` : "One place", overflow ? `, and ${overflow} of overflow` : "");
  byId("row").replaceChildren(...fieldsOf(item));
  byId("places").replaceChildren(isMap ? count : "", ...described.flatMap((place, at) => [...headingOf(place), lists[at]]));
  byId("query").textContent = nameOf(item);
  neighbors.replaceChildren();
  neighbors.ariaBusy = byId("places").ariaBusy = "true";

  const nearest = await complete(search.nearest(NEIGHBORS), cloud);
  if (!nearest) return;
  neighbors.replaceChildren(...nearest.map(({ item, distance }) => itemRow(item, span("distance", figure(distance)))));
  neighbors.ariaBusy = "false";
  const marks = /** @type {import("#overlay").Mark[]} */ ([]);
  for (const [at, place] of described.entries()) {
    const own = await complete(search.nearest(PLACE_NEIGHBORS, place.members, data.describers), cloud);
    if (!own) return;
    lists[at].replaceChildren(...own.map(({ item }) => plainRow(item)));
    marks.push(...own.slice(0, MARKED_A_PLACE).map(({ item }) => markOf(item, [place])));
  }
  byId("places").ariaBusy = "false";
  marks.push(...nearest.filter(({ item }) => marks.every((mark) => mark.item !== item)).map(({ item }) => markOf(item, places)));
  if (!second) map.show({ marked: marks });
}
