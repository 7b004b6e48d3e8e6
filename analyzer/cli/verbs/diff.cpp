#include "reports/json/diff.hpp"

#include "analyzer/base/text.hpp"
#include "analyzer/cli/gate_settings.hpp"
#include "analyzer/cli/output.hpp"
#include "analyzer/cli/progress.hpp"
#include "analyzer/cli/verbs.hpp"
#include "gate/saved_report.hpp"
#include "reports/html/render.hpp"
#include "reports/markdown/render.hpp"
#include "reports/text/check.hpp"

namespace dllscope::cli {
namespace {

std::vector<Snapshot> read_side(const std::string& path, api::Request request, std::vector<std::string>& notes) {
  if (ends_with_ignoring_case(path, ".json")) return read_saved_report(path);
  request.paths = {path};
  request.facts = api::facts_for_all_rules();
  request.facts.add(Fact::libraries);
  request.facts.add(Fact::breakdowns);
  const Report report = api::analyze(request, Progress().listener());
  notes.insert(notes.end(), report.notes.begin(), report.notes.end());
  return snapshots_of(report);
}

}  // namespace

ExitStatus run_diff(const Options& options) {
  const Settings settings = load_settings(options);
  std::vector<std::string> notes;
  const std::vector<Snapshot> earlier = read_side(options.request.paths.front(), settings.request, notes);
  const std::vector<Snapshot> later = read_side(options.request.paths.back(), settings.request, notes);

  Diff diff = api::diff(earlier, later, settings.policy);
  diff.notes.insert(diff.notes.begin(), notes.begin(), notes.end());
  diff.gate.configuration = settings.configuration;
  diff.gate.baseline = options.request.paths.front();

  write_outputs(options, [&](Format format, const reports::TextStyle& style) {
    if (format == Format::json) return reports::render_diff_json(diff);
    if (format == Format::html) return reports::render_diff_html(diff);
    return format == Format::markdown ? reports::render_diff_markdown(diff) : reports::render_diff(diff, style);
  });
  Comparison all;
  for (const Comparison& each : diff.environments) {
    all.new_findings.insert(all.new_findings.end(), each.new_findings.begin(), each.new_findings.end());
    all.diagnostics.insert(all.diagnostics.end(), each.diagnostics.begin(), each.diagnostics.end());
  }
  tell_failure(options, diff.gate, all.new_findings, all.diagnostics);
  return exit_status(diff.gate);
}

}  // namespace dllscope::cli
