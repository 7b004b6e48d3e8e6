#include "analyzer/cli/output.hpp"
#include "analyzer/cli/pipeline.hpp"
#include "analyzer/cli/verbs.hpp"
#include "reports/json/document.hpp"
#include "reports/text/summary.hpp"

namespace dllscope::cli {

ExitStatus run_scan(const Options& options) {
  const Needs quick{.duplicates = true, .rules = true, .plans = lazy::Depth::estimate};
  const Report report = analyze(options, wants(options, Format::html) ? Needs::everything() : quick);
  write_outputs(options, [&](Format format, const reports::TextStyle& style) {
    if (format == Format::json) return reports::render_json(report);
    return reports::render_summary(report, style);
  });
  return exit_status(report);
}

}  // namespace dllscope::cli
