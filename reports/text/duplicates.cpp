#include <algorithm>
#include <map>
#include <ranges>

#include <fmt/format.h>

#include "analyzer/base/paths.hpp"
#include "analyzer/base/text.hpp"
#include "analyzer/base/units.hpp"
#include "analyzer/model/enum_names.hpp"
#include "reports/text/common.hpp"
#include "reports/text/libraries.hpp"
#include "reports/text/render.hpp"

namespace dllscope::reports {
namespace {

constexpr std::size_t most_groups = 10;
constexpr std::size_t most_copies = 8;

std::string outcome_of(const Duplicate& duplicate, const std::vector<FileId>& mapped, const Inventory& inventory) {
  std::vector<std::string> numbers;
  for (const FileId file : mapped)
    numbers.push_back(
        fmt::format("[{}]", std::ranges::lower_bound(duplicate.files, file) - duplicate.files.begin() + 1));
  if (mapped.size() == 1) return "only " + numbers.front() + " is mapped by";
  const bool one_name =
      equal_ignoring_case(file_name(inventory.files[mapped[0]].path), file_name(inventory.files[mapped[1]].path));
  return fmt::format("{} are {} mapped{} by", join(numbers, ", "), mapped.size() == 2 ? "both" : "all",
                     one_name ? fmt::format(", and {} wins,", numbers.front()) : "");
}

void write_orders(Page& page, const Duplicate& duplicate, const Inventory& inventory) {
  if (duplicate.orders.empty()) page.line("  No import that was tried maps a copy.", Tone::faint);
  std::map<std::vector<FileId>, std::vector<std::string>> statements;
  // Both orders of a pair come last, and tell the most.
  for (const auto& order : duplicate.orders | std::views::reverse) {
    statements[order.mapped].push_back(fmt::format("`{}`", order.statement));
  }
  for (const auto& [mapped, own] : statements) {
    page.paragraph(fmt::format("{} {}", outcome_of(duplicate, mapped, inventory), first_in_a_line(page, own, 2)), 2,
                   mapped.size() > 1 ? Tone::warning : Tone::faint);
  }
}

void write_group(Page& page, const Duplicate& duplicate, const Analysis& analysis) {
  const Inventory& inventory = *analysis.inventory;
  const std::string_view meaning = pick_name(duplicate.kind, {{DuplicateKind::identical, "equal bytes"},
                                                              {DuplicateKind::renamed, "the same code in other bytes"},
                                                              {DuplicateKind::same_name, "other code under one name"}});
  page.blank();
  page.line({{fmt::format("{}  {}", format_size(duplicate.wasted), name_of(duplicate.kind)), Tone::strong},
             {fmt::format(": {}", meaning), Tone::faint}});
  std::vector<Row> rows;
  const std::size_t shown = rows_to_show(page, duplicate.files.size(), most_copies);
  for (const FileId file : std::span(duplicate.files).first(shown)) {
    rows.push_back({{fmt::format("[{}]", rows.size() + 1), Tone::faint},
                    {format_size(inventory.files[file].size)},
                    {std::string(inventory.short_path(file))},
                    {std::string(inventory.owner_name(file)), Tone::faint},
                    {analysis.binaries->find(file)->file_version, Tone::faint}});
  }
  if (shown < duplicate.files.size())
    rows.push_back({{}, {}, {fmt::format("{} more", duplicate.files.size() - shown)}});
  page.table({{}, {"", true}, {"", false, Column::Fit::shorten}, {}, {}}, rows);
  write_orders(page, duplicate, inventory);
}

void write_duplicates_of(Page& page, const Analysis& analysis) {
  const std::span<const Duplicate> all = analysis.duplicates;
  if (all.empty()) {
    return page.heading(
        fmt::format("No duplicates among {}", format_count(analysis.binaries->size(), "binary", "binaries")));
  }
  page.heading(fmt::format("{} of duplicates, wasting {}", format_count(all.size(), "group"),
                           format_size(total_wasted(all, *analysis.inventory))));
  const std::size_t shown = rows_to_show(page, all.size(), most_groups);
  for (const Duplicate& duplicate : all.first(shown)) write_group(page, duplicate, analysis);
  if (shown < all.size())
    page.heading(fmt::format("{} smaller groups; -v lists them", all.size() - shown), Tone::faint);
}

}  // namespace

std::string render_duplicates(const Report& report, TextStyle style) {
  return render_environments(report, style, [](Page& page, const Analysis& analysis) {
    write_duplicates_of(page, analysis);
    write_repeated_libraries(page, analysis);
  });
}

}  // namespace dllscope::reports
