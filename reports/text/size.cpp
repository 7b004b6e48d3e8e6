#include <algorithm>

#include <fmt/format.h>

#include "analyzer/base/text.hpp"
#include "analyzer/base/units.hpp"
#include "analyzer/model/footprint.hpp"
#include "reports/text/common.hpp"
#include "reports/text/render.hpp"

namespace dllscope::reports {
namespace {

constexpr std::size_t most_loads = 4;

Row row_of(const SizeGroup& group, const SizeTable& table, std::size_t level) {
  Tone tone = level == 0 && table.by.size() > 1 ? Tone::strong : Tone::plain;
  if (group.folded > 0) tone = Tone::faint;
  const double share = 100.0 * static_cast<double>(group.disk_size) /
                       static_cast<double>(std::max<std::uint64_t>(table.total.disk_size, 1));
  Row row{{format_size(group.disk_size), tone},
          {fmt::format("{:.1f}%", share), Tone::faint},
          {group.mapped_size > 0 ? format_size(group.mapped_size) : "-", tone}};
  if (table.has_download) row.push_back({format_size(group.download_size), tone});
  row.push_back({format_count(group.files), Tone::faint});
  row.push_back({std::string(2 * level, ' ') + group.name, tone});
  return row;
}

void add_rows(std::vector<Row>& rows, const SizeGroup& group, const SizeTable& table, std::size_t level) {
  for (const SizeGroup& part : group.parts) {
    rows.push_back(row_of(part, table, level));
    add_rows(rows, part, table, level + 1);
  }
}

void write_table(Page& page, const SizeTable& table) {
  std::vector<std::string> names;
  for (const Grouping grouping : table.by) names.emplace_back(name_of(grouping));
  page.heading(fmt::format("{} on disk, by {}", format_size(table.total.disk_size), join(names, ", then ")));
  std::vector<Column> columns{{"disk", true}, {"share", true}, {"mapped", true}};
  if (table.has_download) columns.push_back({"download", true});
  columns.push_back({"files", true});
  columns.push_back({"", false, Column::Fit::shorten});
  std::vector<Row> rows;
  add_rows(rows, table.total, table, 0);
  rows.push_back(row_of(table.total, table, 0));
  page.table(columns, rows);
}

void write_basis(Page& page, const Analysis& analysis) {
  std::vector<std::string> exact;
  for (const Breakdown& breakdown : analysis.ledger.breakdowns) {
    if (breakdown.basis != BreakdownBasis::estimate) exact.emplace_back(analysis.inventory->short_path(breakdown.file));
  }
  if (!exact.empty())
    page.paragraph("Exact, by a PDB or a linker map: " + first_in_a_line(page, exact, 3), 2, Tone::faint);
  const std::size_t estimated = analysis.ledger.breakdowns.size() - exact.size();
  if (estimated == 0) return;
  page.paragraph(fmt::format("An estimate for {}, which knows no objects. A PDB or a linker map, given with --symbols, "
                             "makes it exact.",
                             format_count(estimated, "binary", "binaries")),
                 2, Tone::faint);
}

Row memory_row(std::span<const FileId> files, std::string label, const Analysis& analysis) {
  const Footprint footprint = footprint_of(files, *analysis.inventory, *analysis.binaries);
  return {{format_size(footprint.disk_size)},
          {format_size(footprint.mapped_size)},
          {format_size(footprint.commit_charge)},
          {format_count(footprint.files), Tone::faint},
          {std::move(label)}};
}

void write_memory(Page& page, const Analysis& analysis) {
  if (analysis.loads.empty()) return;
  std::vector<const Load*> loads;
  for (const Load& load : analysis.loads) loads.push_back(&load);
  std::ranges::stable_sort(loads, std::greater{}, &Load::size);
  loads.resize(rows_to_show(page, loads.size(), most_loads));
  std::vector<Row> rows;
  for (const Load* load : loads) {
    rows.push_back(memory_row(counted_files(*load), load->statement, analysis));
    if (analysis.ledger.reach.empty()) continue;
    const ReachMap& reach = analysis.ledger.reach[load - analysis.loads.data()];
    rows.push_back(memory_row(reach.files_with(Reach::first_use), "  at first use, at most", analysis));
  }
  page.heading("Memory");
  page.table({{"disk", true}, {"mapped", true}, {"commit", true}, {"files", true}, {"", false, Column::Fit::shorten}},
             rows);
  write_fold(page, analysis.loads.size() - loads.size());
  page.paragraph(
      "Commit is the writable pages that each process pays for. Run-time allocations are not in these figures.", 2,
      Tone::faint);
}

}  // namespace

std::string render_sizes(const Report& report, std::span<const SizeTable> tables, TextStyle style) {
  std::size_t position = 0;
  return render_environments(report, style, [&](Page& page, const Analysis& analysis) {
    write_table(page, tables[position++]);
    write_basis(page, analysis);
    write_memory(page, analysis);
  });
}

}  // namespace dllscope::reports
