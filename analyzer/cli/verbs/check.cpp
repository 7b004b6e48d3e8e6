#include "reports/text/check.hpp"

#include "analyzer/cli/gate_settings.hpp"
#include "analyzer/cli/output.hpp"
#include "analyzer/api/session.hpp"
#include "analyzer/cli/verbs.hpp"
#include "reports/github/annotations.hpp"
#include "reports/sarif/render.hpp"
#include "reports/html/render.hpp"
#include "reports/json/findings.hpp"
#include "gate/saved_report.hpp"
#include "reports/markdown/render.hpp"
#include "gate/judge.hpp"
#include "rules/table.hpp"

namespace dllscope::cli {
namespace {

std::string render(const Report& report, const Gate& gate, Format format, const reports::TextStyle& style) {
  switch (format) {
    case Format::json:
      return reports::render_check_json(report, gate);
    case Format::sarif:
      return reports::render_sarif(report, gate, rules::rule_descriptions());
    case Format::markdown:
      return reports::render_check_markdown(report, gate);
    case Format::github:
      return reports::render_annotations(report, gate);
    case Format::html:
      return reports::render_check_html(report, gate);
    default:
      return reports::render_check(report, gate, style);
  }
}

}  // namespace

ExitStatus run_check(const Options& options) {
  const Settings settings = load_settings(options);
  const std::optional<std::string>& baseline_path = settings.options.gate.baseline;
  const std::vector<Snapshot> baseline = baseline_path ? read_saved_report(*baseline_path) : std::vector<Snapshot>{};

  Report report = analyze(settings.options, wants(options, Format::html) ? Needs::everything() : all_rules_need());
  const bool compares = baseline_path || report.environments.size() > 1;
  const std::vector<Snapshot> snapshots = compares ? reports::snapshots_of(report) : std::vector<Snapshot>{};
  Gate gate = rules::judge(report, settings.policy, snapshots, baseline);
  gate.configuration = settings.configuration;
  gate.baseline = baseline_path.value_or("");

  write_outputs(options,
                [&](Format format, const reports::TextStyle& style) { return render(report, gate, format, style); });
  return exit_status(gate);
}

}  // namespace dllscope::cli
