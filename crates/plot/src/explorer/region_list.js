// The panel's list of the coarsest regions.

import { currentColoring } from "#coloring";
import { data } from "#data";
import { byId, element, isolated, span, swatch } from "#dom";
import { filter } from "#filter";
import { withCommas } from "#format";
import { fillLongList } from "#long_list";
import { regionGroup } from "#members";
import { regionColor, regionName, regions } from "#regions";
import { openGroup } from "#selection";

/**
 * A link that opens a region.
 * @param {number} region
 * @param {number} [terms] How much of its name to show.
 */
export function regionButton(region, terms) {
  return element("button", { className: "region", onclick: () => openGroup(regionGroup(region)) }, isolated(regionName(region, terms)));
}

export function listRegions() {
  const row = (/** @type {number} */ region) => {
    const look = { className: "entry", onclick: () => openGroup(regionGroup(region)) };
    const button = element("button", look, swatch(regionColor(region)), isolated(regionName(region)));
    return element("li", {}, button, span("count", withCommas(regions[region].items)));
  };
  const coarsest = regions.flatMap(({ level }, region) => (level ? [] : [region]));
  fillLongList(byId("regions"), coarsest.sort((a, b) => regions[b].items - regions[a].items), row, "regions");
  byId("guide").hidden = byId("region-help").hidden = !regions.length;
  Object.assign(byId("no-regions"), { hidden: !data.no_regions, textContent: data.no_regions });
}

/** The lists of regions and of bridges count all items, and a filter hides the bands. */
export function showCountNotes() {
  byId("regions-note").hidden = byId("bridges-note").hidden = !filter();
  byId("bands-note").hidden = Boolean(filter());
}

/** The list is the legend too, while the regions colour the dots. */
export function showRegionColors() {
  byId("regions").classList.toggle("plain", currentColoring() !== undefined);
}
