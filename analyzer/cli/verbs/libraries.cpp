#include "reports/csv/libraries.hpp"

#include <fmt/format.h>

#include "analyzer/base/errors.hpp"
#include "analyzer/cli/output.hpp"
#include "analyzer/cli/verbs.hpp"
#include "reports/json/answers.hpp"
#include "reports/json/cyclonedx.hpp"
#include "reports/text/render.hpp"

namespace dllscope::cli {

ExitStatus run_libraries(const Options& options) {
  const Report report = analyze(options, {Fact::libraries, Fact::sboms});
  if (wants(options, Format::cyclonedx) && report.environments.size() != 1) {
    throw UsageError(
        fmt::format("an SBOM describes one environment, and these paths form {}. Give one wheel at a time.",
                    report.environments.size()));
  }
  write_outputs(options, [&](Format format, const reports::TextStyle& style) {
    if (format == Format::json) return reports::render_libraries_json(report);
    if (format == Format::csv) return reports::render_libraries_csv(report);
    if (format == Format::cyclonedx) return reports::render_cyclonedx(report.environments.front());
    return reports::render_libraries(report, style);
  });
  return exit_status(report);
}

}  // namespace dllscope::cli
