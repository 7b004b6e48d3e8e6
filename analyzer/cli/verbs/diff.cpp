#include "reports/json/diff.hpp"

#include "analyzer/base/text.hpp"
#include "analyzer/cli/gate_settings.hpp"
#include "analyzer/cli/output.hpp"
#include "analyzer/api/session.hpp"
#include "analyzer/cli/verbs.hpp"
#include "reports/html/render.hpp"
#include "gate/saved_report.hpp"
#include "reports/markdown/render.hpp"
#include "reports/text/check.hpp"
#include "gate/judge.hpp"

namespace dllscope::cli {
namespace {

std::vector<Snapshot> read_side(const std::string& path, Options options, std::vector<std::string>& notes) {
  if (ends_with_ignoring_case(path, ".json")) return read_saved_report(path);
  options.paths = {path};
  const Report report = analyze(options, all_rules_need());
  notes.insert(notes.end(), report.notes.begin(), report.notes.end());
  return reports::snapshots_of(report);
}

}  // namespace

ExitStatus run_diff(const Options& options) {
  const Settings settings = load_settings(options);
  std::vector<std::string> notes;
  const std::vector<Snapshot> earlier = read_side(options.paths.front(), settings.options, notes);
  const std::vector<Snapshot> later = read_side(options.paths.back(), settings.options, notes);

  Diff diff = rules::judge_changes(earlier, later, settings.policy);
  diff.notes.insert(diff.notes.begin(), notes.begin(), notes.end());
  diff.gate.configuration = settings.configuration;
  diff.gate.baseline = options.paths.front();

  write_outputs(options, [&](Format format, const reports::TextStyle& style) {
    if (format == Format::json) return reports::render_diff_json(diff);
    if (format == Format::html) return reports::render_diff_html(diff);
    return format == Format::markdown ? reports::render_diff_markdown(diff) : reports::render_diff(diff, style);
  });
  return exit_status(diff.gate);
}

}  // namespace dllscope::cli
