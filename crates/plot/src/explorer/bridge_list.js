// The panel's list of the pairs of regions that share items.

import { byId, element, isolated, span } from "#dom";
import { withCommas } from "#format";
import { fillLongList } from "#long_list";
import { map } from "#map";
import { bridgeGroup } from "#members";
import { bridgeName, bridges } from "#regions";
import { openGroup } from "#selection";

/** @param {import("#data").Bridge} bridge */
function bridgeRow(bridge) {
  const button = element("button", { className: "entry", onclick: () => openGroup(bridgeGroup(bridge)) }, isolated(bridgeName(bridge)));
  const pointing = { onpointerenter: () => map.hover({ bridge }), onpointerleave: () => map.hover() };
  return element("li", pointing, button, span("count", withCommas(bridge.items.length)));
}

export function listBridges() {
  fillLongList(byId("bridges"), bridges, bridgeRow, "pairs");
  byId("bridging").hidden = !bridges.length;
}
