// Which items are shown.

import { chosenCodes, currentColoring } from "#coloring";
import { derived, go, state } from "#state";

/** @type {import("#state").Fields} What the colours and the filter follow from. */
export const COLOR_FIELDS = ["color", "only", "range"];

/** @type {() => ((item: number) => boolean) | null} Null if all are. An item needs any one of the chosen categories. */
export const filter = derived(COLOR_FIELDS, () => {
  const coloring = currentColoring(), chosen = chosenCodes(), { range } = state;
  if (coloring?.scale && range) {
    const { numbers } = coloring.scale;
    return (item) => numbers[item] >= range[0] && numbers[item] <= range[1];
  }
  if (!coloring || !chosen) return null;
  const { offsets, codes } = coloring, passes = new Uint8Array(offsets.length - 1), takesGaps = state.only.includes("");
  for (let item = 0; item < passes.length; item++) {
    if (takesGaps && offsets[item] === offsets[item + 1]) passes[item] = 1;
    for (let at = offsets[item]; at < offsets[item + 1]; at++) if (chosen.has(codes[at])) passes[item] = 1;
  }
  return (item) => passes[item] > 0;
});

export function clearFilter() {
  go({ only: [], range: null });
}
