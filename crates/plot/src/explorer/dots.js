// The canvas: a dot for each spot, over the shading of their density.

import { currentColoring, paint } from "#coloring";
import { data } from "#data";
import { filter } from "#filter";
import { clamp, range } from "#math";
import { memberMask } from "#members";
import { selected } from "#selection";
import { sliceAt } from "#slices";
import { frameWidth, spots } from "#spots";

export const SHADE = { color: "#5b7c99", opacity: 0.055 };

export class Dots {
  /** The spots that are in view and pass the filter. */
  shown = new Uint32Array(0);
  pixels = new Float32Array(2 * spots.count);
  radius = 1;
  shading = data.shading.map((path) => new Path2D(path));

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {import("#camera").Camera} camera
   */
  constructor(canvas, camera) {
    this.canvas = canvas;
    this.camera = camera;
    this.context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  }

  /** Takes the paths of the shading to pixels. */
  shadingMatrix() {
    const scale = (this.camera.transform.k * frameWidth) / 1000;
    return [scale, 0, 0, -scale, ...this.camera.pixel(data.frame[0])];
  }

  #locate() {
    const { pixels, camera: { width, height, transform: { k, x, y } } } = this, shown = new Uint32Array(spots.count);
    const passes = filter();
    let count = 0;
    for (let spot = 0; spot < spots.count; spot++) {
      const right = (pixels[2 * spot] = x + k * spots.xy[2 * spot]), down = (pixels[2 * spot + 1] = y - k * spots.xy[2 * spot + 1]);
      if (right >= 0 && down >= 0 && right <= width && down <= height && (!passes || passes(spots.item[spot]))) shown[count++] = spot;
    }
    this.shown = shown.subarray(0, count);
    this.radius = clamp(0.27 * Math.sqrt((width * height) / count), 1.1, 5.5);
  }

  /**
   * The dots from the bottom up. Only a scale has more than one layer: its gaps, its shades, and those again for the group.
   * @returns {ArrayLike<number>[]}
   */
  #layers() {
    if (!currentColoring()?.scale) return [this.shown];
    const { colors: { length }, slicesOf } = paint(), members = memberMask();
    const layers = range(2 * length).map(() => /** @type {number[]} */ ([]));
    // A gap has the last colour.
    for (const spot of this.shown) layers[((slicesOf(spot)[0] + 1) % length) + (members?.[spot] ? length : 0)].push(spot);
    return layers;
  }

  /**
   * Visits the dots layer by layer, the first items of each last.
   * @param {(x: number, y: number, radius: number, slices: number[], opacity: number, isHollow: boolean, layer: number) => void} draw
   */
  each(draw) {
    const { pixels } = this, { slicesOf } = paint(), members = memberMask(), hasClouds = selected().length > 0;
    const usual = members ? 0.12 : hasClouds ? 0.25 : 0.9, ofMembers = hasClouds ? 0.6 : 1;
    for (const [layer, own] of this.#layers().entries()) {
      for (let at = own.length - 1; at >= 0; at--) {
        const spot = own[at], isHollow = spots.isOverflow[spot] > 0;
        const radius = Math.max(isHollow ? 1.6 : 0.55, this.radius * Math.sqrt(spots.share[spot]));
        const opacity = (members?.[spot] ? ofMembers : usual) * (spots.share[spot] < 0.3 ? 0.7 : 1);
        draw(pixels[2 * spot], pixels[2 * spot + 1], radius, slicesOf(spot), opacity, isHollow, layer);
      }
    }
  }

  /** Pixel by pixel, since the canvas's own shapes are too slow for a few hundred thousand. */
  draw() {
    const { canvas, context, camera } = this, ratio = Math.min(devicePixelRatio, 2);
    const width = (canvas.width = Math.ceil(camera.width * ratio)), height = (canvas.height = Math.ceil(camera.height * ratio));
    const image = context.createImageData(width, height), bytes = image.data;
    const channels = paint().colors.map((color) => [1, 3, 5].map((at) => parseInt(color.slice(at, at + 2), 16)));
    this.#locate();
    this.each((right, down, size, slices, opacity, isHollow, layer) => {
      const x = right * ratio - 0.5, y = down * ratio - 0.5, reach = size * ratio + 0.5;
      for (let row = Math.max(0, Math.ceil(y - reach)); row < Math.min(height, y + reach); row++) {
        for (let column = Math.max(0, Math.ceil(x - reach)); column < Math.min(width, x + reach); column++) {
          const depth = reach - Math.sqrt((column - x) * (column - x) + (row - y) * (row - y));
          const cover = 255 * opacity * Math.min(1, depth, isHollow ? 1 + 0.8 * ratio - depth : 1);
          const at = 4 * (row * width + column);
          // The strongest dot takes the pixel, so a crowd of faint ones stays faint. In an upper layer a weaker one tints it.
          const isWeaker = cover < bytes[at + 3] - 1;
          if (cover < 1 || (isWeaker && !layer)) continue;
          const color = channels[slices[sliceAt(column - x, row - y, slices.length)]], part = isWeaker ? cover / bytes[at + 3] : 1;
          for (let channel = 0; channel < 3; channel++) bytes[at + channel] += part * (color[channel] - bytes[at + channel]);
          if (!isWeaker) bytes[at + 3] = cover;
        }
      }
    });
    context.putImageData(image, 0, 0);
    Object.assign(context, { globalCompositeOperation: "destination-over", fillStyle: SHADE.color, globalAlpha: SHADE.opacity });
    context.setTransform(new DOMMatrix(this.shadingMatrix().map((number) => number * ratio)));
    for (const path of this.shading) context.fill(path, "evenodd");
  }

  /**
   * The spot that is nearest to a pixel, if any is near.
   * @param {import("#math").Point} pixel
   */
  spotAt([x, y]) {
    let found, lowest = 9 ** 2;
    for (const spot of this.shown) {
      const square = (this.pixels[2 * spot] - x) ** 2 + (this.pixels[2 * spot + 1] - y) ** 2;
      if (square < lowest) [found, lowest] = [spot, square];
    }
    return found;
  }
}
