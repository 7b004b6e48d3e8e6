#pragma once

#include <deque>
#include <vector>

#include "rules/evidence/usage.hpp"

namespace dllscope::rules {

/// A load of a library by its path that no statement makes, and that fails when its module or function is run.
struct FunctionLoad {
  const Load* trial = nullptr;
  const ImportFailure* failure = nullptr;
  /// Required if the distribution is left without any compiled code that works, and else optional.
  Need need = Need::optional;
};

/// Runs the survey's library loaders with unknown arguments, once for each top-level package, and keeps the runs in
/// `trials`.
std::vector<FunctionLoad> failing_function_loads(const Examination& analysis, const ImportModule& import_module,
                                                 std::deque<Load>& trials);

}  // namespace dllscope::rules
