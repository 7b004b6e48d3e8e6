#include "analyzer/graph/tree.hpp"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "analyzer/graph/dominators.hpp"
#include "analyzer/graph/retained.hpp"

namespace dllscope::graph {
namespace {

struct Branch {
  /// `no_node` for a leaf that is no node of the load.
  NodeId node = no_node;
  TreeLine line;
};

bool is_system(const Resolution& resolution) {
  return resolution.supplier == Supplier::windows || resolution.supplier == Supplier::python ||
         resolution.supplier == Supplier::redistributable;
}

class TreeMaker {
 public:
  TreeMaker(const Load& load, const Inventory& inventory, const TreeRequest& request)
      : load_(&load),
        inventory_(&inventory),
        request_(request),
        sizes_(own_sizes(load, inventory)),
        retained_(load.nodes.size(), 0),
        branches_(load.nodes.size()) {}

  Tree make() {
    Tree tree{.load = load_, .reversed = request_.reverse, .links_only = request_.links_only};
    const Dominators view =
        find_dominators(*load_, [&](const Edge& edge) { return !request_.links_only || !edge.preload; });
    const auto in_view = [&](NodeId node) { return node == statement_node || view.parent[node] != no_node; };
    for (const Image& image : load_->images) {
      if (!in_view(image.node)) continue;
      retained_[image.node] = request_.links_only ? image.retained_links_only : image.retained;
      if (request_.reverse) branches_[statement_node].push_back(branch_to(image.node, nullptr));
      if (image.certainty == Certainty::possible) continue;
      ++tree.files;
      tree.size += sizes_[image.node];
    }
    for (const Edge& edge : load_->edges) {
      if (in_view(edge.from) && (!request_.links_only || !edge.preload)) add_edge(edge);
    }
    if (!request_.reverse) add_first_use();
    for (std::vector<Branch>& siblings : branches_) {
      std::ranges::stable_sort(siblings, std::greater{}, [](const Branch& branch) { return branch.line.retained; });
    }
    tree.lines = walk();
    return tree;
  }

 private:
  [[nodiscard]] Branch branch_to(NodeId id, const Edge* edge) const {
    const Node& node = load_->nodes[id];
    const std::string name(node.kind == NodeKind::image ? inventory_->short_path(node.file) : node.name);
    return {id == statement_node ? no_node : id,
            {.file = node.file,
             .name = name,
             .edge = edge,
             .size = sizes_[id],
             .retained = retained_[id],
             .missing = node.kind == NodeKind::outside && !edge->resolution.found()}};
  }

  void add_edge(const Edge& edge) {
    const NodeKind kind = load_->nodes[edge.to].kind;
    const bool is_shown = kind == NodeKind::image || (kind == NodeKind::outside && !request_.reverse &&
                                                      (request_.system_dlls || !is_system(edge.resolution)));
    if (!is_shown) return;
    const bool links = edge.kind != EdgeKind::python_import && load_->nodes[edge.from].kind == NodeKind::image;
    const NodeId parent = request_.reverse ? edge.to : (links ? edge.from : statement_node);
    const NodeId child = request_.reverse ? edge.from : edge.to;
    if (joined_.emplace(parent, child).second) branches_[parent].push_back(branch_to(child, &edge));
  }

  void add_first_use() {
    std::map<FileId, NodeId> nodes;
    for (const Image& image : load_->images) nodes[image.file] = image.node;
    for (const Link& link : load_->first_use) {
      if (link.kind != EdgeKind::delay_import || !nodes.contains(link.importer)) continue;
      if (is_system(link.resolution) && !request_.system_dlls) continue;
      TreeLine line{
          .file = link.resolution.file, .name = link.name, .first_use = &link, .missing = !link.resolution.found()};
      if (line.file != no_file) {
        line.name = inventory_->short_path(line.file);
        line.size = inventory_->files[line.file].size;
      }
      branches_[nodes[link.importer]].push_back({.line = std::move(line)});
    }
  }

  [[nodiscard]] std::vector<TreeLine> walk() const {
    std::vector<TreeLine> lines;
    // By node: the depth at which it was last listed in full. With a limit, a shallower place shows more branches.
    std::map<NodeId, std::uint32_t> expanded;
    std::vector<std::pair<const Branch*, std::uint32_t>> pending;
    const auto expand = [&](NodeId node, std::uint32_t depth) {
      expanded[node] = depth;
      if (request_.depth && depth >= *request_.depth) return;
      for (const Branch& branch : std::views::reverse(branches_[node])) pending.emplace_back(&branch, depth + 1);
    };
    expand(statement_node, 0);
    while (!pending.empty()) {
      const auto [branch, depth] = pending.back();
      pending.pop_back();
      TreeLine& line = lines.emplace_back(branch->line);
      line.depth = depth;
      if (branch->node == no_node || line.size == 0) continue;
      const auto earlier = expanded.find(branch->node);
      const bool shows_more = request_.depth && !branches_[branch->node].empty();
      line.repeated = earlier != expanded.end() && (!shows_more || earlier->second <= depth);
      if (!line.repeated) expand(branch->node, depth);
    }
    return lines;
  }

  const Load* load_;
  const Inventory* inventory_;
  TreeRequest request_;
  std::vector<std::uint64_t> sizes_;
  std::vector<std::uint64_t> retained_;
  /// By node. The statement's are the roots.
  std::vector<std::vector<Branch>> branches_;
  std::set<std::pair<NodeId, NodeId>> joined_;
};

}  // namespace

Tree make_tree(const Load& load, const Inventory& inventory, const TreeRequest& request) {
  return TreeMaker(load, inventory, request).make();
}

}  // namespace dllscope::graph
