#include <algorithm>

#include <fmt/format.h>

#include "analyzer/base/paths.hpp"
#include "analyzer/base/text.hpp"
#include "analyzer/base/units.hpp"
#include "analyzer/graph/edit_effects.hpp"
#include "analyzer/model/footprint.hpp"
#include "reports/text/common.hpp"
#include "reports/text/load_summary.hpp"

namespace dllscope::reports {
namespace {

constexpr std::size_t most_listed = 5;

void write_files(Page& page, std::string_view label, std::vector<FileId> files, const Inventory& inventory) {
  if (files.empty()) return;
  std::ranges::stable_sort(files, std::greater{}, [&](FileId file) { return inventory.files[file].size; });
  std::vector<std::string> names;
  for (const FileId file : files) names.emplace_back(file_name(inventory.files[file].path));
  page.paragraph(fmt::format("{}: {}", label, first_in_a_line(page, names, most_listed)), 2);
}

/// False if the edits leave this load as it is.
bool write_change(Page& page, const Analysis& analysis, std::size_t position) {
  const Load& before = analysis.unedited_loads[position];
  const Load& after = analysis.loads[position];
  const std::vector<std::string> faults = graph::what_would_break(analysis, position);
  if (faults.empty() && counted_files(before) == counted_files(after)) return false;
  const bool newly_fails = after.fatal_failure() != nullptr && before.fatal_failure() == nullptr;
  const std::string path = fmt::format("{}, {} (now {}, {})", format_count(counted_files(after).size(), "file"),
                                       format_size(after.size), counted_files(before).size(), format_size(before.size));
  page.heading(fmt::format("What if: {} would {}", after.statement, newly_fails ? "fail" : "map " + path),
               newly_fails ? Tone::error : Tone::strong);
  write_files(page, "Leaves the path", graph::files_only_in(before, after), *analysis.inventory);
  write_files(page, "Joins the path", graph::files_only_in(after, before), *analysis.inventory);
  const std::size_t shown = rows_to_show(page, faults.size(), most_listed);
  for (std::size_t at = 0; at < shown; ++at) page.paragraph("! " + faults[at], 2, Tone::warning);
  write_fold(page, faults.size() - shown);
  if (faults.empty()) page.line("  Nothing was found that would break.", Tone::good);
  return true;
}

bool loads_from(const Analysis& analysis, Place place) {
  return std::ranges::any_of(analysis.unedited_loads, [&](const Load& load) {
    return std::ranges::any_of(load.edges,
                               [&](const Edge& edge) { return edge.where == place || edge.called_from == place; });
  });
}

}  // namespace

void write_what_if(Page& page, const Analysis& analysis) {
  const Edits& edits = analysis.edits;
  if (edits.removed.empty() && edits.delayed.empty() && edits.deferred.empty()) return;
  bool changed = false;
  for (std::size_t at = 0; at < analysis.unedited_loads.size(); ++at)
    changed = write_change(page, analysis, at) || changed;
  if (!changed) page.heading("What if: every import would map the same files, and nothing was found that would break");
  for (const Place place : edits.deferred) {
    if (loads_from(analysis, place)) continue;
    page.paragraph(fmt::format("No statement that imports or loads a file of the environment starts at {}.",
                               short_place(place, *analysis.inventory)),
                   2, Tone::warning);
  }
  if (edits.removed.empty()) return;
  const Footprint removed = footprint_of(edits.removed, *analysis.inventory, *analysis.binaries);
  page.line(fmt::format("  Deleted: {}, {}", format_count(removed.files, "file"), format_size(removed.disk_size)));
}

}  // namespace dllscope::reports
