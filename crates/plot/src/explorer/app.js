// Joins the parts: which fields of the state each follows, and in what order.

import { listBridges } from "#bridge_list";
import { describePlaces, showComparison } from "#comparison";
import { data } from "#data";
import { byId } from "#dom";
import { download } from "#download";
import { COLOR_FIELDS } from "#filter";
import { listenToGroup, showGroup } from "#group";
import { listenToHost } from "#host";
import { showItem } from "#item";
import { unpackPoints } from "#items";
import { keepFocus, listenToKeys } from "#keyboard";
import { showLegend } from "#legend";
import { map } from "#map";
import { scrollToResults, showNotice, showSelection, subject } from "#panel";
import { viewAsPng, viewAsSvg } from "#picture";
import { listRegions, showCountNotes, showRegionColors } from "#region_list";
import { closeSearch, listenToSearch } from "#search";
import { follow, go } from "#state";

/** After the first picture, and before a reader can have chosen an item. */
const UNPACKING_DELAY_MS = 200;
const BUTTONS = {
  "zoom-in": () => map.camera.magnify(1.5),
  "zoom-out": () => map.camera.magnify(1 / 1.5),
  fit: () => go({ view: null }),
  whole: () => go({ view: "all" }),
  lasso: () => map.lasso.turn(!map.lasso.isOn),
  "save-png": () => viewAsPng().then((blob) => download(blob, subject(), "png"), ({ message }) => showNotice(message)),
  "save-svg": () => download(viewAsSvg(), subject(), "svg"),
};

/** The solver fails on clouds that are too far apart to measure. */
async function showResults() {
  try {
    map.show({ arrows: [] });
    map.show({ arrows: showComparison() });
    await showItem();
    await describePlaces();
  } catch (error) {
    showNotice(error instanceof Error ? error.message : String(error));
    byId("item").hidden = true;
  }
}

for (const name of /** @type {const} */ (["title", "summary", "caption"])) byId(name).textContent = data[name];
for (const [id, onclick] of Object.entries(BUTTONS)) byId(id).onclick = onclick;
listenToSearch();
listenToGroup();
listenToKeys();
listRegions();
listBridges();

follow(COLOR_FIELDS, showLegend);
follow(COLOR_FIELDS, showCountNotes);
follow(["color"], showRegionColors);
follow(["items", "group"], showSelection);
follow(["items", "group", ...COLOR_FIELDS], showGroup);
follow(["items", "group", ...COLOR_FIELDS], () => map.refresh());
follow(["items", "group", "view"], () => map.look());
follow(["items"], showResults);
follow(["items", "group"], scrollToResults);
follow(["items", "group", ...COLOR_FIELDS], keepFocus);
follow(["items", "group"], closeSearch);
listenToHost();
requestAnimationFrame(() => setTimeout(unpackPoints, UNPACKING_DELAY_MS));
