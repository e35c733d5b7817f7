// Saving a file, under a name that says what it holds.

import { data } from "#data";
import { element } from "#dom";

/** With four bytes a letter, two such parts stay within a file name's 255. */
const LONGEST_PART = 30;

/** @param {string} text */
function slug(text) {
  const words = text.match(/[\p{L}\p{M}\p{N}_+#]+/gu) ?? [];
  return Array.from(words.join("-")).slice(0, LONGEST_PART).join("").replace(/-$/, "");
}

/**
 * @param {Blob} blob
 * @param {string} subject What is saved, or "" for the whole map.
 * @param {string} ending
 */
export function download(blob, subject, ending) {
  const name = [data.title.replace(/\.[a-z]+(\.gz)?$/, ""), subject].map(slug).filter(Boolean).join("-") || "map";
  const link = element("a", { href: URL.createObjectURL(blob), download: `${name}.${ending}` });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
