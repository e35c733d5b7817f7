// The choice of colours, and the legend that filters them: in the panel, and beside a saved picture.

import { currentColoring, entriesOf } from "#coloring";
import { data } from "#data";
import { byId, element, isolated, shape, swatch } from "#dom";
import { clearFilter, filter } from "#filter";
import { itemCount, shorten, withCommas } from "#format";
import { labels } from "#items";
import { showRange } from "#range";
import { regions } from "#regions";
import { go, state } from "#state";

/** @import { Coloring } from "#coloring" */

/** Further categories are found by typing. */
const MOST_ENTRIES = 40;

const choice = /** @type {HTMLSelectElement} */ (byId("color"));
const finder = /** @type {HTMLInputElement} */ (byId("find-value"));

choice.append(new Option(regions.length ? "region" : "nothing", ""), ...data.colorings.map(({ name }) => new Option(name, name)));
choice.onchange = () => go({ color: choice.value, only: [], range: null });
finder.oninput = showLegend;
byId("show-all").onclick = clearFilter;
byId("key").hidden = !data.colorings.length;

/** @type {Coloring | undefined} */
let lastColoring;

export function showLegend() {
  const coloring = currentColoring(), list = byId("legend"), passes = filter();
  if (coloring !== lastColoring) finder.value = "";
  lastColoring = coloring;
  const entries = coloring && !coloring.scale ? entriesOf(coloring) : [], wanted = finder.value.trim().toLowerCase();
  const matches = entries.filter(({ label }) => label.toLowerCase().includes(wanted)), first = new Set(matches.slice(0, MOST_ENTRIES));
  const listed = entries.filter((entry) => first.has(entry) || state.only.includes(entry.name) || !(entry.name || wanted));
  const rows = coloring?.scale ? [scaleRow(coloring.colors, coloring.scale.ends)] : listed.map(legendRow);
  const focused = [...list.children].findIndex((row) => row.contains(document.activeElement));
  const unlisted = matches.length - listed.filter((entry) => matches.includes(entry)).length;
  choice.value = coloring?.name ?? "";
  finder.hidden = entries.length <= MOST_ENTRIES;
  byId("show-all").hidden = !passes;
  byId("legend-note").textContent = [
    unlisted ? `${withCommas(unlisted)} more can be found by name.` : "",
    wanted && !matches.length ? "No value has that in its name." : "",
    passes ? `${withCommas(labels.filter((_, item) => passes(item)).length)} of ${itemCount(labels.length)} shown.` : "",
  ].join(" ").trim();
  list.replaceChildren(...rows);
  rows[focused]?.querySelector("button")?.focus();
  showRange(coloring?.scale);
}

/**
 * The first press shows only that category, and later ones add or remove others.
 * @param {ReturnType<typeof entriesOf>[number]} entry
 */
function legendRow({ name, label, color, count }) {
  const { only } = state, ariaPressed = String(!only.length || only.includes(name));
  const onclick = () => go({ only: only.includes(name) ? only.filter((other) => other !== name) : [...only, name] });
  return element("li", {}, element("button", { className: "entry", title: itemCount(count), ariaPressed, onclick }, swatch(color), isolated(label)));
}

/**
 * @param {string[]} colors
 * @param {string[]} ends
 */
function scaleRow(colors, ends) {
  const ramp = element("span", { className: "ramp" });
  ramp.style.background = `linear-gradient(to right, ${colors})`;
  return element("li", { className: "scale" }, ends[0], ramp, ends[1]);
}

/**
 * Draws into an SVG group, whose origin is at the start of the heading.
 * @param {Element} key
 * @param {Coloring} coloring
 */
export function drawKey(key, coloring) {
  const { name, colors, scale } = coloring, { only } = state;
  /** @type {(text: string, y: number) => void} */
  const write = (text, y) => shape(key, "text", { x: 20, y }, shorten(text, 20));
  shape(key, "text", { "font-weight": 700 }, shorten(name, 20));
  if (scale) {
    colors.forEach((fill, at) => shape(key, "rect", { y: 12 + 3 * (colors.length - 1 - at), width: 12, height: 3.5, fill }));
    write(scale.ends[1], 22);
    write(scale.ends[0], 12 + 3 * colors.length);
    return;
  }
  const shown = entriesOf(coloring).filter(({ name }) => !only.length || only.includes(name));
  shown.slice(0, data.colors.length).forEach(({ label, color }, at) => {
    shape(key, "circle", { cx: 6, cy: 16 + 19 * at, r: 6, fill: color });
    write(label, 20 + 19 * at);
  });
}
