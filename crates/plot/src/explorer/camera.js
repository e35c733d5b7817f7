// Which part of the map is in view, and the gestures and keys that change that.

import { pointer, select, zoom, zoomIdentity } from "#libraries";
import { frameWidth } from "#spots";

/** @import { View } from "#address" */
/** @import { Point } from "#math" */

/** @type {Record<string, Point>} */
const SHIFTS = { ArrowLeft: [60, 0], ArrowRight: [-60, 0], ArrowUp: [0, 60], ArrowDown: [0, -60] };
/** @type {Record<string, number>} */
const FACTORS = { "+": 1.5, "=": 1.5, "-": 1 / 1.5 };

export class Camera {
  transform = zoomIdentity;
  width = 1;
  height = 1;
  /** The shorter of those. */
  side = 1;
  #isSteered = false;

  /**
   * @param {Element} stage
   * @param {(event: MouseEvent | TouchEvent) => boolean} mayPan
   * @param {(isByHand: boolean) => void} onMove
   */
  constructor(stage, mayPan, onMove) {
    this.stage = stage;
    this.zoom = zoom().clickDistance(4).filter((event) => event.type !== "wheel" && !event.button && mayPan(event));
    this.zoom.on("zoom", ({ transform }) => {
      this.transform = transform;
      onMove(!this.#isSteered);
    });
    select(stage).call(this.zoom).on("dblclick.zoom", null);
    // d3's own handler lets the page scroll once the zoom is at its limit.
    select(stage).on("wheel", (event) => {
      event.preventDefault();
      this.magnify(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 0.002) * (event.ctrlKey ? 5 : 1)), pointer(event, stage));
    }, { passive: false });
    select(stage).on("keydown", ({ key, altKey, ctrlKey, metaKey }) => {
      // Those are the browser's Back and zoom.
      if (altKey || ctrlKey || metaKey) return;
      if (key in SHIFTS) this.zoom.translateBy(select(stage), SHIFTS[key][0] / this.transform.k, SHIFTS[key][1] / this.transform.k);
      if (key in FACTORS) this.magnify(FACTORS[key]);
    });
    this.measure();
  }

  measure() {
    [this.width, this.height] = [this.stage.clientWidth || 1, this.stage.clientHeight || 1];
    this.side = Math.min(this.width, this.height);
  }

  /** @param {Point} place */
  pixel([x, y]) {
    return this.transform.apply([x, -y]);
  }

  /** @param {Point} pixel */
  place([right, down]) {
    const [x, y] = this.transform.invert([right, down]);
    return [x, -y];
  }

  /** @param {Point} pixel */
  sees([x, y]) {
    return x >= 0 && y >= 0 && x <= this.width && y <= this.height;
  }

  /** @returns {View} */
  view() {
    return [...this.place([this.width / 2, this.height / 2]), this.side / this.transform.k];
  }

  /**
   * The view that holds a box, with a margin for the labels.
   * @param {Point[]} box
   */
  around([low, high]) {
    const scale = 0.88 * Math.min(this.width / (high[0] - low[0]), this.height / (high[1] - low[1]));
    return [(low[0] + high[0]) / 2, (low[1] + high[1]) / 2, Number.isFinite(scale) ? this.side / scale : frameWidth];
  }

  /** @param {View} view */
  show([x, y, width]) {
    const scale = this.side / width, whole = this.side / frameWidth;
    this.zoom.scaleExtent([Math.min(scale, whole) / 1e3, Math.max(scale, whole) * 1e3]);
    this.#isSteered = true;
    this.zoom.transform(select(this.stage), zoomIdentity.translate(this.width / 2, this.height / 2).scale(scale).translate(-x, y));
    this.#isSteered = false;
  }

  /**
   * @param {number} factor
   * @param {[number, number]} [pixel] What stays where it is: by default the middle.
   */
  magnify(factor, pixel) {
    this.zoom.scaleBy(select(this.stage), factor, pixel);
  }
}
