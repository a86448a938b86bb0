// Making elements. Text only ever enters the page through these, as text nodes, so none of it can become markup.

/** @typedef {Node | string | null | undefined | false} Child */

/**
 * @param {Element} parent
 * @param {Child[]} children
 */
export function fill(parent, children) {
  parent.replaceChildren();
  for (const child of children) {
    if (child) parent.append(child);
  }
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} classes
 * @param {Child[] | string} [content]
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, classes, content = []) {
  const made = document.createElement(tag);
  if (classes) made.className = classes;
  fill(made, typeof content === "string" ? [content] : content);
  return made;
}

/** @type {(classes: string, content: Child[] | string) => HTMLElement} */
export const span = (classes, content) => element("span", classes, content);

/** @type {(classes: string, content: Child[] | string, action: () => void) => HTMLButtonElement} */
export const button = (classes, content, action) =>
  Object.assign(element("button", classes, content), { type: "button", onclick: action });

/** @type {<Made extends HTMLElement>(made: Made, title: string) => Made} */
export const titled = (made, title) => Object.assign(made, { title });

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {Child[]} [children]
 */
export function shape(tag, attributes, children = []) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  fill(made, children);
  return made;
}

/**
 * An element that index.html is sure to have.
 * @param {string} selector
 * @returns {HTMLElement}
 */
export function part(selector) {
  const found = document.querySelector(selector);
  if (!(found instanceof HTMLElement)) throw new Error(`the page has no ${selector}`);
  return found;
}

/** @type {(message: string) => HTMLElement} */
export const emptiness = (message) => element("p", "empty", message);

/** @type {(number: number, noun: string) => string} */
export const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

/** @type {(path: string) => string} */
export const baseName = (path) => path.slice(path.lastIndexOf("/") + 1);

/** @type {(path: string) => HTMLElement} */
export const fileName = (path) => titled(span("file", baseName(path)), path);

/** @type {(text: string, most: number) => string} */
export const clipped = (text, most) => (text.length > most ? `${text.slice(0, most - 1)}…` : text);

/**
 * @template Item, Key
 * @param {Iterable<Item>} items
 * @param {(item: Item) => Key} keyOf
 * @returns {Map<Key, Item[]>}
 */
export function grouped(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}
