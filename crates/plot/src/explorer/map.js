// The map: the state as the dots and the overlay draw it, and what the pointer does on it.

import { isInside, selectedClouds } from "#clouds";
import { Camera } from "#camera";
import { data } from "#data";
import { byId, element, isolated } from "#dom";
import { Dots } from "#dots";
import { LONGEST_CELL, fieldsOf } from "#fields";
import { itemCount, shorten } from "#format";
import { isMap, nameOf } from "#items";
import { Lasso } from "#lasso";
import { pointer } from "#libraries";
import { boxAround, gap } from "#math";
import { bridgeGroup, memberSpots, regionGroup } from "#members";
import { Overlay } from "#overlay";
import { bridgeName, regionName, regions } from "#regions";
import { openGroup, pick, selected } from "#selection";
import { frameWidth, spotAt, spots } from "#spots";
import { amend, go, state } from "#state";

/** @import { Target } from "#labels" */
/** @import { Point } from "#math" */
/** @import { Results } from "#overlay" */

/** A selection, and a group, are shown with at least this share of a map around them. */
const CLOUD_CONTEXT = 0.12;
const GROUP_CONTEXT = 0.03;
/** The share of a region's spots, at each side, that may stay out of view. */
const OUTLIERS = 0.01;
const MOST_TIP_FIELDS = 12;

/** The box around the selected items, or else the group, or else the map. */
function subjectBox() {
  const shown = selectedClouds().flatMap((cloud) => [...cloud.points, ...cloud.shades[0].flat()]);
  if (shown.length) return boxAround(shown, isMap ? CLOUD_CONTEXT * frameWidth : 0);
  const trimmed = state.group?.kind === "region" ? OUTLIERS : 0;
  return memberSpots().length ? boxAround(memberSpots().map(spotAt), GROUP_CONTEXT * frameWidth, trimmed) : data.frame;
}

/** @param {Target} target */
function tipOf({ item, region, bridge }) {
  const heading = (/** @type {string} */ text) => element("b", {}, isolated(shorten(text, LONGEST_CELL)));
  if (item !== undefined) return [heading(nameOf(item)), ...fieldsOf(item, MOST_TIP_FIELDS)];
  if (region !== undefined) return [heading(regionName(region)), element("div", {}, itemCount(regions[region].items))];
  return bridge ? [heading(bridgeName(bridge)), element("div", {}, `${itemCount(bridge.items.length)} in both`)] : [];
}

class MapView {
  /** @type {Results} */
  #results = { arrows: [], marked: [] };
  /** @type {Target | undefined} */
  #hovered;
  #request = 0;
  #areDotsStale = true;
  #isMovedByHand = false;

  /** @param {HTMLElement} stage */
  constructor(stage) {
    this.lasso = new Lasso(stage, () => this.#drawPointed(), (corners) => this.#openLasso(corners));
    this.camera = new Camera(stage, (event) => !this.lasso.takes(event), (isByHand) => this.#moved(isByHand));
    this.dots = new Dots(/** @type {HTMLCanvasElement} */ (byId("map")), this.camera);
    this.overlay = new Overlay(byId("overlay"), this.camera, this.dots);
    this.#listen(stage);
    new ResizeObserver(() => {
      const { width, height } = this.camera;
      this.camera.measure();
      if (width !== this.camera.width || height !== this.camera.height) this.look();
    }).observe(stage);
  }

  /**
   * Draws what was computed from the selection.
   * @param {Partial<Results>} changes
   */
  show(changes) {
    Object.assign(this.#results, changes);
    this.#redraw();
  }

  /** Draws the state anew. */
  refresh() {
    this.#areDotsStale = true;
    this.hover();
    this.#redraw();
  }

  /** Takes the camera to the state's view. */
  look() {
    const { camera } = this, { view } = state;
    if (!this.#isMovedByHand) camera.show(Array.isArray(view) ? view : camera.around(view ? data.frame : subjectBox()));
  }

  drawNow() {
    cancelAnimationFrame(this.#request);
    if (this.#areDotsStale) this.dots.draw();
    [this.#request, this.#areDotsStale] = [0, false];
    this.overlay.draw(this.#results);
    this.#drawPointed();
  }

  /**
   * @param {Target} [target]
   * @param {Point} [pixel] Where to show a tip about it.
   */
  hover(target, pixel) {
    const tip = byId("tip"), { width, height } = this.camera;
    this.#hovered = target;
    this.#drawPointed();
    tip.hidden = !target || !pixel;
    if (!target || !pixel) return;
    tip.replaceChildren(...tipOf(target));
    /** @type {(at: number, length: number, room: number) => string} */
    const corner = (at, length, room) => `${Math.max(0, at + 14 + length < room ? at + 14 : at - 14 - length)}px`;
    Object.assign(tip.style, { left: corner(pixel[0], tip.offsetWidth, width), top: corner(pixel[1], tip.offsetHeight, height) });
  }

  #redraw() {
    this.#request ||= requestAnimationFrame(() => this.drawNow());
  }

  #drawPointed() {
    this.overlay.drawPointed(this.#hovered, this.lasso.corners);
  }

  /** @param {boolean} isByHand */
  #moved(isByHand) {
    this.refresh();
    if (!isByHand) return;
    // The camera is there already, and steering it would interrupt the gesture.
    this.#isMovedByHand = true;
    amend({ view: this.camera.view() });
    this.#isMovedByHand = false;
  }

  /** @param {Point[]} corners */
  #openLasso(corners) {
    // The digits that tell pixels apart.
    const { camera } = this, decimals = Math.ceil(Math.log10(camera.transform.k));
    const rounded = (/** @type {number} */ x) => Number(`${Math.round(x * 10 ** decimals)}e${-decimals}`);
    go({ group: { kind: "lasso", polygon: corners.map((pixel) => camera.place(pixel).map(rounded)) }, view: camera.view() });
  }

  /**
   * Inside a selected cloud there is none, so that a click there keeps the selection.
   * @param {Point} pixel
   * @param {boolean} isAdding
   * @returns {Target | undefined}
   */
  #targetAt(pixel, isAdding) {
    if (this.#request) this.drawNow();
    const { camera, overlay } = this;
    if (!isAdding && selectedClouds().some((cloud) => isInside(cloud, camera.place(pixel)))) return undefined;
    const mark = this.#results.marked.find(({ at }) => gap(camera.pixel(at), pixel) < 6), spot = this.dots.spotAt(pixel);
    return overlay.labelAt(pixel) ?? mark ?? (spot === undefined ? overlay.bandAt(pixel) : { item: spots.item[spot] });
  }

  /** @param {HTMLElement} stage */
  #listen(stage) {
    stage.onclick = (event) => {
      if (event.ctrlKey || this.lasso.hasDrawn) return;
      const { item, region, bridge } = this.#targetAt(pointer(event, stage), event.shiftKey) ?? {};
      if (bridge) openGroup(bridgeGroup(bridge));
      else if (region !== undefined) openGroup(regionGroup(region));
      else if (item !== undefined && !selected().includes(item)) pick(item, event.shiftKey);
    };
    stage.onpointermove = (event) => {
      if (event.buttons || event.pointerType === "touch") return;
      const pixel = pointer(event, stage), target = this.#targetAt(pixel, event.shiftKey);
      this.hover(target, pixel);
      stage.style.cursor = this.lasso.takes(event) ? "crosshair" : target ? "pointer" : "";
    };
    stage.onpointerleave = () => this.hover();
  }
}

export const map = new MapView(byId("stage"));
