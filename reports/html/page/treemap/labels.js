// A tile's label is measured before it is drawn. A name wraps at its separators, and one that would be cut to a stub
// is left to the tooltip.

/** @import { Box } from "../base/dom.js" */
/** @import { Tile } from "./tree.js" */
import { el } from "../base/dom.js";
import { formatSize } from "../base/format.js";
import { kindLabel } from "../palette.js";

const LINE_HEIGHT = 15;
const LABEL_PADDING = 10;
const MOST_LINES = 3;
/** A name that is cut at this width still tells something. */
const TELLING_WIDTH = 58;
const TELLING_TITLE_WIDTH = 150;
const TEXT_RULER = document.createElement("canvas").getContext("2d");
const PAGE_FONT = getComputedStyle(document.body).fontFamily;

/** @param {string} text */
function textWidth(text, weight = 400) {
  if (!TEXT_RULER) return Infinity;
  TEXT_RULER.font = `${weight} 12px ${PAGE_FONT}`;
  return TEXT_RULER.measureText(text).width;
}

/**
 * @param {string} name
 * @param {number} room
 */
function wrappedName(name, room) {
  const lines = [""];
  for (const piece of name.split(/(?<=[^_][-_ ])|(?=\.)/)) {
    const last = lines.length - 1;
    if (!lines[last] || textWidth((lines[last] + piece).trimEnd()) <= room) lines[last] += piece;
    else lines.push(piece);
  }
  return lines;
}

/**
 * @param {Tile} tile
 * @param {Box} box
 */
export function blockLabel({ name, size, isFile, kind }, { width, height }) {
  const [room, rows] = [width - LABEL_PADDING, Math.floor((height - 4) / LINE_HEIGHT)];
  if (room < 24 || rows < 1) return [];
  const lines = wrappedName(name, room);
  const lastRow = Math.min(rows, MOST_LINES) - 1;
  if (lines.length > lastRow) lines.push(lines.splice(lastRow).join(""));
  if (width < TELLING_WIDTH && lines.some((line) => textWidth(line.trimEnd()) > room)) return [];
  const captions = [formatSize(size), ...(isFile && kind && kind !== "other" ? [kindLabel(kind)] : [])];
  const fitting = captions.slice(0, rows - lines.length).filter((caption) => textWidth(caption) <= room);
  return [...lines.map((line) => el("span.name", line)), ...fitting.map((caption) => el("span.size", caption))];
}

/**
 * @param {Tile} tile
 * @param {Box} box
 */
export function hasRoomForTitle({ name }, { width }) {
  return width >= TELLING_TITLE_WIDTH || textWidth(name, 600) <= width - LABEL_PADDING;
}

/**
 * @param {Tile} tile
 * @param {Box} box
 */
export function titleLabel({ name, size }, { width }) {
  const fitsSize = textWidth(`${name}  ${formatSize(size)}`, 600) <= width - LABEL_PADDING;
  return [el("span.name", name), ...(fitsSize ? [el("span.size", formatSize(size))] : [])];
}
