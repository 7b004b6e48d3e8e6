#include "analyzer/cli/verbs.hpp"

#include "analyzer/cli/output.hpp"
#include "analyzer/cli/progress.hpp"

namespace dllscope::cli {

Report analyze(const Options& options, Facts facts) {
  api::Request request = options.request;
  request.facts = wants(options, Format::html) ? Facts::all() : facts;
  return api::analyze(request, Progress().listener());
}

ExitStatus exit_status(const Report& report) { return report.complete() ? ExitStatus::done : ExitStatus::incomplete; }

ExitStatus exit_status(const Gate& gate) {
  if (!gate.complete) return ExitStatus::incomplete;
  return gate.failed() ? ExitStatus::gate_failed : ExitStatus::done;
}

}  // namespace dllscope::cli
