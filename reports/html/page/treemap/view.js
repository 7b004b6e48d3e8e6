/** @import { State } from "../base/state.js" */
/** @import { Scene } from "../scene.js" */
/** @import { Measure, Tile } from "./tree.js" */
import { el, fill } from "../base/dom.js";
import { elementWithKey } from "../base/focus.js";
import { formatSize } from "../base/format.js";
import { changeState, matchesSearch } from "../base/state.js";
import { KIND_FAMILIES, kindPaint, REACHES } from "../palette.js";
import { emptyNote, legend, stateLink, switcher } from "../widgets.js";
import { leavesOf, trailTo, treeOf } from "./tree.js";
import { drawTreemap } from "./treemap.js";

/** @type {{ value: string, label: string, measure: Measure }[]} */
const MEASURES = [
  { value: "", label: "Disk", measure: (sizes) => sizes.size },
  { value: "mapped", label: "Mapped", measure: (sizes) => sizes.mapped_size ?? 0 },
  { value: "download", label: "Download", measure: (sizes) => sizes.download_size ?? 0 },
];

const COLOURINGS = [
  { value: "", label: "Reach" },
  { value: "kind", label: "Kind" },
];

/** @type {{ scene: Scene, measure: Measure, tree: Tile } | undefined} */
let latestTree;

/**
 * @param {Scene} scene
 * @param {Measure} measure
 */
function environmentTree(scene, measure) {
  if (latestTree?.scene !== scene || latestTree.measure !== measure) {
    latestTree = { scene, measure, tree: treeOf("Everything", scene.contents, measure) };
  }
  return latestTree.tree;
}

/** @param {Tile[]} trail */
function breadcrumbs(trail) {
  const shown = trail[trail.length - 1];
  const ancestors = trail.slice(0, -1).map(({ key, name }) => el("li", stateLink("a", { zoom: key }, name)));
  const last = el("li", el("strong", shown.name), " ", el("span.muted", formatSize(shown.size)));
  return el("nav.breadcrumbs", { "aria-label": "Zoom" }, el("ol", ancestors, last));
}

/**
 * A click selects a file, and a second one zooms into it.
 * @param {Tile} tile
 * @param {State} state
 * @returns {{ hint: string, changes?: Partial<State> }}
 */
function clickOn(tile, state) {
  if (tile.path && tile.path !== state.file) return { hint: "Click for details", changes: { file: tile.path } };
  return tile.children.length > 0 ? { hint: "Click to zoom in", changes: { zoom: tile.key } } : { hint: "" };
}

/**
 * @param {Scene} scene
 * @param {State} state
 */
function colouring(scene, state) {
  /** @type {(leaf: Tile) => string} */
  const paintOf = (leaf) => (state.colour === "kind" ? kindPaint(leaf.kind ?? "") : scene.reachOf(leaf.path ?? ""));
  return { paintOf, categories: state.colour === "kind" ? KIND_FAMILIES : REACHES };
}

/**
 * Lets the map grow out of the tile that was zoomed into.
 * @param {HTMLElement} map
 * @param {DOMRect | undefined} origin
 */
function growFrom(map, origin) {
  if (!origin || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  const { x, y, width, height } = map.getBoundingClientRect();
  const start = `translate(${origin.x - x}px, ${origin.y - y}px) scale(${origin.width / width}, ${origin.height / height})`;
  map.animate({ transform: [start, "none"], transformOrigin: ["0 0", "0 0"] }, { duration: 200, easing: "ease-out" });
}

/**
 * @param {HTMLElement} panel
 * @param {Scene} scene
 * @param {State} state
 */
export function drawMapView(panel, scene, state) {
  const measures = MEASURES.filter(({ measure }) => scene.contents.some(measure));
  const chosen = measures.find(({ value }) => value === state.size) ?? MEASURES[0];
  const tree = environmentTree(scene, chosen.measure);
  if (tree.size === 0) return fill(panel, emptyNote("There are no bytes to draw"));
  const found = trailTo(tree, state.zoom).filter((tile) => tile.children.length > 0);
  const trail = found.length > 0 ? found : [tree];
  const root = trail[trail.length - 1];

  const { paintOf, categories } = colouring(scene, state);
  const paints = new Set(leavesOf(root).map(paintOf));
  const map = el("div.treemap", { role: "group", "aria-label": "Treemap" });
  map.addEventListener("keydown", (event) => {
    if (event.key === "Backspace" && trail.length > 1) changeState({ zoom: trail[trail.length - 2].key });
  });
  const origin = elementWithKey(`tile ${root.key}`)?.parentElement?.getBoundingClientRect();
  fill(panel, [
    el(
      "div.toolbar",
      breadcrumbs(trail),
      switcher("Colour", "colour", COLOURINGS, categories === REACHES ? "" : "kind"),
      switcher("Size", "size", measures, chosen.value),
    ),
    map,
    legend(categories.filter(({ paint }) => paints.has(paint))),
  ]);
  drawTreemap(map, root, {
    categories,
    paintOf,
    isFaded: ({ path = "", name }) =>
      !matchesSearch(state.search, path, name, scene.binaries.get(path)?.distribution ?? ""),
    showsSections: categories !== REACHES || trail.length > 1,
    selected: state.file,
    hintFor: (tile) => clickOn(tile, state).hint,
    activate: (tile) => {
      const { changes } = clickOn(tile, state);
      if (changes) changeState(changes);
    },
  });
  growFrom(map, origin);
}
