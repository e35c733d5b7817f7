// The canvas: a dot for each item, the selected clouds over them, and zoom and pan.

const MOST_LABELS = 160;
const LONGEST_LABEL = 28;

class MapView {
  /** `onPick(item, adding)` hears of clicks on dots and labels. */
  constructor(canvas, names, dots, onPick) {
    Object.assign(this, { canvas, names, dots, onPick, context: canvas.getContext("2d") });
    this.scene = { clouds: [], arrows: [], marked: [] };
    this.hovered = -1;
    this.labels = [];
    this.listen();
    new ResizeObserver(() => (this.moved ? this.redraw() : this.fit())).observe(canvas);
  }

  /** Clouds are {item, points, places, regions, peak, color, textColor}; `marked` items are labelled first. */
  show(changes) {
    Object.assign(this.scene, changes);
    this.redraw();
  }

  /** Frames the selected clouds, or else all dots. */
  fit() {
    const shown = this.scene.clouds.flatMap((cloud) => [...cloud.points, ...cloud.regions[0].flat()]);
    const [low, high] = boxAround(shown.length ? shown : this.dots, 0);
    const zoom = Math.min(this.canvas.clientWidth / (high[0] - low[0]), this.canvas.clientHeight / (high[1] - low[1]));
    this.center = [(low[0] + high[0]) / 2, (low[1] + high[1]) / 2];
    this.zoom = this.fitted = Number.isFinite(zoom) && zoom > 0 ? 0.86 * zoom : 1;
    this.moved = false;
    this.redraw();
  }

  pixel([x, y]) {
    return [this.width / 2 + (x - this.center[0]) * this.zoom, this.height / 2 - (y - this.center[1]) * this.zoom];
  }

  pan(right, down) {
    this.center = [this.center[0] - right / this.zoom, this.center[1] + down / this.zoom];
    this.moved = true;
    this.redraw();
  }

  /** Zooms while the pixel (x, y) stays where it is. */
  magnify(factor, x = this.width / 2, y = this.height / 2) {
    this.pan(this.width / 2 - x, this.height / 2 - y);
    this.zoom = Math.min(Math.max(this.zoom * factor, this.fitted / 100), this.fitted * 1e4);
    this.pan(x - this.width / 2, y - this.height / 2);
  }

  itemAt(x, y) {
    const label = this.labels.find((box) => x >= box.left && x <= box.right && y >= box.top && y <= box.bottom);
    if (label) return label.item;
    let found = -1, least = 9;
    this.dots.forEach((dot, item) => {
      const at = this.pixel(dot), gap = Math.hypot(at[0] - x, at[1] - y);
      if (gap < least) [found, least] = [item, gap];
    });
    return found;
  }

  listen() {
    const { canvas } = this, pressed = new Map();
    const position = (event) => [event.offsetX, event.offsetY];
    let travel = 0;
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      pressed.set(event.pointerId, position(event));
      travel = pressed.size > 1 ? Infinity : 0;
    };
    canvas.onpointermove = (event) => {
      const [x, y] = position(event), last = pressed.get(event.pointerId);
      if (!last) return this.hover(this.itemAt(x, y));
      const other = [...pressed.values()].find((finger) => finger !== last);
      const spread = (at) => Math.hypot(at[0] - other[0], at[1] - other[1]) + 1;
      if (other) this.magnify(spread([x, y]) / spread(last), ...other);
      else this.pan(x - last[0], y - last[1]);
      travel += Math.hypot(x - last[0], y - last[1]);
      pressed.set(event.pointerId, [x, y]);
    };
    canvas.onpointerup = (event) => {
      const item = pressed.delete(event.pointerId) && travel < 4 ? this.itemAt(...position(event)) : -1;
      if (item >= 0) this.onPick(item, event.shiftKey);
    };
    canvas.onpointercancel = (event) => pressed.delete(event.pointerId);
    canvas.onpointerleave = () => this.hover(-1);
    const wheel = (event) => {
      event.preventDefault();
      this.magnify(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 0.002)), ...position(event));
    };
    canvas.addEventListener("wheel", wheel, { passive: false });
    canvas.onkeydown = ({ key }) => {
      const shift = { ArrowLeft: [60, 0], ArrowRight: [-60, 0], ArrowUp: [0, 60], ArrowDown: [0, -60] }[key];
      const factor = { "+": 1.5, "=": 1.5, "-": 1 / 1.5 }[key];
      if (shift) this.pan(...shift);
      if (factor) this.magnify(factor);
    };
  }

  hover(item) {
    if (item === this.hovered) return;
    this.hovered = item;
    this.canvas.style.cursor = item >= 0 ? "pointer" : "";
    this.redraw();
  }

  redraw() {
    [this.width, this.height] = [this.canvas.clientWidth, this.canvas.clientHeight];
    this.frame ||= requestAnimationFrame(() => {
      this.frame = 0;
      [this.canvas.width, this.canvas.height] = [this.width * devicePixelRatio, this.height * devicePixelRatio];
      this.context.scale(devicePixelRatio, devicePixelRatio);
      this.context.lineJoin = "round";
      const visible = this.drawDots();
      this.drawClouds();
      this.drawLabels(visible);
    });
  }

  paint(color, opacity = 1, width = 1) {
    Object.assign(this.context, { fillStyle: color, strokeStyle: color, globalAlpha: opacity, lineWidth: width });
    this.context.beginPath();
  }

  /** Returns the items that are in view. */
  drawDots() {
    const visible = [], side = this.dots.length > 1000 ? 2.5 : 5;
    this.paint("#5b7c99", this.scene.clouds.length ? 0.14 : 0.55);
    this.dots.forEach((dot, item) => {
      const [x, y] = this.pixel(dot);
      if (x < 0 || y < 0 || x > this.width || y > this.height) return;
      this.context.fillRect(x - side / 2, y - side / 2, side, side);
      visible.push(item);
    });
    return visible;
  }

  drawClouds() {
    const { context } = this, { clouds, arrows } = this.scene;
    const trace = (rings) => {
      for (const ring of rings) {
        ring.forEach((at, k) => (k ? context.lineTo(...this.pixel(at)) : context.moveTo(...this.pixel(at))));
        context.closePath();
      }
    };
    for (const { regions, color } of clouds) {
      regions.forEach((rings, level) => {
        this.paint(color, level ? 0.07 : 0.13);
        trace(rings);
        context.fill("evenodd");
      });
      this.paint(color, 1, 1.6);
      trace(regions[0]);
      context.stroke();
    }
    arrows.forEach((arrow) => this.drawArrow(arrow));
    for (const { points, places, color } of clouds) {
      for (const place of new Set(places)) {
        const count = places.filter((other) => other === place).length;
        this.drawMark(this.pixel(points[place]), 3 * Math.min(count, 16) ** 0.4, color);
      }
    }
  }

  drawMark([x, y], radius, color) {
    this.paint(color);
    this.context.arc(x, y, radius, 0, 2 * Math.PI);
    this.context.fill();
  }

  drawArrow({ from, to, points }) {
    const { context } = this, [tail, head] = [this.pixel(from), this.pixel(to)];
    const length = Math.hypot(head[0] - tail[0], head[1] - tail[1]);
    if (length < 6) return;
    const [dx, dy] = [0, 1].map((axis) => (head[axis] - tail[axis]) / length);
    const back = (along, aside) => [head[0] - along * dx - aside * dy, head[1] - along * dy + aside * dx];
    const width = 0.2 + 1.4 * Math.sqrt(Math.min(points, 9)), tip = Math.min(4 + 2.5 * width, length - 4);
    this.paint("#1f2328", 0.2 + 0.6 * Math.sqrt(Math.min(points, 1)), width);
    context.moveTo(...tail);
    context.lineTo(...back(4 + tip, 0));
    context.stroke();
    context.beginPath();
    [back(4, 0), back(4 + tip, 0.4 * tip), back(4 + tip, -0.4 * tip)].forEach((at) => context.lineTo(...at));
    context.fill();
  }

  /** Labels as many items as fit: the selected and the marked ones, or else the first in the file. */
  drawLabels(visible) {
    const { clouds, marked } = this.scene;
    this.labels = [];
    for (const { item, peak, textColor } of clouds) this.drawLabel(item, peak, "bold 16px", textColor, [0, 22, -22, 44]);
    const others = (clouds.length ? marked : visible.slice(0, 10 * MOST_LABELS))
      .filter((item) => clouds.every((cloud) => cloud.item !== item));
    for (const item of others) {
      if (this.labels.length >= MOST_LABELS) break;
      if (this.drawLabel(item, this.dots[item], "12px", "#39424c", [0])) this.drawMark(this.pixel(this.dots[item]), 2.2, "#39424c");
    }
    if (this.hovered >= 0) {
      const at = this.pixel(this.dots[this.hovered]);
      this.drawMark(at, 4, "#1f2328");
      this.drawText(this.hovered, at[0] + 6, at[1], "bold 12px", "#1f2328");
    }
  }

  /** Tries each vertical shift, and says whether one was free. */
  drawLabel(item, at, font, color, shifts) {
    this.context.font = `${font} system-ui, sans-serif`;
    const [x, y] = this.pixel(at), width = this.context.measureText(this.shortName(item)).width;
    const apart = (a, b) => a.right + 6 < b.left || b.right + 6 < a.left || a.bottom + 3 < b.top || b.bottom + 3 < a.top;
    const box = shifts
      .map((shift) => ({ item, left: x, right: x + 6 + width, top: y + shift - 8, bottom: y + shift + 8 }))
      .find((free) => this.labels.every((taken) => apart(free, taken)));
    if (!box) return false;
    this.labels.push(box);
    this.drawText(item, x + 6, box.top + 8, font, color);
    return true;
  }

  drawText(item, x, y, font, color) {
    this.paint(color, 1, 3.5);
    Object.assign(this.context, { font: `${font} system-ui, sans-serif`, strokeStyle: "white", textBaseline: "middle" });
    this.context.strokeText(this.shortName(item), x, y);
    this.context.fillText(this.shortName(item), x, y);
  }

  shortName(item) {
    const letters = [...this.names[item]];
    return letters.length > LONGEST_LABEL ? letters.slice(0, LONGEST_LABEL - 1).join("") + "…" : this.names[item];
  }
}
