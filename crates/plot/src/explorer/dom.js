// Making elements. Users' text only ever enters the page as text nodes and attribute values.

const SVG = "http://www.w3.org/2000/svg";

export const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 */
export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

/**
 * Appends an SVG element to `parent`, if there is one.
 * @param {Element | null} parent
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 */
export function shape(parent, tag, attributes, text = "") {
  const node = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  if (text) node.textContent = text;
  parent?.append(node);
  return node;
}

/** Text whose direction does not affect what is around it. */
export const isolated = (/** @type {string} */ text) => element("bdi", {}, text);

/** @type {(className: string, text: string) => HTMLElement} */
export const span = (className, text) => element("span", { className }, isolated(text));

/** @param {(Node | string)[]} cells */
export const tableRow = (...cells) => element("tr", {}, ...cells.map((cell) => element("td", {}, cell)));

/** @param {string} color */
export function swatch(color) {
  const node = element("span", { className: "swatch" });
  node.style.setProperty("--color", color);
  return node;
}
