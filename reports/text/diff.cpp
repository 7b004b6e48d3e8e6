#include <fmt/format.h>

#include "reports/text/check.hpp"
#include "reports/text/common.hpp"
#include "reports/wording/diff_tables.hpp"

namespace dllscope::reports {
namespace {

constexpr std::size_t most_change_rows = 10;

void write_tables(Page& page, std::vector<ChangeTable> tables) {
  for (ChangeTable& table : tables) {
    const std::size_t count = table.rows.size();
    if (count == 0) continue;
    table.rows.resize(rows_to_show(page, count, most_change_rows));
    for (Column& column : table.columns) column.heading.clear();
    page.heading(table.title);
    page.table(table.columns, table.rows);
    write_fold(page, count - table.rows.size());
  }
}

void write_comparison(Page& page, const Comparison& comparison) {
  page.blank();
  page.line({{comparison.old_name, Tone::strong}, {" -> "}, {comparison.new_name, Tone::strong}});
  write_tables(page, behaviour_tables(comparison));
  if (!comparison.new_findings.empty()) {
    page.heading("New findings");
    write_findings_in_full(page, comparison.new_findings);
  }
  if (!comparison.fixed_findings.empty()) {
    page.heading("Fixed findings");
    write_findings_briefly(page, comparison.fixed_findings);
  }
  write_tables(page, size_tables(comparison));
  if (!comparison.diagnostics.empty()) page.heading("Incomplete: these could not be read", Tone::error);
  for (const Diagnostic& diagnostic : comparison.diagnostics)
    page.paragraph(fmt::format("{}: {}", diagnostic.path, diagnostic.message), 2);
}

}  // namespace

std::string render_diff(const Diff& diff, TextStyle style) {
  Page page(style);
  for (const std::string& note : diff.notes) page.paragraph(note, 0, Tone::faint);
  for (const Comparison& comparison : diff.environments) write_comparison(page, comparison);
  page.blank();
  write_verdict(page, diff.gate);
  return page.text();
}

}  // namespace dllscope::reports
