#include "rules/evidence/usage.hpp"

#include <algorithm>

namespace dllscope::rules {
namespace {

/// A longer chain loses its middle.
constexpr std::size_t most_steps = 12;

}  // namespace

std::vector<std::string> steps_to(const Load& load, NodeId node, const Inventory& inventory) {
  std::vector<std::string> steps{load.statement};
  for (const Edge* edge : load.chain_to(node)) {
    if (edge->where.file != no_file) steps.push_back(short_place(edge->where, inventory));
    const Node& target = load.nodes[edge->to];
    if (target.kind == NodeKind::image) steps.emplace_back(inventory.short_path(target.file));
  }
  return steps;
}

Need Usage::need_of(FileId file) const {
  const auto found = uses.find(file);
  return found == uses.end() ? Need::idle : found->second.need;
}

std::vector<std::string> Usage::chain_to(FileId file, const Inventory& inventory) const {
  std::vector<FileId> files;
  LoadCause origin{.importer = file};
  while (origin.importer != no_file && files.size() <= most_steps) {
    files.push_back(origin.importer);
    const auto found = uses.find(origin.importer);
    origin = found == uses.end() ? LoadCause{} : found->second.origin;
  }

  std::vector<std::string> steps;
  if (origin.load != nullptr) steps = steps_to(*origin.load, origin.node, inventory);
  if (origin.where.file != no_file) steps.push_back(short_place(origin.where, inventory));
  if (steps.empty() && files.size() == 1) return {};
  // The steps may name the first file already: as an image, or as the source that holds the line.
  if (!steps.empty() && steps.back().starts_with(inventory.short_path(files.back()))) files.pop_back();
  for (; !files.empty(); files.pop_back()) steps.emplace_back(inventory.short_path(files.back()));

  if (steps.size() > most_steps) {
    steps.erase(steps.begin() + most_steps / 2, steps.end() - most_steps / 2);
    steps[most_steps / 2] = "...";
  }
  return steps;
}

}  // namespace dllscope::rules
