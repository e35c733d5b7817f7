// What the file holds: items, their spots (one for each place), regions and the user's columns.

const data = JSON.parse(byId("data").textContent);
const { labels, size, dim, columns } = data;
const isMap = data.places !== null;
const space = new Space(unpack(data.points, Float32Array), size, dim, data.metric);
const placeOfPoints = isMap ? unpack(data.places, Uint16Array) : new Uint16Array(labels.length * size);
const spots = listSpots();
/** For each item, how many earlier ones have the same cloud. */
const earlierCopies = unpack(data.earlier_copies, Uint16Array);
/** The coarsest first. A stray spot has a number past the regions. */
const levels = data.regions.map(({ regions, of_spots }) => ({ regions, ofSpots: unpack(of_spots, Uint16Array) }));
const frameWidth = Math.max(data.frame[1][0] - data.frame[0][0], data.frame[1][1] - data.frame[0][1]) || 1;

const components = data.paths && unpack(data.paths.components, Uint32Array);
const sources = data.paths && unpack(data.paths.sources, Uint8Array);

const haveOneRole = (a, b) => sources.length > 0 && sources[a] === sources[b];
const areTwins = (a, b) => sources?.length > 0 && labels[a].replace(/^\w+:/, "") === labels[b].replace(/^\w+:/, "");
/** Whether two items are at the distance of their clouds, as in model/paths.rs. */
const areJoined = (a, b) => !data.paths || (components[a] === components[b] && !haveOneRole(a, b) && !areTwins(a, b));
const nameOf = (item) => visible(columns[data.label_column]?.cells[item] || labels[item]);
const spotsOf = (item) => range(spots.first[item + 1] - spots.first[item], spots.first[item]);
const meaningsOf = (item) => spotsOf(item).filter((spot) => !spots.isOverflow[spot]);
const spotAt = (spot) => [spots.xy[2 * spot], spots.xy[2 * spot + 1]];
const regionOf = (spot, level) => level?.regions[level.ofSpots[spot]];

/** The inverse of pack.rs. */
function unpack(base64, Numbers) {
  const text = atob(base64), packed = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) packed[at] = text.charCodeAt(at);
  const planes = lib.inflateSync(packed), width = Numbers.BYTES_PER_ELEMENT, count = planes.length / width;
  const bytes = new Uint8Array(planes.length);
  for (let byte = 0; byte < width; byte++) {
    for (let at = 0; at < count; at++) bytes[at * width + byte] = planes[byte * count + at];
  }
  return new Numbers(bytes.buffer);
}

function listSpots() {
  const xy = unpack(data.spots, Float32Array), count = xy.length / 2;
  const item = new Uint32Array(count), share = new Float32Array(count), first = new Uint32Array(labels.length + 1);
  for (let own = 0; own < labels.length; own++) {
    for (let point = own * size; point < (own + 1) * size; point++) {
      const spot = first[own] + placeOfPoints[point];
      item[spot] = own;
      share[spot] += 1 / size;
      first[own + 1] = Math.max(first[own + 1], spot + 1);
    }
  }
  // Evidence is in hundredths.
  const [evidence, isOverflow] = [data.evidence, data.overflow].map((packed) => unpack(packed, Uint8Array));
  return { count, xy, item, share, first, evidence, isOverflow };
}

const firstWords = (name, count) => visible(name).split(" · ", count).join(" · ");

/** The coarsest and the finest region that a spot is in. */
function describe(spot) {
  const names = [levels[0], levels.findLast((level) => regionOf(spot, level))].map((level) => regionOf(spot, level)?.name);
  const [coarse, fine] = new Set(names.filter(Boolean));
  return (fine ? `${firstWords(coarse, 2)} › ${visible(fine)}` : visible(coarse ?? "")) || "outside the regions";
}
