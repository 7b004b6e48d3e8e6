#include "reports/wording/diff_tables.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "analyzer/base/paths.hpp"
#include "analyzer/base/text.hpp"
#include "analyzer/model/ledger.hpp"
#include "reports/wording/findings.hpp"

namespace dllscope::reports {
namespace {

using Fit = Column::Fit;

std::string first_of(std::string_view path, std::size_t count) {
  return count == 1 ? std::string(without_site(path)) : fmt::format("{} and {} more", without_site(path), count - 1);
}

/// One row for all binaries that changed in the same way.
ChangeTable runtime_table(const Comparison& comparison) {
  ChangeTable table{"Runtimes", {{"runtime"}, {"change", false, Fit::wrap}, {"in", false, Fit::wrap}}};
  std::vector<std::pair<const RuntimeChange*, std::size_t>> counted;
  StringMap<std::size_t> positions;
  for (const RuntimeChange& change : comparison.runtimes) {
    const auto [found, is_new] =
        positions.try_emplace(transition_of(change).append(name_of(change.kind)), counted.size());
    if (is_new) counted.emplace_back(&change, 0);
    ++counted[found->second].second;
  }
  for (const auto& [change, count] : counted) {
    table.rows.push_back({{std::string(title_of(change->kind))},
                          {transition_of(*change), Tone::strong},
                          {first_of(change->path, count), Tone::faint}});
  }
  return table;
}

ChangeTable outside_table(const Comparison& comparison) {
  ChangeTable table{"DLLs from outside",
                    {{"change"}, {"DLL", false, Fit::shorten}, {"supplier"}, {"imported by", false, Fit::wrap}}};
  for (const OutsideChange& change : comparison.outside) {
    const Tone tone = change.supplier == Supplier::windows ? Tone::plain : change.gained ? Tone::warning : Tone::good;
    table.rows.push_back({{change.gained ? "new" : "gone", tone},
                          {change.name},
                          {std::string(origin_of(change))},
                          {first_of(change.importers.front(), change.importers.size()), Tone::faint}});
  }
  return table;
}

std::string versions_in_words(const std::vector<std::string>& versions) {
  return versions.front().empty() ? "?" : join(versions, ", ");
}

ChangeTable libraries_table(const Comparison& comparison) {
  ChangeTable table{
      "Libraries",
      {{"change"}, {"library", false, Fit::shorten}, {"version", false, Fit::wrap}, {"in", false, Fit::wrap}}};
  if (!comparison.libraries) return table;
  for (const LibraryChange& change : *comparison.libraries) {
    std::vector<std::string> sides;
    if (!change.before.empty()) sides.push_back(versions_in_words(change.before));
    if (!change.after.empty()) sides.push_back(versions_in_words(change.after));
    table.rows.push_back({{change.before.empty()  ? "new"
                           : change.after.empty() ? "gone"
                                                  : "changed"},
                          {change.name},
                          {join(sides, " -> "), Tone::strong},
                          {first_of(change.paths.front(), change.paths.size()), Tone::faint}});
  }
  return table;
}

/// "a.dll +1.0 MiB, b.dll -20 B and 3 more"
std::string largest_parts(const std::vector<SizeChange>& parts) {
  constexpr std::size_t most = 2;
  std::vector<std::string> texts;
  for (const SizeChange& part : std::span(parts).first(std::min(parts.size(), most))) {
    texts.push_back(fmt::format("{} {}", file_name(part.name), signed_size(part)));
  }
  return join(texts, ", ") + (parts.size() > most ? fmt::format(" and {} more", parts.size() - most) : "");
}

std::vector<Column> size_columns(std::string subject) {
  return {{"change", true}, {std::move(subject), false, Fit::shorten}, {"size"}, {"mostly", false, Fit::wrap}};
}

ChangeTable totals_table(const Comparison& comparison) {
  ChangeTable table{"Sizes", size_columns("of")};
  for (const SizeChange* total : {&comparison.download, &comparison.installed}) {
    if (total->before && total->after)
      table.rows.push_back({{signed_size(*total)}, {total->name}, {transition_of(*total)}});
  }
  for (const LoadChange& load : comparison.loads) {
    if (load.images.empty() && load.failed_before == load.fails_after && comparison.loads.size() > 1) continue;
    table.rows.push_back({{signed_size(load.size)},
                          {load.size.name},
                          {transition_of(load), load.fails_after ? Tone::error : Tone::plain},
                          {largest_parts(load.images), Tone::faint}});
  }
  return table;
}

/// By library if that says more than "unknown", and else by section.
std::string what_changed_in(const FileChange& file) {
  if (file.parts.empty() || file.parts.front().name == unknown_part) return largest_parts(file.sections);
  return largest_parts(file.parts) + (file.parts_are_estimates ? " (estimate)" : "");
}

ChangeTable files_table(const Comparison& comparison) {
  ChangeTable table{"Files", size_columns("file")};
  for (const FileChange& file : comparison.files) {
    table.rows.push_back({{signed_size(file.size)},
                          {std::string(without_site(file.size.name))},
                          {transition_of(file.size)},
                          {what_changed_in(file), Tone::faint}});
  }
  return table;
}

}  // namespace

std::vector<ChangeTable> behaviour_tables(const Comparison& comparison) {
  return {runtime_table(comparison), outside_table(comparison), libraries_table(comparison)};
}

std::vector<ChangeTable> size_tables(const Comparison& comparison) {
  return {totals_table(comparison), files_table(comparison)};
}

}  // namespace dllscope::reports
