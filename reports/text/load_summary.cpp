#include "reports/text/load_summary.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "analyzer/base/paths.hpp"
#include "analyzer/base/text.hpp"
#include "analyzer/base/units.hpp"
#include "reports/text/common.hpp"
#include "reports/text/heavy_libraries.hpp"

namespace dllscope::reports {
namespace {

constexpr std::size_t image_rows = 6;
constexpr std::size_t overview_rows = 8;
constexpr std::size_t gap_rows = 3;
constexpr std::size_t names_in_a_line = 4;

std::string describe_step(const Edge& edge, const Load& load, const Inventory& inventory) {
  const Node& from = load.nodes[edge.from];
  const std::string source =
      from.file == no_file ? "the statement" : std::string(file_name(inventory.files[from.file].path));
  const bool in_source = edge.where.file != no_file;
  const std::string place = in_source ? fmt::format("at {}", short_place(edge.where, inventory)) : "by " + source;
  switch (edge.kind) {
    case EdgeKind::python_import:
      return "imported " + place;
    case EdgeKind::ctypes:
      return (edge.preload ? "preload loop " : "ctypes ") + place;
    case EdgeKind::forwarder:
      return "forwarded to by " + source;
    case EdgeKind::runtime_load:
      return "loaded by name by " + source;
    default:
      return from.kind == NodeKind::statement ? "the interpreter" : "linked by " + source;
  }
}

/// The DLLs from outside that one supplier must bring, for the images that count.
std::vector<std::string> needed_from(Supplier supplier, const Load& load) {
  std::set<std::string> names;
  for (const Edge& edge : load.edges) {
    if (load.nodes[edge.to].kind != NodeKind::outside || edge.resolution.supplier != supplier) continue;
    if (load.nodes[edge.from].certainty == Certainty::possible) continue;
    names.insert(supplier == Supplier::unscanned ? edge.resolution.requirement : fold_case(load.nodes[edge.to].name));
  }
  return {names.begin(), names.end()};
}

std::vector<std::string> unscanned_names(const Load& load) {
  std::vector<std::string> names = needed_from(Supplier::unscanned, load);
  for (const std::string& module : load.unscanned_modules) {
    if (std::ranges::count(names, module) == 0) names.push_back(module);
  }
  return names;
}

/// Nothing if supporting files are mapped, since they are no part of the environment's size.
std::string share_of_environment(const Load& load, std::span<const Image> images, const Inventory& inventory) {
  const auto supports = [&](const Image& image) { return inventory.files[image.file].supporting; };
  const std::uint64_t total = inventory.total_size();
  if (total == 0 || std::ranges::any_of(images, supports)) return "";
  const double share = 100.0 * static_cast<double>(load.size) / static_cast<double>(total);
  return share < 1 ? " (under 1% of the environment)" : fmt::format(" ({:.0f}% of the environment)", share);
}

void write_failure(Page& page, const ImportFailure& failure, const Load& load, const Inventory& inventory) {
  page.paragraph(describe(failure, inventory), 2, Tone::error);
  std::vector<std::string> steps = {load.statement};
  for (const Edge* edge : load.chain_to(failure.from)) {
    if (edge->where.file != no_file) steps.push_back(short_place(edge->where, inventory));
  }
  if (failure.where.file != no_file) steps.push_back(short_place(failure.where, inventory));
  if (failure.load) {
    for (const Link& link : failure.load->chain) steps.emplace_back(file_name(link.name));
  }
  page.paragraph(join(steps, " > "), 2);
}

void write_images(Page& page, const Load& load, std::span<const Image> images, const Inventory& inventory) {
  const bool has_preloads = std::ranges::any_of(load.edges, &Edge::preload);
  const std::size_t shown = rows_to_show(page, images.size(), image_rows);
  std::vector<Row> rows;
  std::uint64_t rest = load.size;
  for (const Image& image : images.first(shown)) {
    std::string reason = describe_step(load.edges[load.nodes[image.node].reached_by], load, inventory);
    if (image.certainty == Certainty::likely) reason += " (likely)";
    rest -= inventory.files[image.file].size;
    rows.push_back({{format_size(inventory.files[image.file].size)},
                    {format_size(image.retained_links_only)},
                    {std::string(inventory.short_path(image.file))},
                    {reason, Tone::faint}});
  }
  Row last(4);
  if (shown < images.size()) last = {{format_size(rest)}, {}, {fmt::format("{} more", images.size() - shown)}, {}};
  if (has_preloads) last.back() = {"* by links alone, without preload loops", Tone::faint};
  if (shown < images.size() || has_preloads) rows.push_back(last);
  page.table({{"size", true},
              {has_preloads ? "retained*" : "retained", true},
              {"file", false, Column::Fit::shorten},
              {"why", false, Column::Fit::shorten}},
             rows);
}

void write_sections(Page& page, std::span<const Image> images, const Binaries& binaries) {
  std::map<std::string, std::uint64_t> sizes;
  for (const Image& image : images) {
    for (const Section& section : binaries.find(image.file)->sections) sizes[section.name] += section.file_size;
  }
  if (!sizes.empty()) page.paragraph("Sections: " + largest_in_a_line(sizes, names_in_a_line), 2);
}

void write_gaps(Page& page, const Load& load, const Inventory& inventory) {
  const std::span<const Gap> gaps = load.gaps_that_matter();
  const std::size_t shown = rows_to_show(page, gaps.size(), gap_rows);
  for (const Gap& gap : gaps.first(shown)) {
    const std::string place = gap.where.file != no_file ? short_place(gap.where, inventory) : load.statement;
    const std::string stake = gap.at_stake != 0 ? fmt::format(" (up to {} more)", format_size(gap.at_stake)) : "";
    page.paragraph(fmt::format("Not followed: {} {}{}", place, gap.message, stake), 2, Tone::warning);
  }
  write_fold(page, gaps.size() - shown);
}

void write_remarks(Page& page, const Load& load, const Inventory& inventory) {
  const auto remark = [&](std::string_view lead, const std::vector<std::string>& names) {
    if (!names.empty()) page.paragraph(fmt::format("{}: {}", lead, first_in_a_line(page, names, names_in_a_line)), 2);
  };
  std::vector<std::string> possible;
  for (const Image& image : load.images) {
    if (image.certainty == Certainty::possible) possible.emplace_back(file_name(inventory.files[image.file].path));
  }
  remark("Possibly also, and not counted", possible);
  remark("Needs the Visual C++ redistributable", needed_from(Supplier::redistributable, load));
  remark("Not scanned, so not counted (add them with --with)", unscanned_names(load));
}

}  // namespace

Span verdict_on(const Load& load, const Analysis& analysis) {
  if (const ImportFailure* failure = load.fatal_failure()) {
    return {failure->certainty == Certainty::certain ? "It fails on a clean machine." : "It probably fails.",
            Tone::error};
  }
  if (!analysis.complete()) return {"The result is incomplete.", Tone::error};
  if (!unscanned_names(load).empty()) return {"Some requirements were not scanned.", Tone::warning};
  if (const std::size_t gaps = load.gaps_that_matter().size(); gaps != 0) {
    return {fmt::format("{} could not be followed.", format_count(gaps, "place")), Tone::warning};
  }
  return {"Nothing that it needs is missing.", Tone::good};
}

void write_load_summary(Page& page, const Load& load, const Analysis& analysis) {
  const Inventory& inventory = *analysis.inventory;
  const std::vector<Image> images = largest_images(load, inventory);
  const std::string answer =
      images.empty() ? fmt::format("{} maps no binary of the environment. ", load.statement)
                     : fmt::format("{} maps {}, {}{}. ", load.statement, format_count(images.size(), "file"),
                                   format_size(load.size), share_of_environment(load, images, inventory));
  page.blank();
  page.line({{answer, Tone::strong}, verdict_on(load, analysis)});
  if (const ImportFailure* failure = load.fatal_failure()) write_failure(page, *failure, load, inventory);
  if (!images.empty()) write_images(page, load, images, inventory);
  write_sections(page, images, *analysis.binaries);
  write_heavy_libraries(page, load, analysis);
  write_remarks(page, load, inventory);
  write_gaps(page, load, inventory);
}

void write_load_overview(Page& page, const Analysis& analysis) {
  std::vector<const Load*> loads;
  for (const Load& load : analysis.loads) loads.push_back(&load);
  std::ranges::stable_sort(loads, std::greater{}, &Load::size);
  const std::size_t shown = rows_to_show(page, loads.size(), overview_rows);
  std::vector<Row> rows;
  for (std::size_t at = 0; at < loads.size(); ++at) {
    const ImportFailure* failure = loads[at]->fatal_failure();
    if (at >= shown && failure == nullptr) continue;
    rows.push_back(
        {{format_size(loads[at]->size)}, {format_count(counted_files(*loads[at]).size())}, {loads[at]->statement}});
    if (failure != nullptr) {
      rows.back().push_back({"fails: " + describe(*failure, *analysis.inventory), Tone::error});
    } else if (const std::size_t gaps = loads[at]->gaps_that_matter().size(); gaps != 0) {
      rows.back().push_back({format_count(gaps, "place") + " not followed", Tone::warning});
    }
  }
  if (rows.size() < loads.size()) rows.push_back({{}, {}, {fmt::format("{} more", loads.size() - rows.size())}});
  page.heading(
      fmt::format("{} ship or load binaries. Each, imported alone, maps:", format_count(loads.size(), "package")));
  page.table({{"size", true}, {"files", true}, {"statement"}, {"", false, Column::Fit::wrap}}, rows);
}

}  // namespace dllscope::reports
