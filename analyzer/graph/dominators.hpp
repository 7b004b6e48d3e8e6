#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <span>
#include <vector>

#include "analyzer/model/load.hpp"

namespace dllscope::graph {

inline constexpr NodeId no_node = std::numeric_limits<NodeId>::max();

/// Chooses the edges of one view of a load.
using EdgeFilter = std::function<bool(const Edge&)>;

/// A node dominates another if every chain from the statement to the other passes through it.
struct Dominators {
  /// The nodes that can be reached, each after its dominator. The statement is first.
  std::vector<NodeId> order;
  /// By node: its nearest dominator. `no_node` for the statement, and for nodes that cannot be reached.
  std::vector<NodeId> parent;

  /// By node: the weights of all that it dominates, itself included. 0 for nodes that cannot be reached.
  [[nodiscard]] std::vector<std::uint64_t> retained(std::span<const std::uint64_t> weights) const;
};

Dominators find_dominators(const Load& load, const EdgeFilter& follows);

}  // namespace dllscope::graph
