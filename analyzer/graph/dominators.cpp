// Lengauer and Tarjan's algorithm with path compression, in O(edges log nodes). The input decides how deep the graph
// is, so nothing here recurses. Inside, a node goes by its number in a depth-first walk.
#include "analyzer/graph/dominators.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>
#include <utility>

namespace dllscope::graph {
namespace {

using Number = std::uint32_t;
constexpr Number no_number = std::numeric_limits<Number>::max();

struct DepthFirstWalk {
  std::vector<NodeId> nodes;
  std::vector<Number> parents;
  std::vector<std::vector<Number>> predecessors;
};

DepthFirstWalk walk_depth_first(const Load& load, const EdgeFilter& follows) {
  std::vector<std::vector<NodeId>> successors(load.nodes.size());
  for (const Edge& edge : load.edges) {
    if (follows(edge)) successors[edge.from].push_back(edge.to);
  }
  DepthFirstWalk walk;
  std::vector<Number> numbers(load.nodes.size(), no_number);
  std::vector<std::pair<NodeId, Number>> pending{{statement_node, no_number}};
  while (!pending.empty()) {
    const auto [node, from] = pending.back();
    pending.pop_back();
    if (numbers[node] == no_number) {
      numbers[node] = static_cast<Number>(walk.nodes.size());
      walk.nodes.push_back(node);
      walk.parents.push_back(from);
      walk.predecessors.emplace_back();
      for (const NodeId next : successors[node]) pending.emplace_back(next, numbers[node]);
    }
    if (from != no_number) walk.predecessors[numbers[node]].push_back(from);
  }
  return walk;
}

/// The part of the walk's tree that has been processed, and each node's semidominator.
class Forest {
 public:
  explicit Forest(std::size_t size) : semidominators_(size), ancestors_(size, no_number) {
    std::iota(semidominators_.begin(), semidominators_.end(), Number{0});
    lowest_ = semidominators_;
  }

  Number& semidominator(Number node) { return semidominators_[node]; }
  void link(Number parent, Number child) { ancestors_[child] = parent; }

  /// The node with the lowest semidominator on the way from `node` up to, but without, the root of its tree.
  Number lowest_above(Number node) {
    if (ancestors_[node] == no_number) return node;
    path_.clear();
    for (Number step = node; ancestors_[ancestors_[step]] != no_number; step = ancestors_[step]) path_.push_back(step);
    for (const Number step : std::views::reverse(path_)) {
      const Number above = ancestors_[step];
      if (semidominators_[lowest_[above]] < semidominators_[lowest_[step]]) lowest_[step] = lowest_[above];
      ancestors_[step] = ancestors_[above];
    }
    return lowest_[node];
  }

 private:
  std::vector<Number> semidominators_;
  std::vector<Number> ancestors_;
  std::vector<Number> lowest_;
  std::vector<Number> path_;
};

std::vector<Number> nearest_dominators(const DepthFirstWalk& walk) {
  const auto size = static_cast<Number>(walk.nodes.size());
  Forest forest(size);
  std::vector<Number> dominators(size, 0);
  std::vector<std::vector<Number>> waiting(size);
  for (Number node = size - 1; node > 0; --node) {
    Number& semidominator = forest.semidominator(node);
    for (const Number from : walk.predecessors[node]) {
      semidominator = std::min(semidominator, forest.semidominator(forest.lowest_above(from)));
    }
    waiting[semidominator].push_back(node);
    const Number parent = walk.parents[node];
    forest.link(parent, node);
    for (const Number below : std::exchange(waiting[parent], {})) {
      const Number lowest = forest.lowest_above(below);
      dominators[below] = forest.semidominator(lowest) < forest.semidominator(below) ? lowest : parent;
    }
  }
  for (Number node = 1; node < size; ++node) {
    if (dominators[node] != forest.semidominator(node)) dominators[node] = dominators[dominators[node]];
  }
  return dominators;
}

}  // namespace

std::vector<std::uint64_t> Dominators::retained(std::span<const std::uint64_t> weights) const {
  std::vector<std::uint64_t> totals(parent.size(), 0);
  for (const NodeId node : std::views::reverse(order)) {
    totals[node] += weights[node];
    if (parent[node] != no_node) totals[parent[node]] += totals[node];
  }
  return totals;
}

Dominators find_dominators(const Load& load, const EdgeFilter& follows) {
  if (load.nodes.empty()) return {};
  DepthFirstWalk walk = walk_depth_first(load, follows);
  const std::vector<Number> dominators = nearest_dominators(walk);
  std::vector<NodeId> parent(load.nodes.size(), no_node);
  for (Number node = 1; node < walk.nodes.size(); ++node) parent[walk.nodes[node]] = walk.nodes[dominators[node]];
  return {.order = std::move(walk.nodes), .parent = std::move(parent)};
}

}  // namespace dllscope::graph
