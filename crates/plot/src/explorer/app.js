// Joins the parts, and shows what the address says.

const map = new MapView({
  pick: ({ item, region }, isAdding) => (region ? selectRegion(region) : pick(item, isAdding)),
  lasso: showLasso,
  move: (view) => address.keepView(view),
  tip: tipOf,
});

function selectionRow({ item, color }) {
  const onclick = () => select(selected.filter((other) => other !== item));
  const remove = element("button", { className: "remove", ariaLabel: `Remove ${nameOf(item)}`, onclick }, "✕");
  return element("li", {}, swatch(color), nameButton(item), remove);
}

async function showAddress() {
  clearTimeout(address.pending);
  const fields = address.read(), wanted = [...new Set(fields.getAll("item"))];
  const missing = wanted.filter((label) => !labels.includes(label));
  selected = wanted.map((label) => labels.indexOf(label)).filter((item) => item >= 0);
  const clouds = cloudsOf(selected), names = selected.map((item) => shorten(nameOf(item), 40)).join(", ");
  document.title = names ? `${names} – ${data.title}` : data.title;
  const unplaced = data.unplaced.find(([label]) => missing.includes(label));
  byId("notice").textContent = unplaced ? isUnplaced(unplaced[1]) : missing.length ? `Not in this file: ${visible(missing.join(", "))}` : "";
  byId("selection").replaceChildren(...clouds.map(selectionRow));
  byId("plan").hidden = true;
  byId("panel").scrollTop = 0;
  showColors();
  clearGroup();
  if (fields.has("region")) showRegion(fields.get("region"));
  map.hover();
  map.show({ clouds, arrows: [], marked: [] });
  map.look(address.view());
  try {
    if (clouds.length === 2) map.show({ arrows: compare(clouds) });
    await showItem(clouds[0]);
  } catch (error) {
    byId("notice").textContent = error.message;
    byId("item").hidden = true;
  }
}

const BUTTONS = {
  "zoom-in": () => map.camera.magnify(1.5),
  "zoom-out": () => map.camera.magnify(1 / 1.5),
  fit() {
    map.look();
    address.keepView();
  },
  lasso: ({ target }) => (target.ariaPressed = String(target.ariaPressed !== "true")),
  "save-png": async () => download(await viewAsPng(), "png"),
  "save-svg": () => download(new Blob([viewAsSvg()], { type: "image/svg+xml" }), "svg"),
  "save-csv": () => download(new Blob([groupCsv()], { type: "text/csv" }), "csv"),
  "group-clear"() {
    address.rewrite({ region: [] });
    clearGroup();
  },
  "show-all": () => recolor({ only: [] }),
};

for (const name of ["title", "summary", "caption"]) byId(name).textContent = data[name];
for (const [id, onclick] of Object.entries(BUTTONS)) byId(id).onclick = onclick;
byId("color").onchange = ({ target }) => recolor({ color: [target.value], only: [] });
byId("search").oninput = showMatches;
byId("search").onkeydown = steerMatches;
addEventListener("hashchange", showAddress);
showBridges();
showAddress();
