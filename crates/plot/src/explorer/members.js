// Who is in the group: a region, a bridge, a lasso, a search, or a notebook's selection.

import { COLOR_FIELDS, filter } from "#filter";
import { visible } from "#format";
import { isMap } from "#items";
import { polygonContains } from "#libraries";
import { matchesOf } from "#matches";
import { boxAround, sum } from "#math";
import { bridgeName, bridges, isIn, regionName, regions } from "#regions";
import { spotAt, spots, spotsOf } from "#spots";
import { derived, state } from "#state";

/** @import { Group } from "#address" */
/** @import { Bridge } from "#data" */
/** @typedef {(spot: number) => boolean} SpotTest */

/**
 * @typedef {object} Members
 * @property {string} name
 * @property {number[]} items In the order in which they are listed.
 * @property {SpotTest} has Which of their spots are in the group.
 * @property {{name: string, of: (item: number) => number}[]} shares How much of an item is in the group, or in each side of it.
 * @property {number} [region]
 * @property {Bridge} [bridge]
 */

/** @type {(region: number) => Group} */
export const regionGroup = (region) => ({ kind: "region", id: regions[region].id });
/** @type {(bridge: Bridge) => Group} */
export const bridgeGroup = ({ a, b }) => ({ kind: "bridge", ids: [regions[a].id, regions[b].id] });

/** @type {number[][]} Too long for the address. The earlier ones are kept for Back. */
const given = [];
/** @type {(items: number[]) => Group} */
export const givenGroup = (items) => ({ kind: "selection", id: given.push(items) - 1 });

/** @type {SpotTest} */
const isMeaning = (spot) => !spots.isOverflow[spot];
/** @type {(region: number) => SpotTest} */
const isMeaningIn = (region) => (spot) => isMeaning(spot) && isIn(spot, region);

/** @type {(has: SpotTest) => (item: number) => number} */
const shareOf = (has) => (item) => Number(sum(spotsOf(item).filter(has), (spot) => spots.share[spot]).toFixed(4));

/**
 * The items with a spot that passes, the largest shares first.
 * @param {string} name
 * @param {SpotTest} has
 * @returns {Members}
 */
function gather(name, has) {
  const found = /** @type {Set<number>} */ (new Set()), of = shareOf(has);
  for (let spot = 0; spot < spots.count; spot++) if (has(spot)) found.add(spots.item[spot]);
  const items = Array.from(found, (item) => [item, of(item)]).sort((a, b) => b[1] - a[1]).map(([item]) => item);
  return { name, items, has, shares: isMap ? [{ name: "share", of }] : [] };
}

/** @type {() => Members | null} Null also if the file has no such region or bridge. */
export const members = derived(["group"], () => {
  const { group } = state;
  switch (group?.kind) {
    case "region": {
      const region = regions.findIndex(({ id }) => id === group.id);
      return region < 0 ? null : { ...gather(regionName(region), isMeaningIn(region)), region };
    }
    case "bridge": {
      const bridge = bridges.find(({ a, b }) => [a, b].every((end) => group.ids.includes(regions[end].id)));
      if (!bridge) return null;
      const [inA, inB] = [bridge.a, bridge.b].map(isMeaningIn);
      const shares = [{ name: "share_a", of: shareOf(inA) }, { name: "share_b", of: shareOf(inB) }];
      return { name: bridgeName(bridge), items: bridge.items, has: (spot) => inA(spot) || inB(spot), shares, bridge };
    }
    case "lasso": {
      const [low, high] = boxAround(group.polygon, 0), polygon = /** @type {[number, number][]} */ (group.polygon);
      return gather("Lasso", (spot) => {
        const [x, y] = spotAt(spot);
        return x >= low[0] && x <= high[0] && y >= low[1] && y <= high[1] && polygonContains(polygon, [x, y]);
      });
    }
    case "search":
      return { name: `“${visible(group.text)}”`, items: matchesOf(group.text), has: isMeaning, shares: [] };
    case "selection":
      return group.id in given ? { name: "Selection", items: given[group.id], has: isMeaning, shares: [] } : null;
    default:
      return null;
  }
});

/** Those that pass the filter. */
export const shownMembers = derived(["group", ...COLOR_FIELDS], () => members()?.items.filter(filter() ?? (() => true)) ?? []);

export const memberSpots = derived(["group"], () => {
  const group = members();
  return group?.items.flatMap((item) => spotsOf(item).filter(group.has)) ?? [];
});

/** For each spot, whether it is in the group. */
export const memberMask = derived(["group"], () => {
  const mask = members() && new Uint8Array(spots.count);
  if (mask) for (const spot of memberSpots()) mask[spot] = 1;
  return mask;
});
