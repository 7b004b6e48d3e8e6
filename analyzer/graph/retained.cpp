#include "analyzer/graph/retained.hpp"

#include "analyzer/graph/dominators.hpp"

namespace dllscope::graph {
namespace {

/// A possible image neither adds to a counted one nor keeps one alive, so it is weighed in a graph of its own.
std::vector<std::uint64_t> retained_in_view(const Load& load, std::span<const std::uint64_t> sizes, bool preloads) {
  const auto in_view = [&](const Edge& edge) { return preloads || !edge.preload; };
  const auto counted = [&](const Edge& edge) { return in_view(edge) && is_counted(load, edge); };
  std::vector<std::uint64_t> retained = find_dominators(load, counted).retained(sizes);
  std::vector<std::uint64_t> with_possible;
  for (const Image& image : load.images) {
    if (image.certainty != Certainty::possible) continue;
    if (with_possible.empty()) with_possible = find_dominators(load, in_view).retained(sizes);
    retained[image.node] = with_possible[image.node];
  }
  return retained;
}

}  // namespace

bool is_counted(const Load& load, const Edge& edge) {
  return edge.certainty != Certainty::possible && load.nodes[edge.to].certainty != Certainty::possible;
}

std::vector<std::uint64_t> own_sizes(const Load& load, const Inventory& inventory) {
  std::vector<std::uint64_t> sizes(load.nodes.size(), 0);
  for (const Image& image : load.images) sizes[image.node] = inventory.files[image.file].size;
  return sizes;
}

std::vector<std::uint64_t> retained_sizes(const Load& load, const Inventory& inventory) {
  return retained_in_view(load, own_sizes(load, inventory), true);
}

Load with_retained_sizes(Load load, const Inventory& inventory) {
  const std::vector<std::uint64_t> sizes = own_sizes(load, inventory);
  const std::vector<std::uint64_t> today = retained_in_view(load, sizes, true);
  const std::vector<std::uint64_t> links_only = retained_in_view(load, sizes, false);
  for (Image& image : load.images) {
    image.retained = today[image.node];
    image.retained_links_only = links_only[image.node];
  }
  return load;
}

}  // namespace dllscope::graph
