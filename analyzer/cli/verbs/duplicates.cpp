#include "analyzer/cli/output.hpp"
#include "analyzer/cli/verbs.hpp"
#include "reports/json/answers.hpp"
#include "reports/text/render.hpp"

namespace dllscope::cli {

ExitStatus run_duplicates(const Options& options) {
  const Report report = analyze(options, {Fact::duplicates, Fact::import_orders, Fact::libraries});
  write_outputs(options, [&](Format format, const reports::TextStyle& style) {
    if (format == Format::json) return reports::render_duplicates_json(report);
    return reports::render_duplicates(report, style);
  });
  return exit_status(report);
}

}  // namespace dllscope::cli
