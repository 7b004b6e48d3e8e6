#include "analyzer/cli/verbs.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "analyzer/cli/output.hpp"
#include "analyzer/cli/progress.hpp"

namespace dllscope::cli {

Report analyze(const Options& options, Facts facts) {
  api::Request request = options.request;
  request.facts.add(facts);
  if (wants(options, Format::html)) request.facts.add(facts_for_page);
  Report report = api::analyze(request, Progress().listener());
  if (!report.complete() && writes_only_files(options)) tell_user("Incomplete: not everything could be read.");
  return report;
}

void tell_failure(const Options& options, const Gate& gate, std::span<const Finding> findings,
                  std::span<const Diagnostic> diagnostics) {
  if (!writes_only_files(options) || exit_status(gate) == ExitStatus::done) return;
  constexpr std::size_t most_reasons = 5;
  std::vector<std::string> reasons;
  for (const Diagnostic& diagnostic : diagnostics) {
    if (diagnostic.incomplete) reasons.push_back(fmt::format("{}: {}", diagnostic.path, diagnostic.message));
  }
  for (const Finding& finding : findings) {
    if (finding.standing != Standing::open || !gate.fail_on || finding.severity > *gate.fail_on) continue;
    reasons.push_back(fmt::format("{} {}: {}", name_of(finding.severity), finding.rule, finding.message));
  }
  tell_user(gate.headline());
  for (std::size_t at = 0; at < std::min(reasons.size(), most_reasons); ++at) tell_user(reasons[at]);
  if (reasons.size() > most_reasons)
    tell_user(fmt::format("{} more are in the report.", reasons.size() - most_reasons));
}

ExitStatus exit_status(const Report& report) { return report.complete() ? ExitStatus::done : ExitStatus::incomplete; }

ExitStatus exit_status(const Gate& gate) {
  if (!gate.complete) return ExitStatus::incomplete;
  return gate.failed() ? ExitStatus::gate_failed : ExitStatus::done;
}

}  // namespace dllscope::cli
