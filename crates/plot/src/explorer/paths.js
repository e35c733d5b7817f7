// Which items have a distance, as in model/paths.rs.

import { data, unpack } from "#data";
import { labels } from "#items";

/** @typedef {(a: number, b: number) => boolean} PairTest */

const components = data.paths && unpack(data.paths.components, Uint32Array);
const sources = data.paths ? unpack(data.paths.sources, Uint8Array) : [];

/** @type {PairTest} */
export const haveOneRole = (a, b) => sources.length > 0 && sources[a] === sources[b];

/** @type {PairTest} */
export const areTwins = (a, b) => sources.length > 0 && labels[a].replace(/^\w+:/, "") === labels[b].replace(/^\w+:/, "");

/**
 * Whether two items are at the distance of their clouds.
 * @type {PairTest}
 */
export const areJoined = (a, b) => !components || (components[a] === components[b] && !haveOneRole(a, b) && !areTwins(a, b));
