#include "analyzer/api/run_statements.hpp"

#include <utility>

#include <fmt/format.h>

#include "analyzer/base/parallel.hpp"
#include "analyzer/api/statements.hpp"
#include "analyzer/graph/chains.hpp"
#include "analyzer/graph/retained.hpp"

namespace dllscope::cli {

Runs run_statements(const python::Program& program, const Options& options, const Edits& edits, Progress& progress) {
  const std::vector<Candidate> candidates = candidate_statements(options, program);
  std::vector<Load> loads = parallel_map(candidates.size(), [&](std::size_t at) {
    progress.show(fmt::format("Evaluating {}", candidates[at].statement.label));
    return load_of(program, candidates[at].statement, {});
  });
  Runs runs{.statements_given = !options.imports.empty() || !options.scripts.empty()};
  for (std::size_t at = 0; at < candidates.size(); ++at) {
    if (candidates[at].always_reported || loads_a_package_binary(loads[at], program.environment().inventory())) {
      runs.statements.push_back(candidates[at].statement);
      runs.loads.push_back(std::move(loads[at]));
    }
  }
  if (runs.statements_given) refuse_unknown_modules(runs.loads, program);
  if (options.what_if.any()) {
    runs.unedited_loads = std::move(runs.loads);
    runs.loads = parallel_map(runs.statements.size(),
                              [&](std::size_t at) { return load_of(program, runs.statements[at], edits); });
  }
  return runs;
}

Load load_of(const python::Program& program, const python::Statement& statement, const Edits& edits) {
  Load load = graph::with_chains(python::evaluate(program, statement, edits));
  return graph::with_retained_sizes(std::move(load), program.environment().inventory());
}

}  // namespace dllscope::cli
