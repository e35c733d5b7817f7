// The group's part of the panel.

import { csvOf } from "#csv";
import { byId, element, isolated, span } from "#dom";
import { download } from "#download";
import { clearFilter } from "#filter";
import { itemCount, percent, visible, withCommas } from "#format";
import { members, shownMembers } from "#members";
import { regionButton } from "#region_list";
import { regions } from "#regions";
import { itemRow } from "#rows";
import { selected } from "#selection";
import { go } from "#state";

/** @import { Members } from "#members" */

const MOST_ROWS = 200;

/** @type {number[]} */
let listed = [];

/** @type {(heading: string, ...values: (Node | string)[]) => HTMLElement[]} */
const fact = (heading, ...values) => (values.length ? [element("dt", {}, heading), element("dd", {}, ...values)] : []);

/** @param {Members} group */
function factsOf({ region, bridge }) {
  /** @type {(heading: string, own: number[]) => HTMLElement[]} */
  const links = (heading, own) => (own.length ? fact(heading, element("ul", {}, ...own.map((each) => element("li", {}, regionButton(each, 2))))) : []);
  if (bridge) return links("Regions", [bridge.a, bridge.b]);
  if (region === undefined) return [];
  const { columns, parent } = regions[region];
  const named = (/** @type {boolean} */ isHigher) =>
    columns.filter(({ is_higher }) => is_higher === isHigher).flatMap(({ name }) => [", ", isolated(visible(name))]).slice(1);
  return [
    ...fact("Higher", ...named(true)),
    ...fact("Lower", ...named(false)),
    ...links("Part of", parent === null ? [] : [parent]),
    ...links("Parts", regions.flatMap((other, at) => (other.parent === region ? [at] : []))),
  ];
}

export function showGroup() {
  const group = members(), items = shownMembers(), list = byId("members");
  byId("group").hidden = !group;
  if (!group) return list.replaceChildren();
  const hidden = group.items.length - items.length, facts = factsOf(group);
  byId("group-name").replaceChildren(hidden ? `${withCommas(items.length)} of ` : "", `${itemCount(group.items.length)}: `, isolated(group.name));
  byId("group-facts").replaceChildren(...facts);
  byId("group-facts").hidden = !facts.length;
  byId("group-filter").hidden = !hidden;
  byId("group-hidden").textContent = `The filter hides ${withCommas(hidden)}.`;

  const rows = items.slice(0, MOST_ROWS).map((item) => {
    const row = itemRow(item, group.shares.length ? span("count", group.shares.map(({ of }) => percent(of(item), 0)).join(" · ")) : "");
    return Object.assign(row, { ariaCurrent: String(selected().includes(item)) });
  });
  const more = items.length - rows.length, rest = element("li", { className: "faint" }, `The CSV file also has the other ${withCommas(more)}.`);
  // Selecting an item changes the rows' buttons, and must leave the reader's place in the list as it was.
  const isSame = listed === items, { scrollTop } = list, focused = [...list.children].findIndex((row) => row.contains(document.activeElement));
  const topOf = () => list.children[focused]?.getBoundingClientRect().top ?? 0, before = topOf();
  list.replaceChildren(...rows, more ? rest : "");
  list.scrollTop = isSame ? scrollTop : 0;
  if (isSame) list.scrollTop += topOf() - before;
  if (isSame) rows[focused]?.querySelector("button")?.focus({ preventScroll: true });
  listed = items;
}

export function listenToGroup() {
  byId("group-clear").onclick = () => go({ group: null });
  byId("group-unfilter").onclick = clearFilter;
  byId("save-csv").onclick = () => {
    const group = members();
    if (group) download(new Blob([csvOf(shownMembers(), group.shares)], { type: "text/csv" }), group.name, "csv");
  };
}
