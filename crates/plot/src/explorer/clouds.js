// A selected item as it is drawn: its points, its places, and the density of the static pictures.

/** The colour of each selected item, which it keeps for as long as it is selected. */
const slots = new Map();

function colorsOf(slot) {
  const hue = (137.5 * slot) % 360;
  return data.colors[slot] ?? [`hsl(${hue} 65% 48%)`, `hsl(${hue} 65% 28%)`];
}

function cloudsOf(items) {
  for (const item of slots.keys()) if (!items.includes(item)) slots.delete(item);
  for (const item of items.filter((item) => !slots.has(item))) {
    const taken = new Set(slots.values());
    slots.set(item, range(taken.size + 1).find((slot) => !taken.has(slot)));
  }
  return items.map(cloudOf);
}

function cloudOf(item) {
  const along = (axis, point) => sum(range(dim), (d) => axis[d] * space.points[(item * size + point) * dim + d]);
  const points = range(size).map((point) => data.axes.map((axis) => along(axis, point)));
  const densities = points.map((at) => densityAt(points, at)), peak = points[densities.indexOf(Math.max(...densities))];
  const place = (spot, index) => ({
    spot,
    at: isMap ? spotAt(spot) : peak,
    share: spots.share[spot],
    isOverflow: spots.isOverflow[spot] > 0,
    members: range(size).filter((point) => placeOfPoints[item * size + point] === index),
  });
  const isHollow = range(size).map((point) => spots.isOverflow[spots.first[item] + placeOfPoints[item * size + point]] > 0);
  // Trained points often coincide, so each is drawn at the first point that is as good as in its place.
  const marks = points.map((own, a) => points.findIndex((at, b) => isHollow[a] === isHollow[b] && gap(at, own) < data.bandwidth / 16));
  const [color, textColor] = colorsOf(slots.get(item));
  const shades = contours(points.filter((_, point) => !isHollow[point]));
  return { item, points, marks, isHollow, places: spotsOf(item).map(place), color, textColor, shades };
}

function densityAt(cloud, [x, y]) {
  const weight = (point) => Math.exp((-0.5 * ((point[0] - x) ** 2 + (point[1] - y) ** 2)) / data.bandwidth ** 2);
  return sum(cloud, weight) / cloud.length;
}

/** The lowest and the highest corner of the box around `points`, widened by `room`. */
function boxAround(points, room) {
  const corner = (pick, shift) =>
    [0, 1].map((axis) => points.reduce((best, point) => pick(best, point[axis]), points[0][axis]) + shift);
  return [corner(Math.min, -room), corner(Math.max, room)];
}

/** For each level of shading, the closed curves on which the density of `cloud`, some of an item's points, equals it. */
function contours(cloud) {
  const { bandwidth } = data, [low, high] = boxAround(cloud, bandwidth * (1 + Math.sqrt(-2 * Math.log(data.levels[0]))));
  const step = Math.max(bandwidth / 5, (high[0] - low[0]) / 300, (high[1] - low[1]) / 300);
  const counts = [0, 1].map((axis) => Math.ceil((high[axis] - low[axis]) / step) + 1), grid = new Float64Array(counts[0] * counts[1]);
  // A Gaussian is a product of one factor an axis, which saves an exponential for each cell.
  for (const point of cloud) {
    const factor = (axis, cell) => Math.exp(-0.5 * ((low[axis] + (cell + 0.5) * step - point[axis]) / bandwidth) ** 2);
    const [across, down] = counts.map((count, axis) => range(count).map((cell) => factor(axis, cell)));
    down.forEach((weight, row) => {
      if (weight > 1e-9) across.forEach((other, column) => (grid[row * counts[0] + column] += (weight * other) / size));
    });
  }
  const shapes = lib.contours().size(counts).thresholds(data.levels)(grid);
  return shapes.map((shape) => shape.coordinates.flat().map((ring) => ring.map(([x, y]) => [low[0] + x * step, low[1] + y * step])));
}

function isInside(cloud, at) {
  return cloud.shades[0].some((ring) => lib.polygonContains(ring, at));
}
