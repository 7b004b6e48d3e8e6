#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analyzer/model/finding.hpp"

namespace dllscope {

/// How many findings there are of each sort.
struct Tally {
  // Open ones.
  std::size_t errors = 0;
  std::size_t warnings = 0;
  std::size_t notes = 0;

  std::size_t waived = 0;
  std::size_t in_baseline = 0;

  void add(std::span<const Finding> findings);
  /// "2 errors, 1 warning". Empty if none is open.
  [[nodiscard]] std::string describe_open() const;
};

/// What `check` or `diff` concludes.
struct Gate {
  /// Unset if nothing fails the gate.
  std::optional<Severity> fail_on = Severity::error;
  Tally tally;
  /// False if something could not be read.
  bool complete = true;
  /// The files that were used. Empty if there was none.
  std::string configuration;
  std::string baseline;

  /// IDs of the rules that the policy turns off.
  std::vector<std::string> disabled_rules;

  [[nodiscard]] bool failed() const;
  /// "Failed: 2 errors, 1 warning (3 waived)."
  [[nodiscard]] std::string headline() const;
};

}  // namespace dllscope
