#include <algorithm>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include <catch2/catch_test_macros.hpp>

#include "analyzer/graph/chains.hpp"
#include "analyzer/graph/dominators.hpp"
#include "analyzer/graph/retained.hpp"
#include "analyzer/graph/tree.hpp"

namespace dllscope::graph {
namespace {

/// A load made by hand. Node n is the image "n.dll".
struct Sketch {
  explicit Sketch(const std::vector<std::uint64_t>& sizes) {
    load.nodes.push_back({.kind = NodeKind::statement, .name = "import x"});
    for (const std::uint64_t size : sizes) {
      const auto file = static_cast<FileId>(inventory.files.size());
      inventory.files.push_back({.path = std::to_string(file + 1) + ".dll", .size = size});
      load.nodes.push_back({.kind = NodeKind::image, .name = inventory.files.back().path, .file = file});
      load.images.push_back({.file = file, .node = file + 1});
    }
  }

  Edge& join(NodeId from, NodeId to) {
    const EdgeKind kind = from == statement_node ? EdgeKind::ctypes : EdgeKind::import_table;
    return load.edges.emplace_back(Edge{.from = from, .to = to, .kind = kind});
  }

  [[nodiscard]] std::vector<std::uint64_t> retained(std::uint64_t Image::* view = &Image::retained) const {
    std::vector<std::uint64_t> sizes;
    for (const Image& image : with_retained_sizes(load, inventory).images) sizes.push_back(image.*view);
    return sizes;
  }

  /// Each line as its depth in dots, its name, and a star if it is repeated.
  [[nodiscard]] std::string outline(const TreeRequest& request) const {
    const Load weighed = with_retained_sizes(load, inventory);
    std::string text;
    for (const TreeLine& line : make_tree(weighed, inventory, request).lines) {
      text += std::string(line.depth, '.') + line.name.substr(0, line.name.find(".dll")) + (line.repeated ? "* " : " ");
    }
    return text;
  }

  Load load;
  Inventory inventory;
};

using Sizes = std::vector<std::uint64_t>;

/// The size of all that can be reached without passing `avoided`.
std::uint64_t size_reached(const Sketch& sketch, NodeId avoided) {
  std::vector<bool> reached(sketch.load.nodes.size(), false);
  reached[statement_node] = true;
  std::uint64_t size = 0;
  for (bool grew = true; std::exchange(grew, false);) {
    for (const Edge& edge : sketch.load.edges) {
      if (!reached[edge.from] || reached[edge.to] || edge.to == avoided) continue;
      reached[edge.to] = grew = true;
      size += sketch.inventory.files[edge.to - 1].size;
    }
  }
  return size;
}

TEST_CASE("an image retains what leaves when it is taken out, in any graph") {
  std::mt19937 random(7);
  for (int round = 0; round < 400; ++round) {
    Sizes sizes(1 + random() % 24);
    for (std::uint64_t& size : sizes) size = 1 + random() % 1000000;
    Sketch sketch(sizes);
    const auto any_node = [&] { return static_cast<NodeId>(random() % (sizes.size() + 1)); };
    for (std::size_t edges = random() % (3 * sizes.size()) + 1; edges > 0; --edges) {
      const NodeId from = any_node();
      sketch.join(from, any_node());
    }
    Sizes expected;
    for (NodeId node = 1; node <= sizes.size(); ++node)
      expected.push_back(size_reached(sketch, no_node) - size_reached(sketch, node));
    INFO("round " << round);
    REQUIRE(sketch.retained() == expected);
  }
}

TEST_CASE("a very deep graph needs no deep stack") {
  constexpr NodeId depth = 200000;
  Sketch sketch(Sizes(depth, 1));
  for (NodeId node = 0; node < depth; ++node) sketch.join(node, node + 1);
  for (NodeId node = 1; node < depth; ++node) sketch.join(depth, node);
  CHECK(sketch.retained().front() == depth);
  const Load chained = with_chains(sketch.load);
  CHECK(chained.chain_to(depth).size() == depth);
  CHECK(chain_lengths(chained).back() == depth);
}

TEST_CASE("a preload loop hides what a library retains through its links") {
  Sketch sketch({1, 20, 300});
  sketch.join(0, 1);
  sketch.join(1, 2);
  sketch.join(0, 2).preload = true;
  sketch.join(0, 3).preload = true;
  CHECK(sketch.retained() == Sizes{1, 20, 300});
  CHECK(sketch.retained(&Image::retained_links_only) == Sizes{21, 20, 0});
  CHECK(sketch.outline({}) == ".3 .2 .1 ..2* ");
  CHECK(sketch.outline({.links_only = true}) == ".1 ..2 ");
}

TEST_CASE("a possible image neither adds to a counted one nor keeps one alive") {
  Sketch sketch({1, 20, 300});
  sketch.join(0, 1);
  sketch.join(1, 2);
  sketch.join(1, 3).certainty = Certainty::possible;
  sketch.join(0, 2).certainty = Certainty::possible;
  sketch.load.nodes[3].certainty = sketch.load.images[2].certainty = Certainty::possible;
  CHECK(sketch.retained() == Sizes{21, 20, 300});
}

TEST_CASE("a chain is the most certain, then the shortest, then the earliest") {
  Sketch sketch({1, 1, 1, 1});
  sketch.join(0, 1);
  sketch.join(0, 2);
  sketch.join(2, 3);
  sketch.join(1, 3);
  sketch.join(3, 4);
  Edge& shortcut = sketch.join(0, 4);
  const auto passed = [&] {
    const Load load = with_chains(sketch.load);
    std::vector<NodeId> nodes;
    for (const Edge* edge : load.chain_to(4)) nodes.push_back(edge->to);
    return nodes;
  };
  CHECK(passed() == std::vector<NodeId>{4});
  shortcut.certainty = Certainty::likely;
  CHECK(passed() == std::vector<NodeId>{2, 3, 4});
}

TEST_CASE("a tree lists each binary's branches once") {
  Sketch sketch({5000, 400, 30, 2});
  sketch.join(0, 1);
  sketch.join(0, 2);
  sketch.join(1, 3);
  sketch.join(2, 3);
  sketch.join(3, 4);
  sketch.join(4, 3);
  CHECK(sketch.outline({}) == ".1 ..3 ...4 ....3* .2 ..3* ");
  CHECK(sketch.outline({.depth = 1}) == ".1 .2 ");
  CHECK(sketch.outline({.depth = 2, .reverse = true}) == ".1 ..import x .2 ..import x .3 ..1* ..2* ..4 .4 ..3* ");
}

TEST_CASE("a tree hides system DLLs until asked, and never a missing one") {
  Sketch sketch({1});
  sketch.join(0, 1);
  sketch.load.nodes.push_back({.kind = NodeKind::outside, .name = "kernel32.dll"});
  sketch.load.nodes.push_back({.kind = NodeKind::outside, .name = "lost.dll"});
  sketch.join(1, 2).resolution = {.supplier = Supplier::windows, .route = Route::known_dll};
  sketch.join(1, 3);
  CHECK(sketch.outline({}) == ".1 ..lost ");
  CHECK(sketch.outline({.system_dlls = true}) == ".1 ..kernel32 ..lost ");
}

}  // namespace
}  // namespace dllscope::graph
