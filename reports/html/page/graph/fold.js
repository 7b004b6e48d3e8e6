// An import runs thousands of modules and may map hundreds of binaries. The graph gives a node to each large binary,
// and folds the small ones, with the Python modules, into one node for their package.

/** @import { State } from "../base/state.js" */
/** @import { Edge, Load } from "../document.js" */
/** @import { Scene } from "../scene.js" */
import { fileName, folderOf, shortPath } from "../base/format.js";
import { groupBy, largestFirst, sumOf } from "../base/lists.js";

/**
 * @typedef {object} GraphNode
 * @property {string} key
 * @property {"statement" | "package" | "binary" | "missing"} role
 * @property {string} name
 * @property {string[]} paths The binaries that it stands for.
 * @property {number} size
 */

/** @typedef {{ from: string, to: string, kind: string }} GraphEdge */

const MOST_LARGE_BINARIES = 20;
const LARGE_SHARE = 0.01;
const MOST_UNFOLDED = 200;
const MOST_PACKAGES = 40;
export const STATEMENT_KEY = "statement";

/**
 * "numpy" for numpy/core/x.py and numpy.libs/y.dll, and the folder for a file outside site-packages.
 * @param {string} path
 */
export function packageOf(path) {
  const short = shortPath(path);
  if (short === path && /^(lib|dlls)\//i.test(path)) return "standard library";
  if (short === path && /^library\//i.test(path)) return folderOf(path);
  return short.split("/")[0].split(".")[0];
}

/**
 * @param {Scene} scene
 * @param {State} state
 * @param {Load} load
 */
function binariesShownAlone({ importPath, sizeOf }, state, load) {
  const bySize = largestFirst(importPath, sizeOf);
  const large = bySize.filter(
    (path) => bySize.length <= MOST_LARGE_BINARIES || sizeOf(path) >= load.size * LARGE_SHARE,
  );
  const unfolded = bySize.filter((path) => packageOf(path) === state.unfold);
  return new Set([...large.slice(0, MOST_LARGE_BINARIES), ...unfolded.slice(0, MOST_UNFOLDED), state.file]);
}

/**
 * The heaviest packages, and those on the way to a binary. Others would only crowd the picture.
 * @param {Scene} scene
 * @param {Load} load
 */
function notablePackages({ importPath, images, sizeOf }, load) {
  const packages = largestFirst(groupBy(importPath, packageOf), ([, paths]) => sumOf(paths, sizeOf));
  const chains = importPath.flatMap((path) => images.get(path)?.chain ?? []);
  const onTheWay = [...new Set(chains)].map((step) => packageOf(load.edges[step].to));
  return new Set([...new Set([...packages.map(([name]) => name), ...onTheWay])].slice(0, MOST_PACKAGES));
}

/** @param {Edge} edge */
export function leadsOutside({ supplier = "environment" }) {
  return supplier !== "environment";
}

/**
 * @param {Scene} scene
 * @param {State} state
 * @param {Load} load
 */
export function foldGraph(scene, state, load) {
  const alone = binariesShownAlone(scene, state, load);
  const notable = notablePackages(scene, load);
  /** @type {Map<string, GraphNode>} */
  const nodes = new Map();
  /** @type {(key: string, role: GraphNode["role"], name: string) => GraphNode} */
  const node = (key, role, name) => {
    const found = nodes.get(key) ?? { key, role, name, paths: [], size: 0 };
    nodes.set(key, found);
    return found;
  };
  /** @param {string} path */
  const nodeOf = (path) => {
    if (path === load.statement) return node(STATEMENT_KEY, "statement", path);
    if (alone.has(path) && scene.images.has(path)) return node(`binary ${path}`, "binary", fileName(path));
    const name = notable.has(packageOf(path)) ? packageOf(path) : "other packages";
    return node(`package ${name}`, "package", name);
  };
  nodeOf(load.statement);
  for (const path of scene.importPath) {
    nodeOf(path).paths.push(path);
    nodeOf(path).size += scene.sizeOf(path);
  }

  /** @type {Map<string, GraphEdge>} */
  const edges = new Map();
  for (const edge of load.edges) {
    const missing = edge.supplier === "missing";
    if (edge.certainty === "possible" || (leadsOutside(edge) && !missing)) continue;
    const from = nodeOf(edge.from).key;
    const to = (missing ? node(`missing ${edge.to}`, "missing", edge.to) : nodeOf(edge.to)).key;
    if (from !== to && !edges.has(`${from}\n${to}`)) edges.set(`${from}\n${to}`, { from, to, kind: edge.kind });
  }
  return withoutDeadEnds(nodes, [...edges.values()]);
}

/**
 * Drops the node of the lesser packages if it holds no binary and nothing hangs on it alone.
 * @param {Map<string, GraphNode>} nodes
 * @param {GraphEdge[]} edges
 */
function withoutDeadEnds(nodes, edges) {
  const rest = nodes.get("package other packages");
  if (!rest || rest.paths.length > 0) return { nodes, edges };
  const kept = edges.filter(({ from, to }) => from !== rest.key && to !== rest.key);
  const reached = new Set([STATEMENT_KEY, rest.key, ...kept.map(({ to }) => to)]);
  return { nodes, edges: edges.every(({ to }) => reached.has(to)) ? kept : edges };
}
