#include "analyzer/cli/output.hpp"
#include "analyzer/cli/verbs.hpp"
#include "reports/dot/graph.hpp"
#include "reports/html/render.hpp"
#include "reports/json/document.hpp"
#include "reports/markdown/render.hpp"
#include "reports/text/render.hpp"

namespace dllscope::cli {

ExitStatus run_scan(const Options& options) {
  Facts facts{Fact::duplicates, Fact::findings, Fact::estimated_plans};
  // They need all the code to be read, which takes longer than the rest of a scan.
  if (options.verbose || !options.request.symbol_paths.empty()) facts.add(Fact::mapped_breakdowns);
  const Report report = analyze(options, facts);
  write_outputs(options, [&](Format format, const reports::TextStyle& style) {
    if (format == Format::json) return reports::render_json(report);
    if (format == Format::html) return reports::render_html(report);
    if (format == Format::dot) return reports::render_dot(report, make_trees(report, options));
    if (format == Format::markdown) return reports::render_scan_markdown(report);
    return reports::render_summary(report, style);
  });
  return exit_status(report);
}

}  // namespace dllscope::cli
