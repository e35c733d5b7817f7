// The items: their names and their clouds.

import { data, unpack } from "#data";
import { shorten, visible } from "#format";
import { lazy } from "#lazy";
import { Space } from "#transport";

export const { labels, columns, size, dim } = data;
export const isMap = data.places !== null;
const points = new Float32Array(labels.length * size * dim);
/** Its points are 0 until `unpackPoints`, which making a selected item's cloud calls. They are most of the page. */
export const space = new Space(points, size, dim, data.metric);
export const unpackPoints = lazy(() => points.set(unpack(data.points, Float32Array, points.length)));
/** For each item, how many earlier ones have the same cloud. */
export const earlierCopies = unpack(data.earlier_copies, Uint16Array);

const names = data.label_column === null ? labels : columns[data.label_column].cells;

export const nameOf = (/** @type {number} */ item) => visible(names[item] || labels[item]);

/** @param {string} name */
export const unplacedNote = (name) => `${shorten(visible(name), 60)} is unplaced: its input gives it no place on the map.`;
