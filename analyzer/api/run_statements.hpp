#pragma once

#include <vector>

#include "analyzer/api/request.hpp"
#include "analyzer/model/load.hpp"
#include "analyzer/model/report.hpp"
#include "analyzer/python/evaluate.hpp"

namespace dllscope::api {

/// The statements that are worth reporting, and one load for each.
struct Runs {
  std::vector<python::Statement> statements;
  std::vector<Load> loads;
  /// Empty without what-if edits.
  std::vector<Load> unedited_loads;
  /// The top-level packages that are not worth reporting, and then the extension modules.
  std::vector<Trial> trials;
};

/// Evaluates the user's statements, or else each top-level package. Throws UsageError.
Runs run_statements(const python::Program& program, const Request& request, const Edits& edits, const OnProgress& show);

/// With its chains and retained sizes.
Load load_of(const python::Program& program, const python::Statement& statement, const Edits& edits);

}  // namespace dllscope::api
