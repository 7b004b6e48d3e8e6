#include "analyzer/graph/chains.hpp"

#include <algorithm>
#include <compare>
#include <functional>
#include <queue>
#include <ranges>

namespace dllscope::graph {
namespace {

/// A chain, by its last edge. The better one compares less; of equals, that whose edge ran first.
struct Chain {
  Certainty certainty = Certainty::certain;
  std::uint32_t length = 0;
  std::uint32_t last_edge = 0;

  friend auto operator<=>(const Chain&, const Chain&) = default;
};

}  // namespace

Load with_chains(Load load) {
  if (load.nodes.empty()) return load;
  std::vector<std::vector<std::uint32_t>> leaving(load.nodes.size());
  for (std::uint32_t edge = 0; edge < load.edges.size(); ++edge) leaving[load.edges[edge].from].push_back(edge);

  std::vector<bool> settled(load.nodes.size(), false);
  std::priority_queue<Chain, std::vector<Chain>, std::greater<>> pending;
  const auto settle = [&](NodeId node, const Chain& chain) {
    settled[node] = true;
    load.nodes[node].reached_by = chain.last_edge;
    for (const std::uint32_t position : leaving[node]) {
      const Edge& edge = load.edges[position];
      if (!settled[edge.to]) pending.push({std::max(chain.certainty, edge.certainty), chain.length + 1, position});
    }
  };
  settle(statement_node, {});
  while (!pending.empty()) {
    const Chain best = pending.top();
    pending.pop();
    const NodeId node = load.edges[best.last_edge].to;
    if (!settled[node]) settle(node, best);
  }
  return load;
}

std::vector<std::uint32_t> chain_lengths(const Load& load) {
  std::vector<std::uint32_t> lengths(load.nodes.size(), 0);
  const auto above = [&](NodeId node) { return load.edges[load.nodes[node].reached_by].from; };
  for (NodeId node = 1; node < load.nodes.size(); ++node) {
    std::vector<NodeId> unmeasured;
    for (NodeId step = node; step != statement_node && lengths[step] == 0; step = above(step))
      unmeasured.push_back(step);
    for (const NodeId step : std::views::reverse(unmeasured)) lengths[step] = lengths[above(step)] + 1;
  }
  return lengths;
}

}  // namespace dllscope::graph
