// Shows the explorer in its sandbox, and passes the selected rows between the model and the page's host.js.

/**
 * @typedef {object} Model The state of `LiveExplorer`, which all its views share.
 * @property {((name: "_frame") => string) & ((name: "_rows") => number[])} get
 * @property {(name: "_rows", rows: number[]) => void} set
 * @property {() => void} save_changes
 * @property {(event: string, listener: () => void) => void} on
 * @property {(event: string, listener: () => void) => void} off
 */

/** @param {{model: Model, el: HTMLElement}} view */
function render({ model, el }) {
  el.innerHTML = model.get("_frame");
  const frame = /** @type {HTMLIFrameElement} */ (el.firstChild);
  /** What the page has. Told its own rows, it would put a plain list in place of its lasso. */
  let known = /** @type {string | null} */ (null);

  function tell() {
    const rows = model.get("_rows");
    if (String(rows) === known) return;
    known = String(rows);
    // A sandbox has no origin to name.
    frame.contentWindow?.postMessage({ wasserbed: "select", rows }, "*");
  }

  /** @param {MessageEvent} event */
  function hear({ source, data }) {
    if (source !== frame.contentWindow) return;
    // A frame loads again whenever its cell is moved.
    if (data.wasserbed === "ready") {
      known = null;
      tell();
    } else if (data.wasserbed === "selected") {
      known = String(data.rows);
      model.set("_rows", data.rows);
      model.save_changes();
    }
  }

  addEventListener("message", hear);
  model.on("change:_rows", tell);
  return () => {
    removeEventListener("message", hear);
    model.off("change:_rows", tell);
  };
}

export default { render };
