// The view as a picture with its key.

import { currentColoring, paint } from "#coloring";
import { data } from "#data";
import { element, shape } from "#dom";
import { SHADE } from "#dots";
import { FONT } from "#labels";
import { drawKey } from "#legend";
import { map } from "#map";
import { slicePath } from "#slices";

const KEY_WIDTH = 190;
const PNG_SCALE = 2;

/** @typedef {{opacity: number, slices: number[], size: number, isHollow: boolean, layer: number}} Look */

/** @type {(a: Look, b: Look) => number} */
const byHeight = (a, b) => a.layer - b.layer || a.opacity - b.opacity;

/**
 * One dot a pixel and one path a look keep the file small.
 * @param {Element} view
 */
function drawDots(view) {
  const { colors } = paint();
  /** @type {Map<string, Look>} */
  const pixels = new Map();
  map.dots.each((x, y, radius, slices, opacity, isHollow, layer) => {
    const at = `${Math.round(x)} ${Math.round(y)}`, look = { opacity, slices, size: Math.round(4 * radius) / 2, isHollow, layer };
    if (byHeight(look, pixels.get(at) ?? look) >= 0) pixels.set(at, look);
  });
  /** @type {Map<string, string>} */
  const paths = new Map();
  for (const [at, look] of pixels) {
    const key = JSON.stringify(look), radius = look.size / 2;
    paths.set(key, `${paths.get(key) ?? ""}M${at}${look.isHollow ? `m0 ${-radius}a${radius} ${radius} 0 1 0 .01 0` : "h.1"}`);
  }
  const looks = Array.from(paths, ([key, d]) => ({ ...JSON.parse(key), d })).sort(byHeight);
  for (const { d, opacity, slices, size, isHollow } of looks) {
    const stroke = colors[slices[0]];
    if (slices.length > 1 && !isHollow) {
      for (const [at, color] of slices.entries()) {
        shape(view, "path", { d: d.replaceAll("h.1", slicePath(at, slices.length, size / 2)), fill: colors[color], "fill-opacity": opacity });
      }
      continue;
    }
    shape(view, "path", { d, fill: "none", stroke, "stroke-width": isHollow ? 0.8 : size, "stroke-opacity": opacity, "stroke-linecap": "round" });
  }
}

function svgText() {
  map.drawNow();
  const { camera, dots, overlay } = map, coloring = currentColoring();
  const [width, height] = [camera.width + (coloring ? KEY_WIDTH : 0), camera.height];
  const svg = shape(null, "svg", { width, height, viewBox: `0 0 ${width} ${height}` });
  shape(svg, "title", {}, data.title);
  shape(svg, "rect", { width, height, fill: "white" });
  const view = shape(svg, "svg", { width: camera.width, height });
  const shading = shape(view, "g", { transform: `matrix(${dots.shadingMatrix()})`, fill: SHADE.color, "fill-opacity": SHADE.opacity, "fill-rule": "evenodd" });
  for (const d of data.shading) shape(shading, "path", { d });
  drawDots(view);
  view.append(overlay.shapes.cloneNode(true), overlay.texts.cloneNode(true));
  if (coloring) drawKey(shape(svg, "g", { transform: `translate(${camera.width + 14} 24)`, "font-family": FONT, "font-size": 13 }), coloring);
  return new XMLSerializer().serializeToString(svg);
}

export const viewAsSvg = () => new Blob([svgText()], { type: "image/svg+xml" });

/** @returns {Promise<Blob>} */
export async function viewAsPng() {
  const image = element("img", { src: `data:image/svg+xml,${encodeURIComponent(svgText())}` });
  await image.decode();
  const canvas = element("canvas", { width: PNG_SCALE * image.width, height: PNG_SCALE * image.height });
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Promise((done, fail) => canvas.toBlob((blob) => (blob ? done(blob) : fail(new Error("The picture is too large to save.")))));
}
