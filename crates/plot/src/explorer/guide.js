// Ways into a map: its regions, and the items that are in two of them.

const BRIDGES = 15;
const LEAST_BRIDGING_SHARE = 0.18;

function showRegions(withColors) {
  const [level] = levels, masses = new Float64Array(level?.regions.length ?? 0);
  level?.ofSpots.forEach((region, spot) => region < masses.length && (masses[region] += spots.share[spot]));
  const row = ({ name }, at) => {
    const look = { className: "entry", title: visible(name), onclick: () => selectRegion(`0-${at}`) };
    const button = element("button", look, withColors ? swatch(data.colors[at][0]) : "", element("bdi", {}, visible(name)));
    return element("li", {}, button, span("count", percent(masses[at] / labels.length, 0)));
  };
  byId("regions").replaceChildren(...(level?.regions.map(row) ?? []));
  byId("guide").hidden = !level;
}

function selectRegion(region) {
  address.go({ region: [region], item: [], view: map.isFitted && !selected.length ? [] : [spellView(map.camera.view())] });
}

/** Items that are well known, evenly divided and far from themselves come first, one for each two regions. */
function showBridges() {
  const found = [], seen = new Set();
  for (let item = data.commonplace; item < labels.length && levels.length; item++) {
    const main = spots.first[item], home = regionOf(main, levels[0]);
    const other = home && meaningsOf(item).find((spot) => ![home, undefined].includes(regionOf(spot, levels[0])));
    if (other === undefined || spots.share[other] < LEAST_BRIDGING_SHARE) continue;
    const apart = Math.min(gap(spotAt(main), spotAt(other)) / frameWidth, 0.4);
    found.push({ item, ends: [main, other], score: (spots.share[other] * apart) / (item + 2000) ** 0.3 });
  }
  const isNew = ({ ends }) => {
    const pair = String(ends.map((spot) => levels[0].ofSpots[spot]).sort());
    return seen.size < BRIDGES && !seen.has(pair) && seen.add(pair);
  };
  const between = (ends) => ends.map((spot) => firstWords(regionOf(spot, levels[0]).name, 2)).join("  ↔  ");
  const rows = found.sort((a, b) => b.score - a.score).filter(isNew).map(({ item, ends }) => plainRow(item, span("detail", between(ends))));
  byId("bridges").replaceChildren(...rows);
  byId("bridging").hidden = !rows.length;
}
