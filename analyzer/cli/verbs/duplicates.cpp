#include "reports/text/duplicates.hpp"

#include "analyzer/cli/output.hpp"
#include "analyzer/api/session.hpp"
#include "analyzer/cli/verbs.hpp"
#include "reports/json/answers.hpp"

namespace dllscope::cli {

ExitStatus run_duplicates(const Options& options) {
  const Report report = analyze(options, {.duplicates = true, .import_orders = true});
  write_outputs(options, [&](Format format, const reports::TextStyle& style) {
    if (format == Format::json) return reports::render_duplicates_json(report);
    return reports::render_duplicates(report, style);
  });
  return exit_status(report);
}

}  // namespace dllscope::cli
