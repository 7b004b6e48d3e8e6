#include "reports/text/check.hpp"

#include "analyzer/cli/gate_settings.hpp"
#include "analyzer/cli/output.hpp"
#include "analyzer/cli/progress.hpp"
#include "analyzer/cli/verbs.hpp"
#include "gate/rule_table.hpp"
#include "gate/saved_report.hpp"
#include "reports/github/annotations.hpp"
#include "reports/html/render.hpp"
#include "reports/json/findings.hpp"
#include "reports/markdown/render.hpp"
#include "reports/sarif/render.hpp"

namespace dllscope::cli {
namespace {

std::string render(const Report& report, const Gate& gate, Format format, const reports::TextStyle& style) {
  switch (format) {
    case Format::json:
      return reports::render_check_json(report, gate);
    case Format::sarif:
      return reports::render_sarif(report, gate, gate::rule_descriptions());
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
  Settings settings = load_settings(options);
  if (wants(options, Format::html)) settings.request.facts = Facts::all();
  const std::vector<Snapshot> baseline =
      settings.baseline ? read_saved_report(*settings.baseline) : std::vector<Snapshot>{};

  api::Checked checked = api::check(settings.request, settings.policy, baseline, Progress().listener());
  checked.gate.configuration = settings.configuration;
  checked.gate.baseline = settings.baseline.value_or("");
  write_outputs(options, [&](Format format, const reports::TextStyle& style) {
    return render(checked.report, checked.gate, format, style);
  });
  return exit_status(checked.gate);
}

}  // namespace dllscope::cli
