// Lays a graph out from left to right. A node stands one column after the last node that needs it, so edges point
// right, except those that close a cycle. Each node hangs on one node of the column before it, and follows that
// node's order, so few edges cross.

import { groupBy, largestFirst, maxOf, sumOf } from "../base/lists.js";

/** Short columns are centred on this many rows at most, so that the first screen shows them. */
const CENTRED_ROWS = 9;

/**
 * The nodes that the root leads to, each before its successors unless they form a cycle.
 * @param {string} root
 * @param {(node: string) => string[]} successorsOf
 */
function topologicalOrder(root, successorsOf) {
  const seen = new Set();
  /** @type {string[]} */
  const order = [];
  /** @param {string} node */
  const visit = (node) => {
    if (seen.has(node)) return;
    seen.add(node);
    for (const next of successorsOf(node)) visit(next);
    order.unshift(node);
  };
  visit(root);
  return order;
}

/**
 * For each node, those whose longest way from the root ends with a step from it.
 * @param {string} root
 * @param {{ from: string, to: string }[]} edges
 */
function longestWayTree(root, edges) {
  const leaving = groupBy(edges, (edge) => edge.from);
  /** @param {string} node */
  const successorsOf = (node) => (leaving.get(node) ?? []).map((edge) => edge.to);
  const order = topologicalOrder(root, successorsOf);
  const ways = new Map(order.map((node, position) => [node, { node, position, parent: "", length: 0 }]));
  for (const { node, position, length } of ways.values()) {
    for (const way of successorsOf(node).flatMap((next) => ways.get(next) ?? [])) {
      if (way.position > position && way.length <= length) Object.assign(way, { parent: node, length: length + 1 });
    }
  }
  const branches = groupBy(ways.values(), (way) => way.parent);
  return (/** @type {string} */ node) => (branches.get(node) ?? []).map((way) => way.node);
}

/**
 * @param {string} root
 * @param {{ from: string, to: string }[]} edges Among a few hundred nodes at most.
 * @param {(node: string) => number} weightOf Heavier branches stand higher.
 * @returns {Map<string, { column: number, row: number }>} For the nodes that the root leads to.
 */
export function layOutGraph(root, edges, weightOf) {
  const childrenOf = longestWayTree(root, edges);
  /** @type {(node: string) => number} */
  const branchWeight = (node) => weightOf(node) + sumOf(childrenOf(node), branchWeight);
  const columns = [];
  for (
    let nodes = [root];
    nodes.length > 0;
    nodes = nodes.flatMap((node) => largestFirst(childrenOf(node), branchWeight))
  ) {
    columns.push(nodes);
  }
  const rows = Math.min(
    maxOf(columns, (nodes) => nodes.length),
    CENTRED_ROWS,
  );
  return new Map(
    columns.flatMap((nodes, column) => {
      const top = Math.max(Math.floor((rows - nodes.length) / 2), 0);
      return nodes.map((node, position) => [node, { column, row: top + position }]);
    }),
  );
}
