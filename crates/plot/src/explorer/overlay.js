// What is drawn over the dots, as SVG: bands, the lasso, the selected clouds, arrows, marks and labels.

import { bandOf, shownBands } from "#bands";
import { selectedClouds } from "#clouds";
import { data } from "#data";
import { shape } from "#dom";
import { labelItems, labelSelection } from "#item_labels";
import { FONT, INK, Labels } from "#labels";
import { gap, least } from "#math";
import { labelRegions } from "#region_labels";
import { spotAt, spots, spotsOf } from "#spots";
import { state } from "#state";

/** @import { Band } from "#bands" */
/** @import { Camera } from "#camera" */
/** @import { Cloud } from "#clouds" */
/** @import { Dots } from "#dots" */
/** @import { Target } from "#labels" */
/** @import { Point } from "#math" */

/** @typedef {{from: Point, to: Point, points: number}} Arrow `points` is its mass, in points of a cloud. */
/** @typedef {{item: number, at: Point}} Mark A neighbour. */
/** @typedef {{arrows: Arrow[], marked: Mark[]}} Results */

const BAND_COLOR = "#44546a";

const pathOf = (/** @type {Point[]} */ pixels) => `M${pixels.map((pixel) => pixel.map((x) => x.toFixed(1))).join(" ")}`;

export class Overlay {
  /** @type {Labels | undefined} */
  #labels;
  /** @type {Band[]} */
  #bands = [];

  /**
   * @param {Element} svg
   * @param {Camera} camera
   * @param {Dots} dots
   */
  constructor(svg, camera, dots) {
    this.camera = camera;
    this.dots = dots;
    this.shapes = shape(svg, "g", {});
    this.texts = shape(svg, "g", { "font-family": FONT, stroke: "white", "stroke-linejoin": "round", "paint-order": "stroke" });
    this.pointed = shape(svg, "g", {});
  }

  /** @param {Results} results */
  draw({ arrows, marked }) {
    const { camera, shapes, texts } = this, clouds = selectedClouds(), zoom = camera.around(data.frame)[2] / camera.view()[2];
    shapes.replaceChildren();
    texts.replaceChildren();
    this.#bands = shownBands(zoom).map((bridge) => bandOf(bridge, camera));
    for (const band of this.#bands) this.#drawBand(shapes, band, 0.2);
    if (state.group?.kind === "lasso") {
      shape(shapes, "path", { class: "lasso", d: `${this.#line(state.group.polygon)}Z`, fill: "none", stroke: INK, "stroke-dasharray": "3 3" });
    }
    // Beside a plan's arrows, more lines would only confuse.
    for (const cloud of clouds) this.#drawShades(cloud, !arrows.length);
    for (const arrow of arrows) this.#drawArrow(arrow);
    for (const { at } of marked) this.#circle(shapes, at, 3.2, { class: "neighbor", fill: INK, stroke: "white", "stroke-width": 1.3 });
    for (const cloud of clouds) this.#drawPoints(cloud);

    const labels = (this.#labels = new Labels(texts, camera));
    labelSelection(labels, marked);
    labelRegions(labels, this.dots, zoom);
    labelItems(labels, this.dots, zoom);
  }

  /**
   * Shows what is under the pointer, and a lasso that is being drawn.
   * @param {Target | undefined} target
   * @param {Point[]} lasso
   */
  drawPointed({ item, bridge } = {}, lasso) {
    const { pointed } = this;
    pointed.replaceChildren();
    for (const spot of item === undefined ? [] : spotsOf(item)) {
      this.#circle(pointed, spotAt(spot), 4 + 5 * spots.share[spot], { fill: "none", stroke: INK, "stroke-width": 2 });
    }
    if (bridge) this.#drawBand(pointed, bandOf(bridge, this.camera), 0.45);
    if (lasso.length) shape(pointed, "path", { d: `${pathOf(lasso)}Z`, fill: INK, "fill-opacity": 0.08, stroke: INK });
  }

  /** @param {Point} pixel */
  labelAt(pixel) {
    return this.#labels?.targetAt(pixel);
  }

  /** @param {Point} pixel */
  bandAt(pixel) {
    return this.#bands.findLast(({ pixels, width }) => pixels.some((at) => gap(at, pixel) < width / 2 + 4));
  }

  /** @param {Point[]} points */
  #line(points) {
    return pathOf(points.map((at) => this.camera.pixel(at)));
  }

  /**
   * @param {Element} group
   * @param {Point} at
   * @param {number} r
   * @param {Record<string, string | number>} attributes
   */
  #circle(group, at, r, attributes) {
    const [cx, cy] = this.camera.pixel(at);
    shape(group, "circle", { cx, cy, r, ...attributes });
  }

  /**
   * @param {Element} group
   * @param {Band} band
   * @param {number} opacity
   */
  #drawBand(group, { pixels, width }, opacity) {
    shape(group, "path", { class: "band", d: pathOf(pixels), fill: "none", stroke: BAND_COLOR, "stroke-width": width, "stroke-linecap": "round", opacity });
  }

  /**
   * @param {Cloud} cloud
   * @param {boolean} withTies Whether to join its meanings by lines.
   */
  #drawShades({ shades, places, color }, withTies) {
    shades.forEach((rings, level) => {
      const d = rings.map((ring) => `${this.#line(ring)}Z`).join(""), stroke = level ? "none" : color;
      shape(this.shapes, "path", { d, fill: color, "fill-rule": "evenodd", "fill-opacity": level ? 0.06 : 0.13, stroke, "stroke-width": 1.6 });
    });
    for (let index = 1; withTies && index < places.length && !places[index].isOverflow; index++) {
      const { at } = places[index], nearest = least(places.slice(0, index), (other) => gap(other.at, at));
      shape(this.shapes, "path", { class: "tie", d: this.#line([at, nearest.at]), stroke: color, "stroke-width": 1.8, "stroke-dasharray": "6 4" });
    }
  }

  /** @param {Cloud} cloud */
  #drawPoints({ points, marks, isHollow, color }) {
    for (const mark of new Set(marks)) {
      const radius = 2.6 * Math.min(marks.filter((other) => other === mark).length, 16) ** 0.4;
      this.#circle(this.shapes, points[mark], radius, isHollow[mark] ? { class: "overflow", fill: "none", stroke: color, "stroke-width": 1.2 } : { fill: color });
    }
  }

  /** @param {Arrow} arrow */
  #drawArrow({ from, to, points }) {
    const [tail, head] = [from, to].map((at) => this.camera.pixel(at)), length = gap(tail, head);
    if (length < 10) return;
    const [dx, dy] = [0, 1].map((axis) => (head[axis] - tail[axis]) / length);
    /** @type {(along: number, aside: number) => Point} */
    const back = (along, aside) => [head[0] - along * dx - aside * dy, head[1] - along * dy + aside * dx];
    const width = 0.2 + 1.4 * Math.sqrt(Math.min(points, 9)), tip = Math.min(4 + 2.5 * width, length - 4);
    const opacity = 0.15 + 0.45 * Math.sqrt(Math.min(points, 1));
    shape(this.shapes, "path", { d: pathOf([tail, back(4 + tip, 0)]), stroke: INK, "stroke-width": width, opacity });
    shape(this.shapes, "path", { d: `${pathOf([back(4, 0), back(4 + tip, 0.4 * tip), back(4 + tip, -0.4 * tip)])}Z`, fill: INK, opacity });
  }
}
