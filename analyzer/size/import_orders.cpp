#include <algorithm>
#include <map>
#include <string>
#include <utility>

#include <tbb/parallel_for_each.h>

#include "analyzer/base/paths.hpp"
#include "analyzer/base/text.hpp"
#include "analyzer/size/duplicates.hpp"

namespace dllscope::size {
namespace {

using Pair = std::pair<std::size_t, std::size_t>;

/// What a load maps, indexed so that asking about a duplicate costs only as much as it has copies.
class LoadOrder {
 public:
  LoadOrder() = default;
  explicit LoadOrder(const Load& load) : statement_(load.statement), node_count_(load.nodes.size()) {
    for (const FileId file : counted_files(load)) positions_.emplace(file, positions_.size());
  }

  [[nodiscard]] std::size_t node_count() const { return node_count_; }

  [[nodiscard]] ImportOrder copies_of(const Duplicate& duplicate) const {
    ImportOrder order{.statement = statement_, .mapped = duplicate.files};
    std::erase_if(order.mapped, [&](FileId file) { return !positions_.contains(file); });
    std::ranges::sort(order.mapped, {}, [&](FileId file) { return positions_.at(file); });
    return order;
  }

 private:
  std::string statement_;
  std::size_t node_count_ = 0;
  std::map<FileId, std::size_t> positions_;
};

/// Both orders of the loads that start with different copies of one name. Each copy is stood for by its smallest load.
std::vector<Pair> rivals(const Duplicate& duplicate, std::span<const LoadOrder> loads, const Inventory& inventory) {
  constexpr std::size_t most_pairs = 12;
  std::map<FileId, std::size_t> champions;
  for (std::size_t at = 0; at < loads.size(); ++at) {
    const std::vector<FileId> mapped = loads[at].copies_of(duplicate).mapped;
    if (mapped.empty()) continue;
    std::size_t& champion = champions.try_emplace(mapped.front(), at).first->second;
    if (loads[at].node_count() < loads[champion].node_count()) champion = at;
  }
  const auto name = [&](FileId file) { return file_name(inventory.files[file].path); };
  std::vector<Pair> pairs;
  for (auto first = champions.begin(); first != champions.end(); ++first) {
    for (auto second = std::next(first); second != champions.end() && pairs.size() < most_pairs; ++second) {
      if (!equal_ignoring_case(name(first->first), name(second->first))) continue;
      pairs.emplace_back(first->second, second->second);
      pairs.emplace_back(second->second, first->second);
    }
  }
  return pairs;
}

}  // namespace

std::vector<Duplicate> with_import_orders(std::vector<Duplicate> duplicates, std::span<const Load> loads,
                                          const Inventory& inventory, const EvaluateBoth& evaluate_both) {
  std::vector<std::vector<Pair>> pairs;
  const std::vector<LoadOrder> alone(loads.begin(), loads.end());
  std::map<Pair, LoadOrder> combined;
  for (const Duplicate& duplicate : duplicates) {
    for (const Pair& pair : pairs.emplace_back(rivals(duplicate, alone, inventory))) combined[pair];
  }
  tbb::parallel_for_each(
      combined, [&](auto& entry) { entry.second = LoadOrder(evaluate_both(entry.first.first, entry.first.second)); });
  for (std::size_t at = 0; at < duplicates.size(); ++at) {
    Duplicate& duplicate = duplicates[at];
    for (const LoadOrder& load : alone) duplicate.orders.push_back(load.copies_of(duplicate));
    for (const Pair& pair : pairs[at]) duplicate.orders.push_back(combined.at(pair).copies_of(duplicate));
    std::erase_if(duplicate.orders, [](const ImportOrder& order) { return order.mapped.empty(); });
  }
  return duplicates;
}

}  // namespace dllscope::size
