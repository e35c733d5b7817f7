// The search box. It looks in labels and in the user's columns, ignoring case and accents.

const MATCHES = 12;
const SUGGESTIONS = 4;

const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const wordsOf = (text) => text.match(/[\p{L}\p{N}]+/gu) ?? [];
const isUnplaced = (name) => `${shorten(visible(name), 60)} is unplaced: its input gives it no place on the map.`;
/** Made at the first search, so that the page opens sooner. */
const folded = {};

/** Exact names, then prefixes, then other parts of names, then rows that have every word. */
function matchesOf(text) {
  folded.names ??= labels.map((_, item) => fold(nameOf(item)));
  folded.rows ??= columns.length ? labels.map((label, item) => fold([label, ...columns.map(({ cells }) => cells[item])].join(" "))) : folded.names;
  const wanted = fold(text), words = wanted.split(" ").filter(Boolean), ranks = [[], [], [], [], []];
  folded.names.forEach((name, item) => {
    const at = name.indexOf(wanted);
    if (labels[item] === text) ranks[0].push(item);
    else if (at >= 0) ranks[name === wanted ? 1 : at === 0 ? 2 : 3].push(item);
    else if (words.length && words.every((word) => folded.rows[item].includes(word))) ranks[4].push(item);
  });
  const trimmed = text.trim();
  return trimmed && trimmed !== text && ranks.slice(0, 4).every((rank) => !rank.length) ? matchesOf(trimmed) : ranks.flat();
}

/** The text, with its first unknown word replaced by each of the nearest known ones. */
function spellingsOf(text) {
  folded.words ??= new Set(folded.rows.flatMap(wordsOf));
  const wanted = fold(text), unknown = wordsOf(wanted).find((word) => !folded.words.has(word)), near = [];
  if (!unknown) return [];
  const most = unknown.length > 3 ? 2 : 1;
  for (const word of folded.words) {
    const edits = Math.abs(word.length - unknown.length) <= most ? lib.editDistance(word, unknown) : Infinity;
    if (edits <= most) near.push({ word, edits });
  }
  return near.sort((a, b) => a.edits - b.edits).slice(0, SUGGESTIONS).map(({ word }) => wanted.replace(unknown, word));
}

function search(text) {
  byId("search").value = text;
  showMatches();
}

const clearSearch = () => search("");

function showMatches() {
  const text = byId("search").value, list = byId("matches"), matches = text ? matchesOf(text) : [];
  const unplaced = text ? data.unplaced.filter((names) => names.some((name) => fold(name).includes(fold(text).trim()))) : [];
  const choice = (className, words, onclick) => element("li", {}, element("button", { className, onclick }, words));
  const rows = matches.slice(0, MATCHES).map((item) => itemRow(item, ...foundIn(item, text)));
  if (matches.length > MATCHES) {
    rows.push(choice("link", `List all ${withCommas(matches.length)}`, () => {
      const found = new Set(matches);
      showGroup(`“${text}”`, (spot) => found.has(spots.item[spot]));
      clearSearch();
    }));
  } else if (text && !matches.length && !unplaced.length) {
    rows.push(...spellingsOf(text).map((other) => choice("entry suggestion", other, () => search(other))));
  }
  const none = element("li", { className: "faint" }, rows.length ? "No item matches. Did you mean:" : "No item matches.");
  const notes = unplaced.slice(0, MATCHES).map(([, name]) => element("li", { className: "faint" }, element("bdi", {}, isUnplaced(name))));
  list.replaceChildren(...(matches.length || notes.length ? [] : [none]), ...rows, ...notes);
  list.hidden = !text;
  highlight(rows[0]);
}

/** The cell that matched, if the name did not. */
function foundIn(item, text) {
  const word = fold(text).trim().split(" ")[0];
  const column = folded.names[item].includes(word) ? undefined : columns.find(({ cells }) => fold(cells[item]).includes(word));
  return column ? [span("detail", shorten(visible(column.cells[item]), LONGEST_CELL))] : [];
}

function highlight(row) {
  for (const other of byId("matches").children) other.ariaCurrent = String(other === row);
}

function steerMatches(event) {
  const current = byId("matches").querySelector("[aria-current=true]");
  const step = (row) => highlight(row?.querySelector("button") ? row : current);
  if (event.isComposing || !current) return;
  if (event.key === "Enter") current.firstChild.onclick(event);
  else if (event.key === "ArrowDown") step(current.nextSibling);
  else if (event.key === "ArrowUp") step(current.previousSibling);
  else return;
  event.preventDefault();
}
