#include "reports/text/libraries.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <optional>
#include <set>

#include <fmt/format.h>

#include "analyzer/base/text.hpp"
#include "analyzer/base/units.hpp"
#include "analyzer/model/enum_names.hpp"
#include "reports/text/common.hpp"
#include "reports/text/render.hpp"

namespace dllscope::reports {
namespace {

constexpr std::size_t most_names_in_a_line = 12;
constexpr std::size_t most_repeated_libraries = 10;

/// The files that share a row, and the one that stands for them: the first of those that are most surely loaded.
struct LibraryRow {
  const Library* shown = nullptr;
  std::optional<Certainty> loaded;
  std::size_t others = 0;
};

std::vector<LibraryRow> library_rows(const Analysis& analysis, std::span<const Library> libraries, bool each_file) {
  const auto mappings = mappings_by_file(analysis);
  std::vector<LibraryRow> rows;
  std::map<std::pair<std::string, Linkage>, std::size_t> positions;
  for (const Library& library : libraries) {
    const auto mapped = mappings.find(library.file);
    const auto loaded = mapped == mappings.end() ? std::nullopt : std::optional(mapped->second.front().certainty);
    const auto [position, is_new] = positions.try_emplace({name_and_version(library), library.linkage}, rows.size());
    if (is_new || each_file) {
      rows.push_back({&library, loaded});
      continue;
    }
    LibraryRow& row = rows[position->second];
    ++row.others;
    if (loaded && (!row.loaded || *loaded < *row.loaded)) row = {&library, loaded, row.others};
  }
  return rows;
}

Span loaded_cell(std::optional<Certainty> loaded) {
  if (!loaded) return {"no", Tone::faint};
  using enum Certainty;
  return {std::string(pick_name(*loaded, {{certain, "yes"}, {likely, "probably"}, {possible, "possibly"}}))};
}

void write_sbom_list(Page& page, std::string_view label, std::span<const std::string> names, Tone tone) {
  if (names.empty()) return;
  page.paragraph(fmt::format("{} ({}): {}", label, names.size(), first_in_a_line(page, names, most_names_in_a_line)), 2,
                 tone);
}

void write_sbom(Page& page, const SbomComparison& sbom, const Inventory& inventory) {
  page.heading(fmt::format("The SBOM that {} ships", inventory.distributions[sbom.distribution].name));
  for (const FileId file : sbom.files) page.line(fmt::format("  {}", inventory.short_path(file)), Tone::faint);
  std::vector<std::string> others;
  for (const SbomComparison::OtherVersion& other : sbom.other_versions) {
    others.push_back(fmt::format("{} {} where the file shows {}", other.name, other.declared, other.found));
  }
  write_sbom_list(page, "Confirmed", sbom.confirmed, Tone::plain);
  write_sbom_list(page, "Omitted", sbom.omitted, Tone::warning);
  write_sbom_list(page, "In another version", others, Tone::warning);
  write_sbom_list(page, "Claimed without evidence", sbom.without_evidence, Tone::plain);
}

/// A Rust or Go binary has hundreds, so they get one paragraph for each file.
void write_packages(Page& page, const Inventory& inventory, std::span<const Library> packages) {
  std::map<std::pair<FileId, std::string>, std::vector<std::string>> names;
  for (const Library& each : packages) {
    names[{each.file, each.ecosystem}].emplace_back(trim(each.name + ' ' + each.version));
  }
  for (const auto& [place, own] : names) {
    page.heading(fmt::format("{} in {}", format_count(own.size(), place.second == "cargo" ? "Rust crate" : "Go module"),
                             inventory.short_path(place.first)));
    page.paragraph(first_in_a_line(page, own, most_names_in_a_line), 2);
  }
}

void write_legend(Page& page, const Analysis& analysis) {
  std::vector<std::string> statements;
  for (const Load& load : analysis.loads) statements.push_back(fmt::format("`{}`", load.statement));
  page.blank();
  page.paragraph(statements.empty()
                     ? "No import was evaluated, so nothing counts as loaded. --import names one."
                     : fmt::format("Loaded means by {}. --import names others.", first_in_a_line(page, statements, 3)),
                 0, Tone::faint);
  if (page.style().verbose) return;
  page.line("A version is given only where the file shows it. -v lists every file, with the evidence.", Tone::faint);
}

void write_libraries_of(Page& page, const Analysis& analysis) {
  std::vector<Library> tabled;
  std::vector<Library> packages;
  for (const Library& library : analysis.libraries) {
    if (library.linkage == Linkage::declared) continue;
    (library.ecosystem == native_ecosystem || page.style().verbose ? tabled : packages).push_back(library);
  }
  if (tabled.empty() && packages.empty()) {
    const auto searched = std::ranges::count_if(
        *analysis.binaries, [&](const Binary& each) { return is_weighed(analysis, each.file) && each.damage.empty(); });
    page.heading(fmt::format("No library that dllscope knows is in {}",
                             format_count(static_cast<std::uint64_t>(searched), "binary", "binaries")));
  } else if (!tabled.empty()) {
    page.heading(format_count(group_by_name(tabled).size(), "library", "libraries"));
    write_library_table(page, analysis, tabled, page.style().verbose);
  }
  write_packages(page, *analysis.inventory, packages);
  for (const SbomComparison& sbom : analysis.sboms) write_sbom(page, sbom, *analysis.inventory);
  if (!tabled.empty() || !packages.empty()) write_legend(page, analysis);
}

}  // namespace

void write_library_table(Page& page, const Analysis& analysis, std::span<const Library> libraries, bool each_file) {
  std::vector<Column> columns{{"library", false, Column::Fit::shorten},
                              {"version", false, Column::Fit::shorten},
                              {"linkage"},
                              {"loaded"},
                              {"file", false, Column::Fit::shorten}};
  if (page.style().verbose) columns.push_back({"evidence", false, Column::Fit::wrap});
  std::vector<Row> rows;
  for (const auto& [library, loaded, others] : library_rows(analysis, libraries, each_file)) {
    const std::string more = others == 0 ? "" : fmt::format(" and {} more", others);
    rows.push_back({{qualified_name(*library)},
                    library->version.empty() ? Span{"?", Tone::faint} : Span{library->version},
                    {std::string(name_of(library->linkage))},
                    loaded_cell(loaded),
                    {std::string(analysis.inventory->short_path(library->file)) + more}});
    if (page.style().verbose) rows.back().push_back({join(library->evidence, "; "), Tone::faint});
  }
  page.table(columns, rows);
}

void write_repeated_libraries(Page& page, const Analysis& analysis) {
  const std::vector<std::vector<Library>> repeated = repeated_libraries(analysis.libraries);
  if (repeated.empty()) return;
  page.heading(format_count(repeated.size(), "library is", "libraries are") + " there more than once");
  const std::size_t shown = rows_to_show(page, repeated.size(), most_repeated_libraries);
  std::vector<Library> copies;
  for (const auto& own : std::span(repeated).first(shown)) std::ranges::copy(own, std::back_inserter(copies));
  write_library_table(page, analysis, copies, page.style().verbose);
  write_fold(page, repeated.size() - shown);
}

std::string render_libraries(const Report& report, TextStyle style) {
  return render_environments(report, style, write_libraries_of);
}

}  // namespace dllscope::reports
