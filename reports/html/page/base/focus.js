// The page draws itself anew on each change. An element's `data-key` finds its successor, which takes over the focus
// or the scroll position.

const FRAME_MARGIN = 8;

/** @param {string} key */
export function elementWithKey(key) {
  const element = document.querySelector(`[data-key="${CSS.escape(key)}"]`);
  return element instanceof HTMLElement ? element : undefined;
}

/**
 * Scrolls a frame sideways until its selected element shows.
 * @param {Element} frame
 */
function revealSelection(frame) {
  const selected = frame.querySelector("[aria-current=true]")?.getBoundingClientRect();
  if (!selected) return;
  const { left, right } = frame.getBoundingClientRect();
  frame.scrollLeft +=
    Math.max(selected.right + FRAME_MARGIN - right, 0) + Math.min(selected.left - FRAME_MARGIN - left, 0);
}

/** @param {() => void} redraw */
export function keepingPlace(redraw) {
  const focused = document.activeElement;
  const region = focused?.closest("[data-region]");
  const scrolled = [...document.querySelectorAll(".scrolls[data-key]")].map((element) => ({
    key: element.getAttribute("data-key") ?? "",
    position: { left: element.scrollLeft, top: element.scrollTop },
  }));
  const pageOffset = scrollY;
  redraw();
  scrollTo({ top: pageOffset });
  for (const { key, position } of scrolled) elementWithKey(key)?.scrollTo(position);
  for (const frame of document.querySelectorAll(".scrolls")) revealSelection(frame);
  if (!focused || focused.isConnected) return;
  const successor = elementWithKey(focused.getAttribute("data-key") ?? "") ?? region?.querySelector("[tabindex='0']");
  const target = successor ?? region;
  if (target instanceof HTMLElement) target.focus({ preventScroll: true });
}

/** @type {Record<string, [number, number] | undefined>} */
const ARROW_DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * How far one top left corner lies from another in a direction. Straying sideways counts double.
 * @param {DOMRect} from
 * @param {DOMRect} to
 * @param {[number, number]} direction
 */
function distanceAhead(from, to, [right, down]) {
  const [across, along] = [to.left - from.left, to.top - from.top];
  const ahead = across * right + along * down;
  const sideways = Math.abs(across * down + along * right);
  return ahead > 0 && ahead * 8 >= sideways ? ahead + 2 * sideways : Infinity;
}

/**
 * Makes some elements one stop of the Tab key, among which the arrow keys move by position.
 * @param {HTMLElement} container
 * @param {HTMLElement[]} items
 */
export function moveByArrows(container, items) {
  /** @param {EventTarget | null | undefined} stop */
  const makeStop = (stop) => {
    for (const item of items) item.tabIndex = item === stop ? 0 : -1;
  };
  makeStop(items.find((item) => item.matches("[aria-current=true], [aria-selected=true]")) ?? items[0]);
  container.addEventListener("focusin", ({ target }) => items.some((item) => item === target) && makeStop(target));
  container.addEventListener("keydown", (event) => {
    const direction = ARROW_DIRECTIONS[event.key];
    if (!direction || event.altKey || !(event.target instanceof HTMLElement)) return;
    event.preventDefault();
    const from = event.target.getBoundingClientRect();
    const distances = items.map((item) => distanceAhead(from, item.getBoundingClientRect(), direction));
    const nearest = Math.min(...distances);
    if (nearest < Infinity) items[distances.indexOf(nearest)].focus();
  });
}
