// The members of a set, or the passages of a document, that are in a place.

import { data, unpack } from "#data";
import { element, isolated } from "#dom";
import { prose, shorten, visible, withCommas } from "#format";
import { lazy } from "#lazy";
import { expandable } from "#links";

const FIRST_MEMBERS = 5;
const FIRST_PASSAGES = 1;
const LONGEST_MEMBER = 300;
const IN_A_LINE = 2;
const LONGEST_IN_A_LINE = 60;

const lists = lazy(() => [data.set_members?.ends, data.set_members?.counts].map((packed) => (packed ? unpack(packed, Uint32Array) : [])));

/**
 * Those that the page has, the most central first, and how many there are in all.
 * @param {number} spot
 */
function membersOf(spot) {
  const [ends, counts] = lists();
  const names = data.set_members?.names.slice(spot ? ends[spot - 1] : 0, ends[spot]) ?? [];
  return { names: names.map(data.set_members?.are_passages ? prose : visible), count: counts[spot] };
}

/**
 * A heading and a list, or nothing if the spot has no members.
 * @param {number} spot
 */
export function memberList(spot) {
  const { names, count } = membersOf(spot), arePassages = data.set_members?.are_passages;
  if (!names.length) return [];
  const noun = (arePassages ? "passage" : "member") + (count > 1 ? "s" : ""), first = arePassages ? FIRST_PASSAGES : FIRST_MEMBERS;
  const row = (/** @type {string} */ name) => element("li", {}, ...expandable(name, LONGEST_MEMBER));
  const list = element("ol", { className: "set-members" }, ...names.slice(0, first).map(row));
  const more = element("button", { className: "link more" }, `List ${names.length < count ? "the first" : "all"} ${withCommas(names.length)}`);
  more.onclick = () => {
    list.append(...names.slice(first).map(row));
    more.remove();
  };
  return [element("p", { className: "about" }, `Its ${count > 1 ? withCommas(count) + " " : ""}${noun} here:`), list, names.length > first ? more : "", element("p", { className: "about" }, "Others nearby:")];
}

/**
 * One line with the first of them, or "".
 * @param {number} spot
 * @param {string} owner
 */
export function memberLine(spot, owner) {
  const { names, count } = membersOf(spot), first = names.slice(0, IN_A_LINE);
  const listed = first.flatMap((name, at) => [at ? " · " : ": ", isolated(shorten(name, LONGEST_IN_A_LINE))]);
  const rest = count > first.length ? `, and ${withCommas(count - first.length)} more` : "";
  return names.length ? element("p", { className: "reasons" }, element("b", {}, isolated(owner)), ...listed, rest) : "";
}
