#include "analyzer/model/exports.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace dllscope {

ExportTable::ExportTable(std::string text, std::vector<Entry> entries)
    : text_(std::move(text)), entries_(std::move(entries)), by_ordinal_(entries_.size()) {
  const auto name = [this](const Entry& entry) { return this->text(entry.name); };
  const auto ordinal = [this](std::uint32_t position) { return entries_[position].ordinal; };
  // Linkers write the names in order, and mostly number them so.
  if (!std::ranges::is_sorted(entries_, {}, name)) std::ranges::stable_sort(entries_, {}, name);
  std::iota(by_ordinal_.begin(), by_ordinal_.end(), 0U);
  if (!std::ranges::is_sorted(by_ordinal_, {}, ordinal)) std::ranges::stable_sort(by_ordinal_, {}, ordinal);
  has_forwarders_ = std::ranges::any_of(entries_, [](const Entry& entry) { return entry.forwarder.size > 0; });
}

const ExportTable::Entry* ExportTable::find(std::string_view name) const {
  const auto found = std::ranges::lower_bound(entries_, name, {}, [this](const Entry& e) { return text(e.name); });
  return found != entries_.end() && !name.empty() && text(found->name) == name ? &*found : nullptr;
}

const ExportTable::Entry* ExportTable::find(std::uint32_t ordinal) const {
  const auto found =
      std::ranges::lower_bound(by_ordinal_, ordinal, {}, [this](std::uint32_t at) { return entries_[at].ordinal; });
  return found != by_ordinal_.end() && entries_[*found].ordinal == ordinal ? &entries_[*found] : nullptr;
}

}  // namespace dllscope
