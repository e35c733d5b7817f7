// Work that the first picture does not wait for.

/**
 * A function that calls `make` the first time, and keeps its result.
 * @template T
 * @param {() => T} make
 * @returns {() => T}
 */
export function lazy(make) {
  /** @type {{value: T} | undefined} */
  let made;
  return () => (made ??= { value: make() }).value;
}
