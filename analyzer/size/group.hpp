#pragma once

#include <cstdint>
#include <vector>

#include "analyzer/model/answers.hpp"
#include "analyzer/model/report.hpp"

namespace dllscope::size {

struct GroupRequest {
  /// Outermost first, each at most once. `reach` needs the ledger's reach.
  std::vector<Grouping> by;
  /// The size that orders the groups.
  std::uint64_t SizeGroup::* sort = &SizeGroup::disk_size;
  /// Groups in the outermost list, and in each inner one, before the rest is folded into one. 0 for all.
  std::size_t top = 0;
  std::size_t inner_top = 0;
};

/// Groups every byte of the ledger, but for supporting files and those that a what-if removed.
SizeTable group_sizes(const Analysis& analysis, const GroupRequest& request);

}  // namespace dllscope::size
