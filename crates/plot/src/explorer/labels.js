// The labels of one drawing. None overlaps another, so the most important are placed first.

import { shape } from "#dom";
import { clamp } from "#math";

/** @import { Point } from "#math" */
/** @typedef {{item?: number, region?: number, bridge?: import("#data").Bridge}} Target What a click opens. */
/** @typedef {{left: number, right: number, top: number, bottom: number}} Box */
/** @typedef {{kind: string, size: number, weight: number, color: string}} Look */

export const INK = "#1f2328";
export const FONT = "system-ui, sans-serif";
const LINE_HEIGHT = 1.4;

const ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
/** @type {Map<string, number>} Each frame asks for much the same ones. */
const widths = new Map();

/**
 * @param {string} text
 * @param {string} font Its weight and size.
 */
function widthOf(text, font) {
  const key = `${font} ${text}`, known = widths.get(key);
  if (known !== undefined) return known;
  ruler.font = `${font} ${FONT}`;
  const { width } = ruler.measureText(text);
  widths.set(key, width);
  return width;
}

/** @type {(box: Box, pixel: Point) => boolean} */
export const contains = (box, pixel) => pixel[0] >= box.left && pixel[0] <= box.right && pixel[1] >= box.top && pixel[1] <= box.bottom;

/** @type {(a: Box, b: Box) => boolean} */
const areApart = (a, b) => a.right < b.left || b.right < a.left || a.bottom <= b.top || b.bottom <= a.top;

export class Labels {
  /** @type {(Box & {target?: Target})[]} */
  taken = [];

  /**
   * @param {Element} group
   * @param {import("#camera").Camera} camera
   */
  constructor(group, camera) {
    this.group = group;
    this.camera = camera;
    this.isSmall = camera.side < 500;
  }

  /**
   * Where lines of text could go, if they are centred on a pixel and moved down by each of the `shifts`, in lines.
   * @param {string[]} lines
   * @param {Point} pixel
   * @param {Look} look
   * @param {number[]} shifts
   * @returns {Box[]}
   */
  freeBoxes(lines, pixel, { size, weight }, shifts) {
    const { camera } = this;
    if (!camera.sees(pixel)) return [];
    const half = Math.max(...lines.map((line) => widthOf(line, `${weight} ${size}px`))) / 2 + 3, height = LINE_HEIGHT * size * lines.length;
    const x = clamp(pixel[0], half, camera.width - half);
    return shifts
      .map((shift) => pixel[1] + shift * LINE_HEIGHT * size - height / 2)
      .map((top) => ({ left: x - half, right: x + half, top, bottom: top + height }))
      .filter((box) => box.top >= 0 && box.bottom <= camera.height && this.taken.every((other) => areApart(box, other)));
  }

  /**
   * @param {string[]} lines
   * @param {Box} box
   * @param {Look} look
   * @param {Target} target
   */
  write(lines, box, { kind, size, weight, color }, target) {
    const x = (box.left + box.right) / 2, font = { "font-size": size, "font-weight": weight, "text-anchor": "middle", "stroke-width": size / 3 };
    const baseline = (/** @type {number} */ line) => box.top + size * (1.05 + 0.1 * (lines.length - 1) + 1.2 * line);
    const text = shape(this.group, "text", { class: kind, x, y: baseline(0), fill: color, ...font }, lines[0]);
    lines.slice(1).forEach((line, at) => shape(text, "tspan", { x, y: baseline(at + 1) }, line));
    this.taken.push({ ...box, target });
  }

  /** @param {Point} pixel */
  targetAt(pixel) {
    return this.taken.find((box) => contains(box, pixel))?.target;
  }
}
