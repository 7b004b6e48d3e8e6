#pragma once

#include <vector>

#include "analyzer/model/finding.hpp"
#include "gate/snapshot.hpp"

namespace dllscope::gate {

/// Which findings of two releases are the same ones.
struct Matching {
  /// For each later finding: whether every file of it had the finding before, and no milder.
  std::vector<bool> is_known;
  /// For each earlier finding: whether some file still has it.
  std::vector<bool> remains;
};

/// `later_files` are the files of the later release.
Matching match_findings(std::span<const Finding> earlier, std::span<const Finding> later, const Sizes& later_files);

}  // namespace dllscope::gate
