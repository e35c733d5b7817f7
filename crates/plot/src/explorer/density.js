// Kernel densities and their level sets, by the formula of the static pictures.

function densityAt(cloud, [x, y], bandwidth) {
  const weight = (point) => Math.exp(-0.5 * (Math.hypot(point[0] - x, point[1] - y) / bandwidth) ** 2);
  return cloud.reduce((sum, point) => sum + weight(point), 0) / cloud.length;
}

/** The lowest and the highest corner of the box around `points`, widened by `room`. */
function boxAround(points, room) {
  const corner = (pick, shift) =>
    [0, 1].map((axis) => points.reduce((best, point) => pick(best, point[axis]), points[0][axis]) + shift);
  return [corner(Math.min, -room), corner(Math.max, room)];
}

/** For each of the `levels`, the closed curves on which the density of `cloud` equals it. */
function contours(cloud, bandwidth, levels) {
  const [low, high] = boxAround(cloud, bandwidth * (1 + Math.sqrt(-2 * Math.log(levels[0]))));
  const step = Math.max(bandwidth / 6, (high[0] - low[0]) / 300, (high[1] - low[1]) / 300);
  const [columns, rows] = [0, 1].map((axis) => Math.ceil((high[axis] - low[axis]) / step) + 1);
  const place = (node) => [low[0] + (node % columns) * step, low[1] + Math.floor(node / columns) * step];
  const grid = Float64Array.from({ length: columns * rows }, (_, node) => densityAt(cloud, place(node), bandwidth));

  // Marching squares. A grid edge is named by its two nodes, the one inside the region first.
  return levels.map((level) => {
    const following = new Map();
    for (let node = 0; node < columns * (rows - 1); node++) {
      if (node % columns === columns - 1) continue;
      const corners = [node, node + 1, node + columns + 1, node + columns];
      const corner = (k) => corners[k % 4], inside = (k) => grid[corner(k)] >= level;
      for (let k = 0; k < 4; k++) {
        if (!inside(k) || inside(k + 1)) continue;
        let back = k + 1;
        while (!inside(back + 1)) back++;
        following.set(corner(k) * grid.length + corner(k + 1), corner(back + 1) * grid.length + corner(back));
      }
    }
    const rings = [];
    for (let [edge] of following) {
      const ring = [];
      while (following.has(edge)) {
        const inner = Math.floor(edge / grid.length), outer = edge % grid.length, next = following.get(edge);
        const along = (grid[inner] - level) / (grid[inner] - grid[outer]), to = place(outer);
        ring.push(place(inner).map((from, axis) => from + along * (to[axis] - from)));
        following.delete(edge);
        edge = next;
      }
      rings.push(ring);
    }
    return rings;
  });
}
