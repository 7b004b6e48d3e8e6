#include "analyzer/size/group.hpp"

#include <algorithm>
#include <map>
#include <span>
#include <utility>

#include <fmt/format.h>

namespace dllscope::size {
namespace {

/// In the ledger's order, so that those of one file stand together.
using Portions = std::vector<const Portion*>;

std::string group_name(const Analysis& analysis, const Portion& portion, Grouping grouping) {
  const bool is_binary = analysis.binaries->find(portion.file) != nullptr;
  switch (grouping) {
    case Grouping::distribution: {
      const std::string_view owner = analysis.inventory->owner_name(portion.file);
      return std::string(owner.empty() ? "(no distribution)" : owner);
    }
    case Grouping::file:
      return analysis.inventory->files[portion.file].path;
    case Grouping::section:
      if (!portion.section.empty()) return portion.section;
      return is_binary ? "(outside sections)" : "(not a binary)";
    case Grouping::kind:
      if (portion.architecture.empty()) return std::string(name_of(portion.kind));
      return fmt::format("{} {}", name_of(portion.kind), portion.architecture);
    case Grouping::library:
    case Grouping::object: {
      const std::string& part = grouping == Grouping::library ? portion.library : portion.object;
      return part.empty() ? std::string(is_binary ? unknown_part : "(not a binary)") : part;
    }
    case Grouping::reach:
      break;
  }
  return std::string(name_of(is_binary ? analysis.ledger.nearest_reach(portion.file) : Reach::not_binary));
}

SizeGroup sum_of(std::string name, const Portions& portions) {
  SizeGroup group{.name = std::move(name)};
  FileId last = no_file;
  for (const Portion* portion : portions) {
    group.disk_size += portion->disk_size;
    group.mapped_size += portion->mapped_size;
    group.download_size += portion->download_size;
    if (std::exchange(last, portion->file) != portion->file) ++group.files;
  }
  return group;
}

std::vector<SizeGroup> divide(const Analysis& analysis, const Portions& portions, const GroupRequest& request,
                              std::size_t level) {
  if (level == request.by.size()) return {};
  std::map<std::string, Portions> members;
  for (const Portion* portion : portions) members[group_name(analysis, *portion, request.by[level])].push_back(portion);
  std::vector<SizeGroup> groups;
  for (const auto& [name, own] : members) groups.push_back(sum_of(name, own));
  std::ranges::stable_sort(groups, std::greater{},
                           [&](const SizeGroup& group) { return std::pair(group.*request.sort, group.disk_size); });

  const std::size_t top = level == 0 ? request.top : request.inner_top;
  const std::size_t shown = top == 0 || groups.size() <= top + 1 ? groups.size() : top;
  for (SizeGroup& group : std::span(groups).first(shown)) {
    group.parts = divide(analysis, members[group.name], request, level + 1);
  }
  const std::size_t folded = groups.size() - shown;
  if (folded == 0) return groups;
  Portions rest;
  for (const SizeGroup& group : std::span(groups).subspan(shown))
    std::ranges::copy(members[group.name], std::back_inserter(rest));
  std::ranges::sort(rest, {}, &Portion::file);
  groups.resize(shown);
  groups.push_back(sum_of(fmt::format("({} more)", folded), rest));
  groups.back().folded = folded;
  return groups;
}

}  // namespace

SizeTable group_sizes(const Analysis& analysis, const GroupRequest& request) {
  Portions portions;
  for (const Portion& portion : analysis.ledger.portions) {
    if (is_weighed(analysis, portion.file) && analysis.ledger.breakdown_of(portion.file) == nullptr) {
      portions.push_back(&portion);
    }
  }
  for (const Breakdown& breakdown : analysis.ledger.breakdowns) {
    if (!is_weighed(analysis, breakdown.file)) continue;
    for (const Portion& portion : breakdown.portions) portions.push_back(&portion);
  }
  SizeTable table{.by = request.by, .total = sum_of("total", portions)};
  table.total.parts = divide(analysis, portions, request, 0);
  table.has_download = table.total.download_size > 0;
  return table;
}

}  // namespace dllscope::size
