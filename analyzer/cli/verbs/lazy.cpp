#include <algorithm>

#include <fmt/format.h>

#include "analyzer/base/errors.hpp"
#include "analyzer/base/units.hpp"
#include "analyzer/cli/output.hpp"
#include "analyzer/cli/verbs.hpp"
#include "analyzer/model/footprint.hpp"
#include "reports/html/render.hpp"
#include "reports/json/answers.hpp"
#include "reports/json/document.hpp"
#include "reports/text/render.hpp"

namespace dllscope::cli {
namespace {

std::vector<FileId> listed_binaries(const Analysis& analysis, bool keep) {
  std::vector<FileId> files;
  for (const Binary& binary : *analysis.binaries) {
    if (!is_weighed(analysis, binary.file)) continue;
    if ((analysis.ledger.nearest_reach(binary.file) != Reach::no_reference) == keep) files.push_back(binary.file);
  }
  return files;
}

/// The list goes to a packaging tool as it is, so all that a person should know goes to standard error.
void tell_caveats(const Analysis& analysis, const std::vector<FileId>& files, bool keep) {
  for (const Diagnostic& diagnostic : analysis.diagnostics) {
    if (diagnostic.incomplete)
      tell_user(fmt::format("the list is incomplete: {}: {}", diagnostic.path, diagnostic.message));
  }
  for (const Load& load : analysis.loads) {
    if (load.fatal_failure() == nullptr) continue;
    tell_user(fmt::format("{} fails on a clean machine, so it may need more than was found.", load.statement));
  }
  const std::optional<Application>& application = analysis.inventory->application;
  if (application && (application->hides_code || std::ranges::any_of(analysis.diagnostics, &Diagnostic::incomplete))) {
    tell_user("some of the application's code was not read, so any binary may be needed.");
  }
  if (!analysis.statements_given) {
    tell_user("without --import or --script, the list covers only a plain import of each top-level package.");
  }
  const Footprint listed = footprint_of(files, *analysis.inventory, *analysis.binaries);
  const std::string amount =
      fmt::format("{} ({})", format_count(listed.files, "binary", "binaries"), format_size(listed.disk_size));
  tell_user(
      keep ? fmt::format("{} may be needed, now or at first use.", amount)
           : fmt::format("no reference found to {}. Code can compute a name, so test the build without them.", amount));
}

ExitStatus run_list(const Options& options) {
  const bool keep = options.lazy.keep_list;
  if (keep && options.lazy.exclude_list) throw UsageError("give --keep-list or --exclude-list, not both.");
  if (wants(options, Format::html)) throw UsageError("a list is written as text or json.");
  const Report report = analyze(options, {Fact::reach});
  std::vector<std::vector<FileId>> lists;
  for (const Analysis& analysis : report.environments) {
    if (analysis.loads.empty() && !analysis.binaries->empty()) {
      throw UsageError(fmt::format("no package in {} imports a binary. Name what runs with --import or --script.",
                                   analysis.inventory->name));
    }
    tell_caveats(analysis, lists.emplace_back(listed_binaries(analysis, keep)), keep);
  }
  write_outputs(options, [&](Format format, const reports::TextStyle&) {
    if (format == Format::json) return reports::render_list_json(report, keep ? "keep" : "exclude", lists);
    return reports::render_lists(report, lists);
  });
  return exit_status(report);
}

}  // namespace

ExitStatus run_lazy(const Options& options) {
  if (options.lazy.keep_list || options.lazy.exclude_list) return run_list(options);
  // The JSON document is the same as a scan's, so it has its duplicates and findings too.
  Facts facts{Fact::measured_plans, Fact::mapped_breakdowns};
  if (wants(options, Format::json)) facts.add({Fact::duplicates, Fact::findings});
  const Report report = analyze(options, facts);
  write_outputs(options, [&](Format format, const reports::TextStyle& style) {
    if (format == Format::json) return reports::render_json(report);
    if (format == Format::html) return reports::render_html(report);
    return reports::render_plans(report, style);
  });
  return exit_status(report);
}

}  // namespace dllscope::cli
