#include "analyzer/model/exports.hpp"

#include <algorithm>
#include <bit>
#include <functional>
#include <numeric>
#include <utility>

namespace dllscope {
namespace {

std::uint64_t hash_name(std::string_view name) {
  static_assert(sizeof(std::size_t) == sizeof(std::uint64_t), "narrower hashes would mistake one name for another");
  return std::hash<std::string_view>{}(name);
}

using HashedName = std::pair<std::uint64_t, std::uint32_t>;

/// Hashes spread evenly, so dealing them out by their leading bits leaves only a few to compare.
std::vector<HashedName> sorted_by_hash(std::span<const HashedName> names) {
  const int bits = std::max(64 - std::countl_zero(names.size() / 4), 1);
  const auto pile_of = [bits](const HashedName& name) { return name.first >> (64 - bits); };
  std::vector<std::uint32_t> starts((std::size_t{1} << bits) + 1);
  for (const HashedName& name : names) ++starts[pile_of(name)];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<HashedName> sorted(names.size());
  for (const HashedName& name : names) sorted[--starts[pile_of(name)]] = name;
  for (std::size_t pile = 0; pile + 1 < starts.size(); ++pile) {
    std::sort(sorted.begin() + starts[pile], sorted.begin() + starts[pile + 1]);
  }
  return sorted;
}

}  // namespace

std::optional<Export> ExportTable::find(std::string_view name) const {
  const std::uint64_t hash = hash_name(name);
  const auto found = std::ranges::lower_bound(name_hashes_, hash);
  if (found == name_hashes_.end() || *found != hash) return std::nullopt;
  return find(name_ordinals_[found - name_hashes_.begin()]);
}

std::optional<Export> ExportTable::find(std::uint32_t ordinal) const {
  const std::uint32_t position = ordinal - first_ordinal_;
  if (position >= addresses_.size() || addresses_[position] == 0) return std::nullopt;
  Export found{.ordinal = ordinal, .address = addresses_[position]};
  const auto position_of = [this](const Forwarder& forwarder) { return forwarder.ordinal - first_ordinal_; };
  const auto forwarder = std::ranges::lower_bound(forwarders_, position, {}, position_of);
  if (forwarder != forwarders_.end() && forwarder->ordinal == ordinal) found.forwarder = forwarder->target;
  return found;
}

bool ExportTable::only_forwards() const {
  return !forwarders_.empty() && forwarders_.size() + std::ranges::count(addresses_, 0U) == addresses_.size();
}

std::uint64_t ExportTable::fingerprint() const {
  constexpr std::uint64_t mixer = 0x9E3779B97F4A7C15;
  std::uint64_t sum = first_ordinal_;
  for (const std::uint32_t address : addresses_) sum = (sum * mixer) + (address == 0 ? 1 : 2);
  for (const std::uint64_t hash : name_hashes_) sum = (sum * mixer) + hash;
  for (const std::uint32_t ordinal : name_ordinals_) sum = (sum * mixer) + ordinal;
  return sum;
}

ExportTable::Builder::Builder(std::uint32_t first_ordinal, std::size_t address_count, std::size_t name_count)
    : is_named_(address_count) {
  table_.first_ordinal_ = first_ordinal;
  table_.addresses_.reserve(address_count);
  names_.reserve(name_count);
}

void ExportTable::Builder::add_address(std::uint32_t address, std::string forwarder) {
  const auto ordinal = static_cast<std::uint32_t>(table_.first_ordinal_ + table_.addresses_.size());
  table_.addresses_.push_back(address);
  if (!forwarder.empty()) table_.forwarders_.push_back({ordinal, std::move(forwarder)});
}

void ExportTable::Builder::add_name(std::string_view name, std::uint32_t position) {
  const std::uint32_t address = table_.addresses_[position];
  if (address == 0) return;
  is_named_[position] = true;
  names_.emplace_back(hash_name(name), table_.first_ordinal_ + position);
  if (name.starts_with("PyInit") || name.starts_with("PyModExport")) {
    table_.module_entries_.push_back({std::string(name), address});
  }
}

ExportTable ExportTable::Builder::finish() && {
  table_.name_hashes_.reserve(names_.size());
  table_.name_ordinals_.reserve(names_.size());
  for (const auto& [hash, ordinal] : sorted_by_hash(names_)) {
    table_.name_hashes_.push_back(hash);
    table_.name_ordinals_.push_back(ordinal);
  }
  for (std::size_t position = 0; position < is_named_.size(); ++position) {
    if (!is_named_[position] && table_.addresses_[position] != 0) ++table_.unnamed_;
  }
  return std::move(table_);
}

}  // namespace dllscope
