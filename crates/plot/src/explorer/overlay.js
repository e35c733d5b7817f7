// What is drawn over the dots, as SVG: the selected clouds, arrows, marks and labels.

const INK = "#1f2328";
const FONT = "system-ui, sans-serif";
const MOST_ITEM_LABELS = 120;
/** Items are labelled once this few dots are in view. */
const FEW_DOTS = 700;

class Overlay {
  constructor(svg, camera, dots) {
    Object.assign(this, { camera, dots, labels: [], ruler: document.createElement("canvas").getContext("2d") });
    [this.shapes, this.texts, this.pointed] = range(3).map(() => lib.select(svg).append("g"));
    this.texts.attr("font-family", FONT).attr("stroke", "white").attr("stroke-linejoin", "round").attr("paint-order", "stroke");
  }

  add(group, tag, attributes) {
    const node = group.append(tag);
    for (const [name, value] of Object.entries(attributes)) node.attr(name, value);
    return node;
  }

  line(points) {
    return `M${points.map((at) => this.camera.pixel(at).map((x) => x.toFixed(1))).join(" ")}`;
  }

  circle(group, at, r, attributes) {
    const [cx, cy] = this.camera.pixel(at);
    this.add(group, "circle", { cx, cy, r, ...attributes });
  }

  draw(scene) {
    this.shapes.text("");
    this.texts.text("");
    scene.clouds.forEach((cloud) => this.drawShades(cloud, scene));
    scene.arrows.forEach((arrow) => this.drawArrow(arrow));
    for (const { at } of scene.marked) this.circle(this.shapes, at, 3.2, { class: "neighbor", fill: INK, stroke: "white", "stroke-width": 1.3 });
    for (const { points, marks, isHollow, color } of scene.clouds) {
      for (const mark of new Set(marks)) {
        const count = marks.filter((other) => other === mark).length;
        const paint = isHollow[mark] ? { class: "overflow", fill: "none", stroke: color, "stroke-width": 1.2 } : { fill: color };
        this.circle(this.shapes, points[mark], 2.6 * Math.min(count, 16) ** 0.4, paint);
      }
    }
    this.drawLabels(scene);
  }

  drawShades({ shades, places, color }, { arrows }) {
    shades.forEach((rings, level) => {
      const d = rings.map((ring) => `${this.line(ring)}Z`).join(""), stroke = level ? "none" : color;
      this.add(this.shapes, "path", { d, fill: color, "fill-rule": "evenodd", "fill-opacity": level ? 0.06 : 0.13, stroke, "stroke-width": 1.6 });
    });
    // Beside a plan's arrows, more lines would only confuse.
    for (let index = 1; index < places.length && !places[index].isOverflow && !arrows.length; index++) {
      const { at } = places[index], nearest = least(places.slice(0, index), (other) => gap(other.at, at));
      this.add(this.shapes, "path", { class: "tie", d: this.line([at, nearest.at]), stroke: color, "stroke-width": 1.8, "stroke-dasharray": "6 4" });
    }
  }

  drawArrow({ from, to, points }) {
    const [tail, head] = [from, to].map((at) => this.camera.pixel(at)), length = gap(tail, head);
    if (length < 10) return;
    const [dx, dy] = [0, 1].map((axis) => (head[axis] - tail[axis]) / length);
    const back = (along, aside) => [head[0] - along * dx - aside * dy, head[1] - along * dy + aside * dx];
    const width = 0.2 + 1.4 * Math.sqrt(Math.min(points, 9)), tip = Math.min(4 + 2.5 * width, length - 4);
    const opacity = 0.15 + 0.45 * Math.sqrt(Math.min(points, 1));
    this.add(this.shapes, "path", { d: `M${tail} ${back(4 + tip, 0)}`, stroke: INK, "stroke-width": width, opacity });
    this.add(this.shapes, "path", { d: `M${back(4, 0)} ${back(4 + tip, 0.4 * tip)} ${back(4 + tip, -0.4 * tip)}Z`, fill: INK, opacity });
  }

  /** Rings the places of the item under the pointer, and shows a lasso that is being drawn. */
  drawPointed({ hovered, lasso }) {
    this.pointed.text("");
    for (const spot of hovered === undefined ? [] : spotsOf(hovered)) {
      this.circle(this.pointed, spotAt(spot), 4 + 5 * spots.share[spot], { fill: "none", stroke: INK, "stroke-width": 2 });
    }
    if (lasso) this.add(this.pointed, "path", { d: `${this.line(lasso)}Z`, fill: INK, "fill-opacity": 0.08, stroke: INK });
  }

  /** As many as fit without overlapping, the most important first. */
  drawLabels({ clouds, marked }) {
    const { camera, dots } = this, isSmall = camera.side < 500, longest = isSmall ? 18 : 30;
    // The buttons lie over this corner.
    this.labels = [{ left: camera.width - 270, right: camera.width, top: 0, bottom: 38 }];
    for (const { item, places, textColor } of clouds) {
      for (const [index, { at, share, isOverflow }] of places.entries()) {
        if (isOverflow) break;
        // A long name at every place would cover the map.
        const name = index && nameOf(item).length > longest ? "" : shorten(nameOf(item), longest);
        const text = places.length > 1 ? `${name} ${percent(share, 0)}`.trim() : name;
        this.label(text, at, { kind: "selected", size: 15, weight: 700, color: textColor, shifts: [-1, 1, -2, 2, -3, 3] }, { item });
      }
    }
    for (const [x, y] of clouds.flatMap(({ places }) => places.map(({ at }) => camera.pixel(at)))) {
      this.labels.push({ left: x - 5, right: x + 5, top: y - 4, bottom: y + 4 });
    }
    const small = { kind: "item", size: isSmall ? 11 : 12, weight: 400, color: "#39424c", shifts: [-0.8, 0.8] };
    for (const { item, at } of marked) this.label(shorten(nameOf(item), longest), at, { ...small, shifts: [0.8, -0.8, 1.9, -1.9] }, { item });

    const zoom = camera.around(data.frame)[2] / camera.view()[2];
    const depth = clamp(Math.floor(Math.log2(zoom * (isSmall ? 0.9 : 1.2))), 0, levels.length - 1);
    const look = { kind: "region", size: isSmall ? 11 : 14, weight: 600, color: clouds.length ? "#6e7781" : INK, shifts: [-0.7, 0.7, -1.7] };
    this.labelRegions(depth, look, isSmall ? 2 : 3, () => true);
    this.labelRegions(depth + 1, { ...look, size: small.size, weight: 400 }, 2, (region) => region.is_apart);

    const hasRoom = dots.shown.length <= FEW_DOTS * (camera.side / 800) ** 2 || (depth >= 0 && zoom >= 2 ** levels.length);
    if (clouds.length || (levels.length && !hasRoom)) return;
    const first = dots.shown.findIndex((spot) => spots.item[spot] >= data.commonplace);
    for (const spot of dots.shown.subarray(Math.max(first, 0)).subarray(0, 8 * MOST_ITEM_LABELS)) {
      if (this.labels.length > MOST_ITEM_LABELS) break;
      if (!spots.isOverflow[spot]) this.label(shorten(nameOf(spots.item[spot]), longest), spotAt(spot), small, { item: spots.item[spot] });
    }
  }

  labelRegions(depth, look, words, isWanted) {
    const level = levels[depth], isPresent = new Uint8Array(level?.regions.length ?? 0);
    if (!level) return;
    for (const spot of this.dots.shown) isPresent[level.ofSpots[spot]] = 1;
    level.regions.forEach((region, number) => {
      const text = shorten(firstWords(region.name, words), 40);
      if (isPresent[number] && isWanted(region)) this.label(text, region.at, look, { region: `${depth}-${number}` });
    });
  }

  /** Tries each of the `shifts`, in lines downwards. A click on the label goes to `target`. */
  label(text, at, { kind, size, weight, color, shifts }, target) {
    const { camera } = this, pixel = camera.pixel(at);
    if (!camera.sees(pixel)) return;
    this.ruler.font = `${weight} ${size}px ${FONT}`;
    const half = this.ruler.measureText(text).width / 2 + 3, height = 1.4 * size, x = clamp(pixel[0], half, camera.width - half);
    const isApart = (a, b) => a.right < b.left || b.right < a.left || a.bottom <= b.top || b.bottom <= a.top;
    const box = shifts
      .map((shift) => pixel[1] + (shift - 0.5) * height)
      .map((top) => ({ left: x - half, right: x + half, top, bottom: top + height, target }))
      .find((free) => free.top >= 0 && free.bottom <= camera.height && this.labels.every((taken) => isApart(free, taken)));
    if (!box) return;
    this.labels.push(box);
    const font = { "font-size": size, "font-weight": weight, "text-anchor": "middle", "stroke-width": size / 3 };
    this.add(this.texts, "text", { class: kind, x, y: box.top + 1.05 * size, fill: color, ...font }).text(text);
  }

  targetAt([x, y]) {
    return this.labels.find((box) => x >= box.left && x <= box.right && y >= box.top && y <= box.bottom)?.target;
  }
}
