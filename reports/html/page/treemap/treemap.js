// Draws a tree of tiles. A tile with room shows its children under a title. One without is a block, striped in the
// colours of what it holds.

/** @import { Box } from "../base/dom.js" */
/** @import { Category } from "../palette.js" */
/** @import { Tile } from "./tree.js" */
import { el, placeAt } from "../base/dom.js";
import { moveByArrows } from "../base/focus.js";
import { formatShare, formatSize, percentOf, shortPath } from "../base/format.js";
import { groupBy, largestFirst, sumOf } from "../base/lists.js";
import { withTooltip } from "../base/tooltip.js";
import { swatch } from "../widgets.js";
import { blockLabel, hasRoomForTitle, titleLabel } from "./labels.js";
import { squarify } from "./squarify.js";
import { leavesOf } from "./tree.js";

/**
 * @typedef {object} TreemapOptions
 * @property {Category[]} categories
 * @property {(leaf: Tile) => string} paintOf
 * @property {(leaf: Tile) => boolean} isFaded
 * @property {boolean} showsSections
 * @property {string} selected A path.
 * @property {(tile: Tile) => void} activate
 * @property {(tile: Tile) => string} hintFor What a click does.
 */

const TITLE_HEIGHT = 20;
const AREA_PER_CHILD = 160;

/**
 * @param {Tile[]} leaves
 * @param {TreemapOptions} options
 */
function paintShares(leaves, { paintOf }) {
  const groups = [...groupBy(leaves, paintOf)];
  const shares = groups.map(([paint, members]) => ({ paint, size: sumOf(members, (leaf) => leaf.size) }));
  return largestFirst(shares, (share) => share.size);
}

/**
 * @param {{ paint: string, size: number }[]} shares
 * @param {number} whole
 */
function stripes(shares, whole) {
  let end = 0;
  const stops = shares.map(({ paint, size }) => {
    end += size;
    return `var(--${paint}) 0 ${percentOf(end, whole)}`;
  });
  return shares.length > 1 ? { "background-image": `linear-gradient(${stops.join(", ")})` } : {};
}

/**
 * @param {Tile} tile
 * @param {Tile} root
 * @param {TreemapOptions} options
 */
function describeTile(tile, root, options) {
  const shares = paintShares(leavesOf(tile), options).map(({ paint, size }) => {
    const label = options.categories.find((category) => category.paint === paint)?.label;
    return el("p.share", el("span.keyed", swatch(paint), label), el("span.amount", formatSize(size)));
  });
  return [
    el("strong", tile.name),
    el("p.muted", tile.path && shortPath(tile.path)),
    el("p", `${formatSize(tile.size)}, ${formatShare(tile.size, root.size)} of this view`),
    ...shares,
    el("p.muted", options.hintFor(tile)),
  ];
}

/**
 * @param {Tile} tile
 * @param {Box} box
 * @param {TreemapOptions} options
 */
function isWorthOpening(tile, box, { showsSections }) {
  const { path, isFile, size, children } = tile;
  if (children.length === 0 || box.width * box.height < children.length * AREA_PER_CHILD) return false;
  if (path && (!showsSections || (!isFile && children[0].size > 0.95 * size))) return false;
  return Math.min(box.width, box.height) >= (path ? 80 : 56) && hasRoomForTitle(tile, box);
}

/**
 * @param {Tile} tile
 * @param {Box} box
 * @param {Tile} root
 * @param {TreemapOptions} options
 * @returns {HTMLElement}
 */
function drawTile(tile, box, root, options) {
  const leaves = leavesOf(tile);
  const shares = paintShares(leaves, options);
  const isSelected = Boolean(tile.isFile) && tile.path === options.selected;
  const button = el(
    "button",
    withTooltip(() => describeTile(tile, root, options)),
    {
      "aria-label": `${tile.name}, ${formatSize(tile.size)}`,
      "aria-current": isSelected,
      "data-key": `tile ${tile.key}`,
      onclick: () => options.activate(tile),
    },
  );
  const element = el("div.tile", { style: placeAt(box) }, button);
  element.classList.toggle("selected", isSelected);
  if (isWorthOpening(tile, box, options)) {
    element.classList.add("open", tile.path ? "in-file" : "group");
    button.append(...titleLabel(tile, box));
    const inner = { x: 2, y: TITLE_HEIGHT, width: box.width - 5, height: box.height - TITLE_HEIGHT - 3 };
    element.append(...drawChildren(tile, inner, root, options));
  } else {
    element.classList.add("block", `paint-${shares[0].paint}`);
    element.classList.toggle("mixed", shares[0].size < 0.9 * tile.size);
    if (!tile.path)
      element.classList.toggle(
        "selected",
        leaves.some(({ path }) => path === options.selected),
      );
    element.classList.toggle("faded", leaves.every(options.isFaded));
    Object.assign(button.style, stripes(shares, tile.size));
    button.append(...blockLabel(tile, box));
  }
  return element;
}

/**
 * @param {Tile} tile
 * @param {Box} bounds
 * @param {Tile} root
 * @param {TreemapOptions} options
 */
function drawChildren({ children }, bounds, root, options) {
  const sizes = children.map((child) => child.size);
  return squarify(sizes, bounds).flatMap((box, position) =>
    box.width >= 2 && box.height >= 2 ? drawTile(children[position], box, root, options) : [],
  );
}

/**
 * @param {HTMLElement} container Empty, and in the page, since its size matters.
 * @param {Tile} root
 * @param {TreemapOptions} options
 */
export function drawTreemap(container, root, options) {
  const bounds = { x: 0, y: 0, width: container.clientWidth, height: container.clientHeight };
  container.append(...drawChildren(root, bounds, root, options));
  moveByArrows(container, [...container.querySelectorAll("button")]);
}
