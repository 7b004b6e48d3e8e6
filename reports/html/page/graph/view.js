/** @import { Box } from "../base/dom.js" */
/** @import { State } from "../base/state.js" */
/** @import { Load } from "../document.js" */
/** @import { Scene } from "../scene.js" */
/** @import { GraphEdge, GraphNode } from "./fold.js" */
import { el, fill, placeAt, svg } from "../base/dom.js";
import { moveByArrows } from "../base/focus.js";
import { formatCount, formatSize } from "../base/format.js";
import { groupBy, maxOf } from "../base/lists.js";
import { changeState, matchesSearch } from "../base/state.js";
import { emptyNote, meter, stateLink } from "../widgets.js";
import { foldGraph, packageOf, STATEMENT_KEY } from "./fold.js";
import { layOutGraph } from "./layout.js";

const NODE_HEIGHT = 42;
const ROW_HEIGHT = 56;
const NODE_WIDTHS = { least: 148, most: 230 };
/** The gap between two columns, as a share of their width. */
const GAP_SHARE = 0.3;

const EDGE_STYLES = [
  { style: "python", label: "Python import", kinds: ["python-import"] },
  { style: "linked", label: "Linked", kinds: ["import-table", "forwarder", "delay-import"] },
  { style: "by-name", label: "Loaded by name", kinds: ["ctypes", "runtime-load"] },
];

/** @type {Record<string, string | undefined>} */
const OUTSIDE_SUPPLIERS = {
  redistributable: "From the Visual C++ redistributable",
  driver: "From a driver",
  assumed: "Assumed to be on the machine",
  unscanned: "From requirements outside the scan",
};

/**
 * @param {GraphNode} node
 * @param {State} state
 * @returns {Partial<State>} What a click does.
 */
function clickOnNode({ role, name, paths }, state) {
  if (role === "statement") return { file: "", unfold: "" };
  if (role === "package") return { unfold: state.unfold === name ? "" : name };
  return { file: paths[0] ?? name };
}

/**
 * @param {GraphNode} node
 * @param {Load} load
 */
function nodeCaption({ role, paths, size }, load) {
  if (role === "statement") return formatSize(load.size);
  if (role === "missing") return "not found";
  if (role === "binary") return `${formatSize(size)} · ${packageOf(paths[0])}`;
  return paths.length > 0 ? `${formatSize(size)} · ${formatCount(paths.length, "file")}` : "Python code";
}

/**
 * @param {GraphNode} node
 * @param {Load} load
 * @param {State} state
 * @param {number} largest
 */
function drawNode(node, load, state, largest) {
  const { key, role, name, paths, size } = node;
  const changes = clickOnNode(node, state);
  const element = el(
    `button.node.${role}`,
    { title: role === "binary" ? paths[0] : name, "data-key": key, onclick: () => changeState(changes) },
    role === "package" ? { "aria-expanded": state.unfold === name } : {},
    { "aria-current": Boolean(state.file) && changes.file === state.file },
    el("span.clipped", name),
    el("span.clipped.caption", nodeCaption(node, load)),
    size > 0 && meter([["import-path", size]], largest),
  );
  element.classList.toggle("foldable", role === "package" && (paths.length > 0 || state.unfold === name));
  element.classList.toggle("faded", !matchesSearch(state.search, name, paths.join("\n")));
  return element;
}

/**
 * @param {GraphEdge} edge
 * @param {Box} from
 * @param {Box} to
 */
function drawEdge({ kind, essential }, from, to) {
  const gap = from.width * GAP_SHARE;
  const [startX, startY] = [from.x + from.width, from.y + from.height / 2];
  const [endX, endY] = [to.x, to.y + to.height / 2];
  // An edge that skips columns runs between two rows, so that it does not seem to end at the nodes on its way.
  const lane = endY + (endY > startY ? -ROW_HEIGHT : ROW_HEIGHT) / 2;
  /** @type {(x: number, fromY: number, toY: number) => string} */
  const bend = (x, fromY, toY) => `C${x + gap / 2} ${fromY} ${x + gap / 2} ${toY} ${x + gap} ${toY}`;
  const route =
    Math.abs(endX - startX - gap) < 1
      ? bend(startX, startY, endY)
      : `${bend(startX, startY, lane)}H${endX - gap}${bend(endX - gap, lane, endY)}`;
  const style = EDGE_STYLES.find(({ kinds }) => kinds.includes(kind))?.style;
  return svg("path", { class: `edge ${style} ${essential ? "" : "lesser"}`, d: `M${startX} ${startY}${route}` });
}

/**
 * @param {Map<string, { column: number, row: number }>} places
 * @param {number} room
 */
function nodeBoxes(places, room) {
  const columns = maxOf(places.values(), ({ column }) => column) + 1;
  const fitting = Math.floor(room / (columns + (columns - 1) * GAP_SHARE));
  const width = Math.min(Math.max(fitting, NODE_WIDTHS.least), NODE_WIDTHS.most);
  return new Map(
    [...places].map(([key, { column, row }]) => [
      key,
      { x: Math.round(column * width * (1 + GAP_SHARE)), y: row * ROW_HEIGHT, width, height: NODE_HEIGHT },
    ]),
  );
}

/**
 * Brings out the edges of the node under the pointer, or else of the selected one.
 * @param {HTMLElement[]} buttons
 * @param {{ edge: GraphEdge, line: SVGElement }[]} lines
 */
function highlightEdges(buttons, lines) {
  /** @param {HTMLElement} [button] */
  const highlight = (button) => {
    const key = button?.dataset.key;
    for (const { edge, line } of lines) line.classList.toggle("near", edge.from === key || edge.to === key);
  };
  const selected = buttons.find((button) => button.matches("[aria-current=true]"));
  for (const button of buttons) {
    for (const event of ["pointerenter", "focus"]) button.addEventListener(event, () => highlight(button));
    for (const event of ["pointerleave", "blur"]) button.addEventListener(event, () => highlight(selected));
  }
  highlight(selected);
}

/**
 * @param {Scene} scene
 * @param {State} state
 * @param {Load} load
 * @param {number} room
 */
function drawGraph(scene, state, load, room) {
  const { nodes, edges } = foldGraph(scene, state, load);
  const essential = edges.filter((edge) => edge.essential);
  const boxes = nodeBoxes(
    layOutGraph(STATEMENT_KEY, essential, (key) => nodes.get(key)?.size ?? 0),
    room,
  );
  const lines = edges.flatMap((edge) => {
    const [from, to] = [boxes.get(edge.from), boxes.get(edge.to)];
    return from && to ? { edge, line: drawEdge(edge, from, to) } : [];
  });
  const largest = maxOf(nodes.values(), (node) => node.size);
  const buttons = [...boxes].flatMap(([key, box]) => {
    const node = nodes.get(key);
    if (!node) return [];
    const button = drawNode(node, load, state, largest);
    Object.assign(button.style, placeAt(box));
    return button;
  });
  highlightEdges(buttons, lines);

  const width = maxOf(boxes.values(), (box) => box.x + box.width);
  const height = maxOf(boxes.values(), (box) => box.y + box.height);
  const drawing = svg(
    "svg",
    { width, height, "aria-hidden": true },
    lines.map(({ line }) => line),
  );
  const graph = el("div.graph", { style: { width: `${width}px`, height: `${height}px` } }, drawing, buttons);
  moveByArrows(graph, buttons);
  return graph;
}

function edgeLegend() {
  const samples = EDGE_STYLES.map(({ style, label }) => {
    const sample = svg("svg", { width: 22, height: 8 }, svg("path", { class: `edge ${style}`, d: "M0 4H22" }));
    return el("li.keyed", sample, label);
  });
  return el("ul.legend", samples);
}

/** @param {Load} load */
function outsideNotes(load) {
  return [...groupBy(load.edges, ({ supplier = "" }) => OUTSIDE_SUPPLIERS[supplier])].map(([title, edges]) => {
    const names = [...new Set(edges.map(({ to }) => to.toLowerCase()))];
    return title && el("p.muted.small", el("b", `${title}: `), names.join(", "));
  });
}

/**
 * @param {HTMLElement} panel
 * @param {Scene} scene
 * @param {State} state
 */
export function drawGraphView(panel, scene, state) {
  const { load } = scene;
  if (!load || (scene.importPath.length === 0 && !load.fails)) {
    return fill(panel, emptyNote("No binary is on the import path"));
  }
  const caption = state.unfold
    ? stateLink("a", { unfold: "" }, `Fold ${state.unfold} again`)
    : el(
        "span.muted",
        "Small files are folded into their package: click one to unfold it. Point at a node for all its edges.",
      );
  const frame = el("div.scrolls.graph-frame", { "data-key": "graph", tabindex: -1 });
  fill(panel, [el("div.toolbar", el("p.grows", caption), edgeLegend()), frame, ...outsideNotes(load)]);
  frame.append(drawGraph(scene, state, load, frame.clientWidth - 8));
}
