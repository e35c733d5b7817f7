// The panel's list of the pairs of regions that share items.

import { byId, element, isolated, span } from "#dom";
import { withCommas } from "#format";
import { map } from "#map";
import { bridgeGroup } from "#members";
import { bridgeName, bridges } from "#regions";
import { openGroup } from "#selection";

const FIRST_ROWS = 12;

/** @param {import("#data").Bridge} bridge */
function bridgeRow(bridge) {
  const button = element("button", { className: "entry", onclick: () => openGroup(bridgeGroup(bridge)) }, isolated(bridgeName(bridge)));
  const pointing = { onpointerenter: () => map.hover({ bridge }), onpointerleave: () => map.hover() };
  return element("li", pointing, button, span("count", withCommas(bridge.items.length)));
}

export function listBridges() {
  const list = byId("bridges"), more = byId("more-bridges");
  list.append(...bridges.slice(0, FIRST_ROWS).map(bridgeRow));
  byId("bridging").hidden = !bridges.length;
  more.hidden = bridges.length <= FIRST_ROWS;
  more.textContent = `List all ${withCommas(bridges.length)} pairs`;
  more.onclick = () => {
    list.append(...bridges.slice(FIRST_ROWS).map(bridgeRow));
    list.children[FIRST_ROWS].querySelector("button")?.focus();
    more.hidden = true;
  };
}
