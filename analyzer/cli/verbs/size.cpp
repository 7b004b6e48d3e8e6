#include <algorithm>

#include <fmt/format.h>

#include "analyzer/base/errors.hpp"
#include "analyzer/cli/output.hpp"
#include "analyzer/cli/verbs.hpp"
#include "analyzer/size/group.hpp"
#include "reports/csv/sizes.hpp"
#include "reports/json/answers.hpp"
#include "reports/text/render.hpp"

namespace dllscope::cli {
namespace {

std::vector<Grouping> groupings_named(const std::vector<std::string>& names) {
  using enum Grouping;
  std::vector<Grouping> by;
  for (const std::string& name : names) {
    if (std::ranges::count(names, name) > 1) throw UsageError(fmt::format("--by names {} twice.", name));
    for (const Grouping grouping : {distribution, file, library, object, section, kind, reach}) {
      if (name_of(grouping) == name) by.push_back(grouping);
    }
  }
  return by;
}

/// Text is folded to fit a screen. Programs get every row, unless --top says otherwise.
size::GroupRequest request_for(const Options& options, const Report& report, Format format) {
  size::GroupRequest request{.by = groupings_named(options.size.by)};
  if (request.by.empty()) {
    const auto has_several_owners = [](const Analysis& analysis) {
      return analysis.inventory->distributions.size() > 1;
    };
    if (std::ranges::any_of(report.environments, has_several_owners)) request.by.push_back(Grouping::distribution);
    request.by.push_back(Grouping::kind);
  }
  if (options.size.sort == "mapped") request.sort = &SizeGroup::mapped_size;
  if (options.size.sort == "download") request.sort = &SizeGroup::download_size;
  if (options.size.top) {
    request.top = request.inner_top = *options.size.top;
  } else if (format == Format::text && !options.verbose) {
    request.top = request.by.size() == 1 ? 20 : 6;
    request.inner_top = 3;
  }
  return request;
}

}  // namespace

ExitStatus run_size(const Options& options) {
  const auto is_by = [&](Grouping grouping) {
    return std::ranges::count(groupings_named(options.size.by), grouping) > 0;
  };
  Facts facts{Fact::gpu_code};
  if (is_by(Grouping::library) || is_by(Grouping::object)) facts.add(Fact::breakdowns);
  if (is_by(Grouping::reach) || options.request.names_statements()) facts.add(Fact::reach);
  const Report report = analyze(options, facts);
  write_outputs(options, [&](Format format, const reports::TextStyle& style) {
    std::vector<SizeTable> tables;
    for (const Analysis& analysis : report.environments)
      tables.push_back(size::group_sizes(analysis, request_for(options, report, format)));
    if (format == Format::json) return reports::render_size_json(report, tables);
    if (format == Format::csv) return reports::render_size_csv(report, tables);
    return reports::render_sizes(report, tables, style);
  });
  return exit_status(report);
}

}  // namespace dllscope::cli
