#pragma once

#include <vector>

#include "analyzer/cli/options.hpp"
#include "analyzer/cli/progress.hpp"
#include "analyzer/model/load.hpp"
#include "analyzer/python/evaluate.hpp"

namespace dllscope::cli {

/// The statements that are worth reporting, and one load for each.
struct Runs {
  std::vector<python::Statement> statements;
  std::vector<Load> loads;
  /// Empty without what-if edits.
  std::vector<Load> unedited_loads;
  bool statements_given = false;
};

/// Evaluates the user's statements, or else each top-level package. Throws UsageError.
Runs run_statements(const python::Program& program, const Options& options, const Edits& edits, Progress& progress);

/// With its chains and retained sizes.
Load load_of(const python::Program& program, const python::Statement& statement, const Edits& edits);

}  // namespace dllscope::cli
