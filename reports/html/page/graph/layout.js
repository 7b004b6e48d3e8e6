// Lays a graph out from left to right. A node stands one column after the last node that needs it, so edges point
// right; those that close a cycle are left out of that. Each node hangs on one node of the column before it, and
// that tree decides the rows, so no two nodes overlap.

import { groupBy, largestFirst } from "../base/lists.js";

/**
 * @typedef {object} Placement
 * @property {Map<string, { column: number, row: number }>} places Of the nodes that the root leads to.
 * @property {(from: string, to: string) => boolean} isEssential False for an edge that closes a cycle, or that a
 *   longer way implies.
 */

/**
 * Each node before those that it leads to, and the edges that agree with that order.
 * @param {string} root
 * @param {{ from: string, to: string }[]} edges
 */
function withoutCycles(root, edges) {
  const leaving = groupBy(edges, (edge) => edge.from);
  /** @type {Map<string, string[]>} */
  const successors = new Map();
  /** @type {Set<string>} */
  const finished = new Set();
  /** @param {string} node */
  const visit = (node) => {
    /** @type {string[]} */
    const kept = [];
    successors.set(node, kept);
    for (const { to } of leaving.get(node) ?? []) {
      if (!successors.has(to)) visit(to);
      if (finished.has(to)) kept.push(to);
    }
    finished.add(node);
  };
  visit(root);
  return { order: [...finished].reverse(), successors: (/** @type {string} */ node) => successors.get(node) ?? [] };
}

/** @typedef {ReturnType<typeof withoutCycles>} Acyclic */

/** @param {Acyclic} graph */
function longestWays({ order, successors }) {
  const ways = new Map(order.map((node) => [node, { node, parent: "", column: 0 }]));
  for (const [node, { column }] of ways) {
    for (const next of successors(node)) {
      const way = ways.get(next);
      if (way && way.column <= column) Object.assign(way, { parent: node, column: column + 1 });
    }
  }
  return [...ways.values()];
}

/**
 * For each node, those that lie two or more edges away.
 * @param {Acyclic} graph
 */
function distantNodes({ order, successors }) {
  /** @type {Map<string, Set<string>>} */
  const distant = new Map();
  for (const node of [...order].reverse()) {
    distant.set(node, new Set(successors(node).flatMap((next) => [...successors(next), ...(distant.get(next) ?? [])])));
  }
  return distant;
}

/**
 * @param {string} root
 * @param {{ from: string, to: string }[]} edges Among a few hundred nodes at most.
 * @param {(node: string) => number} weightOf Heavier branches stand higher.
 * @returns {Placement}
 */
export function layOutGraph(root, edges, weightOf) {
  const graph = withoutCycles(root, edges);
  const ways = longestWays(graph);
  const branches = groupBy(ways, (way) => way.parent);
  /** @type {(node: string) => number} */
  const branchWeight = (node) =>
    (branches.get(node) ?? []).reduce((sum, way) => sum + branchWeight(way.node), weightOf(node));
  const weights = new Map(ways.map(({ node }) => [node, branchWeight(node)]));

  /** @type {Placement["places"]} */
  const places = new Map();
  /** @type {number[]} The first free row of each column. */
  const freeRows = [];
  /** @type {(node: string, column: number, parentRow: number) => void} */
  const place = (node, column, parentRow) => {
    const children = largestFirst(branches.get(node) ?? [], (way) => weights.get(way.node) ?? 0);
    const row = Math.max(parentRow, freeRows[column] ?? 0, children.length > 0 ? (freeRows[column + 1] ?? 0) : 0);
    freeRows[column] = row + 1;
    places.set(node, { column, row });
    for (const child of children) place(child.node, column + 1, row);
  };
  place(root, 0, 0);

  const distant = distantNodes(graph);
  return { places, isEssential: (from, to) => graph.successors(from).includes(to) && !distant.get(from)?.has(to) };
}
