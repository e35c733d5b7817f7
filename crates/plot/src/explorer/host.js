// Keeps a notebook's selection and the page's the same. The other end is python/wasserbed/_widget.js.

import { COLOR_FIELDS, filter } from "#filter";
import { givenGroup, members, shownMembers } from "#members";
import { selected } from "#selection";
import { amend, follow } from "#state";

/** @type {string | null} The host's rows. Until it has spoken, the page must not overwrite them. */
let known = null;

/** @param {number[]} rows */
function select(rows) {
  known = String(rows);
  if (!rows.length) return amend({ group: null, items: [] });
  const isHidden = !rows.every(filter() ?? (() => true));
  // No step of its own, or a loop in Python would fill the browser's history.
  amend({ group: givenGroup(rows), items: [], view: null, ...(isHidden ? { only: [], range: null } : {}) });
}

function report() {
  const rows = members() ? shownMembers() : selected();
  if (known === null || String(rows) === known) return;
  known = String(rows);
  parent.postMessage({ wasserbed: "selected", rows }, "*");
}

export function listenToHost() {
  if (parent === window) return;
  addEventListener("message", ({ source, data }) => {
    if (source === parent && data?.wasserbed === "select") select(data.rows);
  });
  follow(["items", "group", ...COLOR_FIELDS], report);
  parent.postMessage({ wasserbed: "ready" }, "*");
}
