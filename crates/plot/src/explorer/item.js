// The first selected item: its row, its places, and the neighbours of the whole and of each place.

const NEIGHBORS = 12;
const PLACE_NEIGHBORS = 6;
const MARKED_A_PLACE = 3;
/** Work is cut into slices of this length, between which the page can answer. */
const SLICE_MS = 30;

let shownCloud;

/** The result of a generator, or nothing if another item has been selected meanwhile. */
async function complete(work, cloud) {
  for (let pause = performance.now() + SLICE_MS; shownCloud === cloud; ) {
    const { done, value } = work.next();
    if (done) return value;
    if (performance.now() < pause) continue;
    await new Promise((resume) => setTimeout(resume));
    pause = performance.now() + SLICE_MS;
  }
}

/** A neighbour is marked at its place that is nearest to any of `places`. */
function markOf({ item }, places) {
  const apart = (at) => Math.min(...places.map((place) => gap(place.at, at)));
  return { item, at: least(spotsOf(item).map(spotAt), apart) };
}

async function showItem(cloud) {
  shownCloud = cloud;
  byId("item").hidden = !cloud;
  if (!cloud) return;
  const { item, places } = cloud, search = new Search(space, item, earlierCopies, (other) => areJoined(item, other));
  const neighbors = byId("neighbors");
  const described = isMap ? places : [], lists = described.map(() => element("ul", {}));
  const meanings = meaningsOf(item).length, overflow = places.length - meanings;
  const note = ({ spot, isOverflow }) =>
    isOverflow ? " (overflow)" : meanings > 1 && spots.evidence[spot] ? ` (evidence ${(spots.evidence[spot] / 100).toFixed(2)})` : "";
  const heading = (place) => element("h3", {}, element("b", {}, percent(place.share, 0)), " ", describe(place.spot), span("faint", note(place)));
  const count = element("h2", {}, meanings > 1 ? `${meanings} places` : "One place", overflow ? `, and ${overflow} of overflow` : "");
  byId("row").replaceChildren(...fieldsOf(item));
  byId("places").replaceChildren(isMap ? count : "", ...described.flatMap((place, at) => [heading(place), lists[at]]));
  byId("query").textContent = nameOf(item);
  neighbors.replaceChildren();
  neighbors.ariaBusy = byId("places").ariaBusy = "true";

  const nearest = await complete(search.nearest(NEIGHBORS), cloud);
  if (!nearest) return;
  neighbors.replaceChildren(...nearest.map(({ item, distance }) => itemRow(item, span("distance", figure(distance)))));
  neighbors.ariaBusy = "false";
  const marks = [];
  for (const [at, place] of described.entries()) {
    const own = await complete(search.nearest(PLACE_NEIGHBORS, place.members, data.describers), cloud);
    if (!own) return;
    lists[at].replaceChildren(...own.map(({ item }) => plainRow(item)));
    marks.push(...own.slice(0, MARKED_A_PLACE).map((other) => markOf(other, [place])));
  }
  byId("places").ariaBusy = "false";
  marks.push(...nearest.filter(({ item }) => marks.every((mark) => mark.item !== item)).map((other) => markOf(other, places)));
  if (selected.length === 1) map.show({ marked: marks });
}
