// Which items are shown.

import { currentColoring } from "#coloring";
import { derived, go, state } from "#state";

/** @type {import("#state").Fields} What the colours and the filter follow from. */
export const COLOR_FIELDS = ["color", "only", "range"];

/** @type {() => ((item: number) => boolean) | null} Null if all are. */
export const filter = derived(COLOR_FIELDS, () => {
  const coloring = currentColoring();
  if (!coloring || coloring.ends || !state.only.length) return null;
  const passes = [...coloring.categories, ""].map((name) => state.only.includes(name));
  return (item) => passes[coloring.codes[item]];
});

export function clearFilter() {
  go({ only: [], range: null });
}
