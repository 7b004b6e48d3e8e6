#include "reports/text/common.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "analyzer/base/text.hpp"
#include "analyzer/base/units.hpp"
#include "reports/text/load_summary.hpp"

namespace dllscope::reports {
namespace {

constexpr std::size_t most_diagnostics = 10;

void write_title(Page& page, const Inventory& inventory) {
  page.blank();
  page.line({{inventory.name, Tone::strong},
             {fmt::format("   {}   {}, {}", describe(inventory.target), format_count(inventory.file_count(), "file"),
                          format_size(inventory.total_size())),
              Tone::faint}});
  for (const std::string& note : inventory.notes) page.paragraph(note, 0, Tone::faint);
}

}  // namespace

void write_diagnostics(Page& page, const Analysis& analysis, bool incomplete) {
  std::vector<const Diagnostic*> chosen;
  for (const Diagnostic& diagnostic : analysis.diagnostics) {
    if (diagnostic.incomplete == incomplete) chosen.push_back(&diagnostic);
  }
  if (chosen.empty()) return;
  page.heading(incomplete ? "Incomplete: these could not be read" : "Not followed to the end",
               incomplete ? Tone::error : Tone::warning);
  const std::size_t shown = rows_to_show(page, chosen.size(), most_diagnostics);
  for (std::size_t at = 0; at < shown; ++at) {
    page.paragraph(fmt::format("{}: {}", chosen[at]->path, chosen[at]->message), 2);
  }
  write_fold(page, chosen.size() - shown);
}

std::string render_environments(const Report& report, TextStyle style, const EnvironmentWriter& body) {
  Page page(style);
  for (const std::string& note : report.notes) page.paragraph(note, 0, Tone::faint);
  for (const Analysis& analysis : report.environments) {
    write_title(page, *analysis.inventory);
    write_what_if(page, analysis);
    body(page, analysis);
    write_diagnostics(page, analysis, false);
    write_diagnostics(page, analysis, true);
  }
  return page.text();
}

std::string describe(const Target& target) {
  const std::string_view inactive = target.layout == Layout::conda ? " (not activated)" : "";
  return fmt::format("{}{}, {} {}{}{}, {}", name_of(target.layout), target.activated ? " (activated)" : inactive,
                     target.pypy_abi.empty() ? "CPython" : "PyPy", name_of(target.python),
                     target.free_threaded ? "t" : "", target.python_known ? "" : " (assumed)", name_of(target.machine));
}

Tone tone_of(Severity severity) {
  if (severity == Severity::error) return Tone::error;
  return severity == Severity::warning ? Tone::warning : Tone::faint;
}

std::size_t rows_to_show(const Page& page, std::size_t count, std::size_t limit) {
  return page.style().verbose || count <= limit + 1 ? count : limit;
}

void write_fold(Page& page, std::size_t hidden) {
  if (hidden > 0) page.line(fmt::format("  {} more; -v lists them", hidden), Tone::faint);
}

void write_no_loads(Page& page, const Analysis& analysis) {
  page.heading(analysis.binaries->empty() ? "It holds no Windows binary, and no import loads one."
                                          : "No package here imports a binary. --import names a module to try.");
}

std::string first_in_a_line(const Page& page, std::span<const std::string> names, std::size_t limit) {
  const std::size_t shown = rows_to_show(page, names.size(), limit);
  const std::string line = join(names.first(shown), ", ");
  return shown == names.size() ? line : fmt::format("{} and {} more", line, names.size() - shown);
}

std::string largest_in_a_line(const std::map<std::string, std::uint64_t>& sizes, std::size_t limit) {
  std::vector<std::pair<std::string, std::uint64_t>> sorted(sizes.begin(), sizes.end());
  std::ranges::stable_sort(sorted, std::greater{}, [](const auto& entry) { return entry.second; });
  std::vector<std::string> parts;
  for (const auto& [name, size] : sorted) {
    if (parts.size() < limit && size > 0) parts.push_back(fmt::format("{} {}", name, format_size(size)));
  }
  if (sorted.size() > limit) parts.emplace_back("...");
  return join(parts, ", ");
}

}  // namespace dllscope::reports
