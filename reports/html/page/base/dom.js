/** @typedef {Node | string | false | null | undefined} Piece */
/** @typedef {Piece | Piece[] | Piece[][]} Content */
/** @typedef {Record<string, string | number | boolean | undefined | Record<string, string> | ((event: never) => void)>} Attributes */

/** Characters that would hide themselves or reorder the text around them. */
const INVISIBLE_CHARACTERS = /[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

/** @param {string} text */
function visibleText(text) {
  return text.replace(INVISIBLE_CHARACTERS, (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/**
 * @param {HTMLElement | SVGElement} element
 * @param {Attributes} attributes
 */
function setAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") {
      element.addEventListener(name.slice("on".length), /** @type {EventListener} */ (value));
    } else if (typeof value === "object") {
      for (const [property, setting] of Object.entries(value)) element.style.setProperty(property, setting);
    } else if (value !== undefined && (value !== false || name.startsWith("aria-"))) {
      element.setAttribute(name, String(value));
    }
  }
}

/**
 * @param {HTMLElement | SVGElement} element
 * @param {Content | Attributes} part
 */
function addPart(element, part) {
  if (!part) return;
  if (typeof part === "string") element.append(visibleText(part));
  else if (part instanceof Node) element.append(part);
  else if (Array.isArray(part)) for (const piece of part) addPart(element, piece);
  else setAttributes(element, part);
}

/**
 * Makes an element, as in `el("p.note", { title: "why", onclick: act }, "text", child)`. A string is always text.
 * @param {string} selector A tag, and its classes.
 * @param {...(Content | Attributes)} parts
 */
export function el(selector, ...parts) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length > 0) element.className = classes.join(" ");
  for (const part of parts) addPart(element, part);
  return element;
}

/**
 * @param {string} tag
 * @param {...(Content | Attributes)} parts
 */
export function svg(tag, ...parts) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const part of parts) addPart(element, part);
  return element;
}

/**
 * @param {HTMLElement} element
 * @param {Content} content
 */
export function fill(element, content) {
  element.replaceChildren();
  addPart(element, content);
}

/** @typedef {{ x: number, y: number, width: number, height: number }} Box */

/**
 * The style that puts an element at a box of its container.
 * @param {Box} box
 */
export function placeAt({ x, y, width, height }) {
  return { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` };
}
