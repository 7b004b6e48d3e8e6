// The squarified layout of Bruls, Huizing and van Wijk: lay a strip of boxes along the shorter side of what is left,
// and end the strip when one more box would make its worst box less square.

/** @import { Box } from "../base/dom.js" */
import { sumOf } from "../base/lists.js";

/**
 * Where the strip that begins at `start` ends, and its area.
 * @param {number[]} areas
 * @param {number} start
 * @param {number} side
 */
function nextStrip(areas, start, side) {
  let [end, area, worst] = [start, 0, Infinity];
  for (; end < areas.length; end++) {
    const thicknessSquared = ((area + areas[end]) / side) ** 2;
    const ratio = Math.max(areas[start] / thicknessSquared, thicknessSquared / areas[end]);
    if (ratio > worst) break;
    [area, worst] = [area + areas[end], ratio];
  }
  return { end, area };
}

/**
 * Rounds the edges, not the sizes, so that neighbours meet exactly.
 * @param {Box} box
 */
function onWholePixels({ x, y, width, height }) {
  const [left, top] = [Math.round(x), Math.round(y)];
  return { x: left, y: top, width: Math.round(x + width) - left, height: Math.round(y + height) - top };
}

/**
 * @param {number[]} sizes Positive, largest first.
 * @param {Box} bounds
 * @returns {Box[]} One for each size.
 */
export function squarify(sizes, bounds) {
  const scale = (bounds.width * bounds.height) / sumOf(sizes, (size) => size);
  const areas = sizes.map((size) => size * scale);
  /** @type {Box[]} */
  const boxes = [];
  let { x, y, width, height } = bounds;
  while (boxes.length < areas.length) {
    const upright = width >= height;
    const side = upright ? height : width;
    const strip = nextStrip(areas, boxes.length, side);
    const thickness = strip.area / side;
    let offset = 0;
    for (const area of areas.slice(boxes.length, strip.end)) {
      const length = area / thickness;
      if (upright) boxes.push({ x, y: y + offset, width: thickness, height: length });
      else boxes.push({ x: x + offset, y, width: length, height: thickness });
      offset += length;
    }
    if (upright) [x, width] = [x + thickness, width - thickness];
    else [y, height] = [y + thickness, height - thickness];
  }
  return boxes.map(onWholePixels);
}
