#include "reports/dot/graph.hpp"

#include <map>
#include <set>

#include <fmt/format.h>

#include "analyzer/base/units.hpp"
#include "analyzer/base/utf8.hpp"

namespace dllscope::reports {
namespace {

std::string escaped(std::string_view text) {
  std::string result;
  for (const char letter : printable(text)) {
    if (letter == '"' || letter == '\\') result += '\\';
    result += letter == '&' ? "&amp;" : std::string(1, letter);
  }
  return result;
}

std::string node_attributes(const TreeLine& line) {
  if (line.size > 0) return fmt::format(R"(label="{}\n{}")", escaped(line.name), format_size(line.size));
  return fmt::format(R"(label="{}", color={})", escaped(line.name), line.missing ? "red" : "gray");
}

std::string edge_attributes(const TreeLine& line, const Inventory& inventory) {
  if (line.first_use != nullptr) return R"( [label="delay", style=dashed])";
  if (line.edge->where.file == no_file) return {};
  return fmt::format(R"( [label="{}"{}])", escaped(short_place(line.edge->where, inventory)),
                     line.edge->preload ? ", style=dotted" : "");
}

std::string cluster(const Tree& tree, const Inventory& inventory, std::size_t number) {
  std::string text = fmt::format("  subgraph cluster_{} {{\n    label=\"{}\";\n", number, escaped(inventory.name));
  const std::string root = fmt::format("n{}_0", number);
  if (!tree.reversed)
    text += fmt::format("    {} [label=\"{}\", shape=ellipse];\n", root, escaped(tree.load->statement));
  std::map<std::string, std::string> ids;
  std::set<std::string> arrows;
  std::vector<std::string> above{root};
  for (const TreeLine& line : tree.lines) {
    const auto [entry, is_new] = ids.try_emplace(line.name, fmt::format("n{}_{}", number, ids.size() + 1));
    const std::string& id = entry->second;
    const bool is_joined = line.edge != nullptr || line.first_use != nullptr;
    if (is_new) text += fmt::format("    {} [{}];\n", id, node_attributes(line));
    above.resize(line.depth);
    if (is_joined) {
      // Arrows always point from the importer.
      const std::string arrow = fmt::format("    {} -> {}{};\n", tree.reversed ? id : above.back(),
                                            tree.reversed ? above.back() : id, edge_attributes(line, inventory));
      if (arrows.insert(arrow).second) text += arrow;
    }
    above.push_back(id);
  }
  return text + "  }\n";
}

}  // namespace

std::string render_dot(const Report& report, std::span<const std::vector<Tree>> trees) {
  std::string text = "digraph dllscope {\n  rankdir=LR;\n  node [shape=box];\n";
  if (!report.complete()) text += "  incomplete [label=\"Incomplete: not everything could be read\", color=red];\n";
  std::size_t number = 0;
  for (std::size_t at = 0; at < trees.size(); ++at) {
    for (const Tree& tree : trees[at]) text += cluster(tree, *report.environments[at].inventory, number++);
  }
  return text + "}\n";
}

}  // namespace dllscope::reports
