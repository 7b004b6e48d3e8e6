#include "analyzer/size/import_orders.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include <tbb/parallel_for_each.h>

#include "analyzer/base/paths.hpp"
#include "analyzer/base/text.hpp"

namespace dllscope::size {
namespace {

using Pair = std::pair<std::size_t, std::size_t>;

ImportOrder copies_mapped(const Load& load, const Duplicate& duplicate) {
  ImportOrder order{.statement = load.statement, .mapped = counted_files(load)};
  std::erase_if(order.mapped, [&](FileId file) { return !std::ranges::binary_search(duplicate.files, file); });
  return order;
}

/// Both orders of the loads that start with different copies of one name. Each copy is stood for by its smallest load.
std::vector<Pair> rivals(const Duplicate& duplicate, std::span<const Load> loads, const Inventory& inventory) {
  constexpr std::size_t most_pairs = 12;
  std::map<FileId, std::size_t> champions;
  for (std::size_t at = 0; at < loads.size(); ++at) {
    const std::vector<FileId> mapped = copies_mapped(loads[at], duplicate).mapped;
    if (mapped.empty()) continue;
    std::size_t& champion = champions.try_emplace(mapped.front(), at).first->second;
    if (loads[at].nodes.size() < loads[champion].nodes.size()) champion = at;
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
  std::map<Pair, Load> combined;
  for (const Duplicate& duplicate : duplicates) {
    for (const Pair& pair : pairs.emplace_back(rivals(duplicate, loads, inventory))) combined[pair];
  }
  tbb::parallel_for_each(combined,
                         [&](auto& entry) { entry.second = evaluate_both(entry.first.first, entry.first.second); });
  for (std::size_t at = 0; at < duplicates.size(); ++at) {
    Duplicate& duplicate = duplicates[at];
    for (const Load& load : loads) duplicate.orders.push_back(copies_mapped(load, duplicate));
    for (const Pair& pair : pairs[at]) duplicate.orders.push_back(copies_mapped(combined.at(pair), duplicate));
    std::erase_if(duplicate.orders, [](const ImportOrder& order) { return order.mapped.empty(); });
  }
  return duplicates;
}

}  // namespace dllscope::size
