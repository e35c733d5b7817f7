// Downloads, and the view as a picture with its key.

const KEY_WIDTH = 190;
const PNG_SCALE = 2;

function download(blob, ending) {
  const link = element("a", { href: URL.createObjectURL(blob), download: `${shorten(data.title, 60)}.${ending}` });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

function viewAsSvg() {
  map.drawNow();
  const { camera, dots, overlay, scene } = map, coloring = currentColoring(), add = overlay.add;
  const [width, height] = [camera.width + (coloring ? KEY_WIDTH : 0), camera.height];
  const svg = lib.create("svg").attr("width", width).attr("height", height).attr("viewBox", [0, 0, width, height].join(" "));
  svg.append("title").text(data.title);
  add(svg, "rect", { width, height, fill: "white" });
  const view = add(svg, "svg", { width: camera.width, height });
  const shading = add(view, "g", { transform: `matrix(${dots.shadingMatrix()})`, fill: SHADE.color, "fill-opacity": SHADE.opacity, "fill-rule": "evenodd" });
  for (const d of data.shading) add(shading, "path", { d });

  // One dot a pixel and one path a look keep the file small.
  const pixels = new Map(), looks = new Map();
  dots.each(scene, (x, y, radius, code, opacity, isHollow) => {
    const at = `${Math.round(x)} ${Math.round(y)}`;
    if (!(pixels.get(at)?.[0] > opacity)) pixels.set(at, [opacity, scene.colors[code] ?? data.plain, Math.round(4 * radius) / 2, +isHollow]);
  });
  const outline = ([, , size, isHollow]) => (isHollow ? `m0 ${-size / 2}a${size / 2} ${size / 2} 0 1 0 .01 0` : "h.1");
  for (const [at, look] of pixels) looks.set(String(look), `${looks.get(String(look)) ?? ""}M${at}${outline(look)}`);
  for (const look of [...looks.keys()].sort()) {
    const [opacity, stroke, size, isHollow] = look.split(","), paint = { fill: "none", stroke, "stroke-width": +isHollow ? 0.8 : size };
    add(view, "path", { d: looks.get(look), ...paint, "stroke-opacity": opacity, "stroke-linecap": "round" });
  }
  for (const layer of [overlay.shapes, overlay.texts]) view.append(() => layer.node().cloneNode(true));
  if (coloring) drawKey(add(svg, "g", { transform: `translate(${camera.width + 14} 24)`, "font-family": FONT, "font-size": 13 }), coloring, add);
  return new XMLSerializer().serializeToString(svg.node());
}

function drawKey(key, coloring, add) {
  const { name, colors, ends } = coloring, write = (text, y) => add(key, "text", { x: 20, y }).text(shorten(text, 20));
  write(name, 0).attr("x", 0).attr("font-weight", 700);
  if (ends) {
    colors.forEach((fill, at) => add(key, "rect", { y: 12 + 3 * (colors.length - 1 - at), width: 12, height: 3.5, fill }));
    write(ends[1], 22);
    write(ends[0], 12 + 3 * colors.length);
    return;
  }
  const only = address.read().getAll("only"), shown = entriesOf(coloring).filter(({ name }) => !only.length || only.includes(name));
  shown.slice(0, data.colors.length).forEach(({ label, color }, at) => {
    add(key, "circle", { cx: 6, cy: 16 + 19 * at, r: 6, fill: color });
    write(label, 20 + 19 * at);
  });
}

async function viewAsPng() {
  const image = element("img", { src: `data:image/svg+xml,${encodeURIComponent(viewAsSvg())}` });
  await image.decode();
  const canvas = element("canvas", { width: PNG_SCALE * image.width, height: PNG_SCALE * image.height });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Promise((done) => canvas.toBlob(done));
}
