#include <algorithm>

#include <fmt/format.h>

#include "analyzer/base/errors.hpp"
#include "analyzer/cli/output.hpp"
#include "analyzer/cli/verbs.hpp"
#include "analyzer/graph/explain.hpp"
#include "reports/json/answers.hpp"
#include "reports/text/render.hpp"

namespace dllscope::cli {
namespace {

std::vector<Explanation> explain_all(const Report& report, const std::string& name) {
  std::vector<Explanation> explanations;
  const std::string library = api::known_library_name(name).value_or(name);
  for (const Analysis& analysis : report.environments) {
    explanations.push_back(graph::with_library(graph::explain(analysis, name), analysis, library));
  }
  return explanations;
}

[[noreturn]] void refuse_name(const Report& report, const std::string& name) {
  std::string message =
      fmt::format("'{}' is no DLL, module, distribution or library that the input holds or names.", name);
  for (const Analysis& analysis : report.environments) {
    if (const auto nearest = graph::suggest_name(analysis, name)) {
      throw UsageError(fmt::format("{} Did you mean '{}'?", message, *nearest));
    }
  }
  throw UsageError(message);
}

}  // namespace

ExitStatus run_why(const Options& options) {
  Facts facts;
  if (api::known_library_name(options.name)) facts.add(Fact::libraries);
  Report report = analyze(options, facts);
  std::vector<Explanation> explanations = explain_all(report, options.name);
  const auto ask_again_with = [&](Fact fact) {
    facts.add(fact);
    report = analyze(options, facts);
    explanations = explain_all(report, options.name);
  };
  // Crates and Go modules have no rows, so only the search can tell their names.
  if (!facts.has(Fact::libraries) && std::ranges::all_of(explanations, &Explanation::empty)) {
    ask_again_with(Fact::libraries);
  }
  if (report.complete() && std::ranges::all_of(explanations, &Explanation::empty)) refuse_name(report, options.name);
  // Only a file off the path needs every source and every binary's strings read, which takes far longer.
  if (std::ranges::any_of(explanations, [](const Explanation& explanation) { return !explanation.off_path.empty(); })) {
    ask_again_with(Fact::reach);
  }
  write_outputs(options, [&](Format format, const reports::TextStyle& style) {
    if (format == Format::json) return reports::render_why_json(report, options.name, explanations);
    return reports::render_why(report, {options.name, options.all}, explanations, style);
  });
  return exit_status(report);
}

}  // namespace dllscope::cli
