// Which items have a distance, from the table of paths.rs.

import { data, unpack } from "#data";

const { paths } = data;
const [groups, joinedGroups, twins] = paths ? [paths.groups, paths.joined_groups, paths.twins].map((packed) => unpack(packed, Uint32Array)) : [];
const roles = paths?.roles ? unpack(paths.roles, Uint8Array) : null;

/** @type {(a: number, b: number) => boolean} Whether two items are at the distance of their clouds. */
export const areJoined = (a, b) => !paths || (joinedGroups[a] === groups[b] && twins[a] !== b);

/** @type {(a: number, b: number) => string} The distance of two that are not. */
export const fixedDistance = (a, b) => (twins[a] === b ? "0" : roles && roles[a] !== roles[b] ? "not on this page" : "∞ (no path)");
