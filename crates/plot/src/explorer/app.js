// The page. The address holds the selection, and everything shown follows from the address.
// Labels only ever enter the page as text nodes.

const NEIGHBORS = 12;
const MATCHES = 12;
const MOST_MOVES = 300;

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const { labels, names, size, dim } = data;
const itemOf = new Map(labels.map((label, item) => [label, item]));
const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const foldedNames = names.map(fold);
const figure = (value) => value.toPrecision(4);
const percent = (share) => `${(100 * share).toFixed(1)}%`;

const space = new Space(decodePoints(data.points), size, dim, data.metric);
const map = new MapView(byId("map"), names, labels.map((_, item) => middle(project(item))), pick);
let selected = [];
let searching;

function decodePoints(base64) {
  const text = atob(base64), bytes = new DataView(new ArrayBuffer(text.length));
  for (let at = 0; at < text.length; at++) bytes.setUint8(at, text.charCodeAt(at));
  return new Float32Array(text.length / 4).map((_, at) => bytes.getFloat32(4 * at, true));
}

function project(item) {
  const along = (axis, point) => axis.reduce((sum, weight, d) => sum + weight * space.points[point * dim + d], 0);
  return Array.from({ length: size }, (_, i) => data.axes.map((axis) => along(axis, item * size + i)));
}

function middle(cloud) {
  return [0, 1].map((axis) => cloud.reduce((sum, point) => sum + point[axis], 0) / cloud.length);
}

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function select(items) {
  location.hash = new URLSearchParams(items.map((item) => ["item", labels[item]])).toString();
}

function pick(item, adding) {
  select(adding ? [...selected.filter((other) => other !== item), item] : [item]);
  byId("search").value = "";
  showMatches();
}

function nameButton(item) {
  const onclick = (event) => pick(item, event.shiftKey);
  return element("button", { className: "name", title: names[item], onclick }, element("bdi", {}, names[item]));
}

/** A row that selects an item, or compares it with the first selected one. */
function itemRow(item, ...details) {
  const onclick = () => {
    select([selected[0], item]);
    byId("search").value = "";
    showMatches();
  };
  const comparable = selected.length > 0 && selected[0] !== item;
  const compare = comparable ? [element("button", { className: "compare", onclick }, "compare")] : [];
  const row = element("li", {}, nameButton(item), ...details, ...compare);
  row.onpointerenter = () => map.hover(item);
  row.onpointerleave = () => map.hover(-1);
  return row;
}

/** Exact matches, then prefixes, then the rest, ignoring case and accents. */
function matchesOf(text) {
  const wanted = fold(text), ranks = [[], [], [], []];
  foldedNames.forEach((name, item) => {
    const at = name.indexOf(wanted);
    if (at >= 0) ranks[names[item] === text ? 0 : name === wanted ? 1 : at === 0 ? 2 : 3].push(item);
  });
  const matches = ranks.flat().slice(0, MATCHES), trimmed = text.trim();
  return matches.length === 0 && trimmed && trimmed !== text ? matchesOf(trimmed) : matches;
}

function showMatches() {
  const text = byId("search").value, list = byId("matches");
  const option = (item) => Object.assign(itemRow(item), { id: `match-${item}`, role: "option" });
  const rows = text ? matchesOf(text).map(option) : [];
  list.replaceChildren(...(rows.length ? rows : [element("li", { className: "faint" }, "No item matches.")]));
  list.hidden = !text;
  byId("search").ariaExpanded = String(Boolean(text));
  highlight(rows[0]);
}

function highlight(row) {
  for (const other of byId("matches").children) other.ariaSelected = String(other === row);
  byId("search").setAttribute("aria-activedescendant", row?.id ?? "");
}

function steerMatches(event) {
  const current = byId("matches").querySelector("[aria-selected=true]");
  if (event.isComposing || !current) return;
  if (event.key === "Enter") current.firstChild.onclick(event);
  else if (event.key === "ArrowDown") highlight(current.nextSibling ?? current);
  else if (event.key === "ArrowUp") highlight(current.previousSibling ?? current);
  else return;
  event.preventDefault();
}

function cloudOf(item, slot) {
  const points = project(item), densities = points.map((at) => densityAt(points, at, data.bandwidth));
  const [color, textColor] = data.colors[slot % data.colors.length];
  const peak = points[densities.indexOf(Math.max(...densities))];
  // Trained points often coincide, so each is drawn at the first point that is as good as in its place.
  const places = points.map(([x, y]) => points.findIndex((at) => Math.hypot(at[0] - x, at[1] - y) < data.bandwidth / 16));
  return { item, points, places, peak, color, textColor, regions: contours(points, data.bandwidth, data.levels) };
}

function selectionRow({ item, color }) {
  const onclick = () => select(selected.filter((other) => other !== item));
  const remove = element("button", { className: "remove", ariaLabel: `Remove ${names[item]}`, onclick }, "✕");
  const row = element("li", {}, nameButton(item), remove);
  row.style.setProperty("--color", color);
  return row;
}

function showPlan([first, second]) {
  const { distance, moves } = space.explain(first.item, second.item);
  const row = ({ from, to, mass, length, share }) =>
    element("tr", {}, ...[from, to, percent(mass), figure(length), percent(share)].map((cell) => element("td", {}, cell)));
  byId("distance").value = figure(distance);
  byId("moves").replaceChildren(...moves.filter((move) => move.share >= 0.001).slice(0, MOST_MOVES).map(row));
  byId("plan").hidden = false;
  const arrows = new Map();
  for (const move of moves) {
    const [from, to] = [first.places[move.from], second.places[move.to]], key = from * size + to;
    if (!arrows.has(key)) arrows.set(key, { from: first.points[from], to: second.points[to], points: 0 });
    arrows.get(key).points += move.mass * size;
  }
  const largest = [...arrows.values()].reduce((most, arrow) => Math.max(most, arrow.points), 0);
  map.show({ arrows: [...arrows.values()].filter((arrow) => arrow.points >= data.least_flow * Math.min(largest, 2)) });
}

/** Searches in slices of a frame's length, and gives up when the selection changes. */
async function showNeighbors(query) {
  const list = byId("neighbors"), search = (searching = space.nearest(query, NEIGHBORS));
  byId("query").textContent = names[query];
  list.replaceChildren();
  list.ariaBusy = "true";
  let progress = {};
  while (!progress.done) {
    await new Promise((resume) => setTimeout(resume));
    if (searching !== search) return;
    const pause = performance.now() + 16;
    do progress = search.next();
    while (!progress.done && performance.now() < pause);
  }
  const row = ({ item, distance }) => itemRow(item, element("span", { className: "distance" }, figure(distance)));
  list.replaceChildren(...progress.value.map(row));
  list.ariaBusy = "false";
  if (selected.length === 1) map.show({ marked: progress.value.map(({ item }) => item) });
}

async function showSelection() {
  const wanted = [...new Set(new URLSearchParams(location.hash.slice(1)).getAll("item"))];
  const missing = wanted.filter((label) => !itemOf.has(label));
  selected = wanted.filter((label) => itemOf.has(label)).map((label) => itemOf.get(label));
  searching = undefined;
  const clouds = selected.map(cloudOf);
  byId("notice").textContent = missing.length ? `Not in this file: ${missing.join(", ")}` : "";
  byId("selection").replaceChildren(...clouds.map(selectionRow));
  byId("help").hidden = selected.length > 1;
  byId("nearest").hidden = selected.length === 0;
  byId("plan").hidden = true;
  map.hover(-1);
  map.show({ clouds, arrows: [], marked: [] });
  map.fit();
  try {
    if (clouds.length === 2) showPlan(clouds);
    if (clouds.length > 0) await showNeighbors(selected[0]);
  } catch (error) {
    byId("notice").textContent = error.message;
    byId("nearest").hidden = true;
  }
}

document.title = byId("title").textContent = data.title;
byId("summary").textContent = data.summary;
byId("caption").textContent = data.caption;
byId("search").oninput = showMatches;
byId("search").onkeydown = steerMatches;
byId("zoom-in").onclick = () => map.magnify(1.5);
byId("zoom-out").onclick = () => map.magnify(1 / 1.5);
byId("fit").onclick = () => map.fit();
addEventListener("hashchange", showSelection);
showSelection();
