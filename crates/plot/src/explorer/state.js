// The one state. Only `go`, `amend` and the address change it, and all that is shown follows from it.

import { parse, spell } from "#address";

/** @import { State } from "#address" */
/** @typedef {(keyof State)[]} Fields */

/** Browsers limit how often the address may be rewritten. */
const SETTLING_MS = 300;

/** @type {Readonly<State>} */
export const state = parse(location.hash.slice(1));

/** @type {{fields: Fields, show: () => void}[]} */
const followers = [];
let pendingWrite = 0;

const address = () => `${location.href.split("#")[0]}#${spell(state)}`;

function rewrite() {
  clearTimeout(pendingWrite);
  pendingWrite = 0;
  history.replaceState(null, "", address());
}

/**
 * Returns the fields that changed. The others keep their identity, on which `derived` relies.
 * @param {Partial<State>} changes
 */
function assign(changes) {
  const named = /** @type {Fields} */ (Object.keys(changes));
  const changed = named.filter((field) => spell({ ...state, [field]: changes[field] }) !== spell(state));
  for (const field of changed) Object.assign(state, { [field]: changes[field] });
  return changed;
}

/** @param {Fields} changed */
function tell(changed) {
  for (const { fields, show } of followers) if (fields.some((field) => changed.includes(field))) show();
}

/**
 * A step that Back undoes.
 * @param {Partial<State>} changes
 */
export function go(changes) {
  if (pendingWrite) rewrite();
  const changed = assign(changes);
  if (changed.length) history.pushState(null, "", address());
  tell(changed);
}

/**
 * A change within the current step, for what changes many times a second.
 * @param {Partial<State>} changes
 */
export function amend(changes) {
  clearTimeout(pendingWrite);
  pendingWrite = setTimeout(rewrite, SETTLING_MS);
  tell(assign(changes));
}

/**
 * Calls `show` now, and whenever one of the fields changes. Earlier followers are called first.
 * @param {Fields} fields
 * @param {() => void} show
 */
export function follow(fields, show) {
  followers.push({ fields, show });
  show();
}

/**
 * A value that depends on some fields, and is computed again only after one of them has changed.
 * @template T
 * @param {Fields} fields
 * @param {() => T} compute
 * @returns {() => T}
 */
export function derived(fields, compute) {
  /** @type {{inputs: unknown[], value: T} | undefined} */
  let last;
  return () => {
    const inputs = fields.map((field) => state[field]);
    if (!last || last.inputs.some((input, at) => input !== inputs[at])) last = { inputs, value: compute() };
    return last.value;
  };
}

// Back, Forward and a typed address. A step may differ from the last only by a pending write, so `hashchange` would not do.
addEventListener("popstate", () => {
  clearTimeout(pendingWrite);
  pendingWrite = 0;
  tell(assign(parse(location.hash.slice(1))));
});
