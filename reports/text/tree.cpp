#include <algorithm>

#include <fmt/format.h>

#include "analyzer/base/paths.hpp"
#include "analyzer/base/units.hpp"
#include "reports/text/common.hpp"
#include "reports/text/render.hpp"

namespace dllscope::reports {
namespace {

constexpr std::size_t most_roots = 25;
/// Deeper lines are indented no further.
constexpr std::uint32_t deepest_indent = 24;

Span describe_joint(const TreeLine& line, const Tree& tree, const Inventory& inventory) {
  if (line.first_use != nullptr) {
    const Span how = describe(line.first_use->resolution);
    return {"delay import, not counted; " + how.text, how.tone};
  }
  if (line.edge == nullptr) return {};
  const Edge& edge = *line.edge;
  const std::string place = edge.where.file == no_file ? "by " + tree.load->nodes[edge.from].name
                                                       : "at " + short_place(edge.where, inventory);
  Span joint =
      edge.kind == EdgeKind::python_import ? Span{"imported " + place, Tone::faint} : describe(edge.resolution);
  if (edge.kind == EdgeKind::ctypes) {
    joint.text = (edge.preload ? "preload loop " : "ctypes ") + place + (line.file == no_file ? "; " + joint.text : "");
  }
  if (edge.kind == EdgeKind::forwarder) joint.text.insert(0, "forwarded to; ");
  if (edge.kind == EdgeKind::runtime_load) joint.text = "loaded by name";
  if (edge.certainty == Certainty::possible || tree.load->nodes[edge.to].certainty == Certainty::possible)
    joint.text += " (possible)";
  if (!edge.missing_symbols.empty()) joint = {joint.text + "; lacks " + edge.missing_symbols.front(), Tone::error};
  return joint;
}

/// By line: whether a later line has the same parent.
std::vector<bool> has_later_sibling(std::span<const TreeLine> lines) {
  std::vector<bool> result(lines.size());
  std::vector<bool> open;
  for (std::size_t at = lines.size(); at-- > 0;) {
    open.resize(lines[at].depth + 1);
    result[at] = open.back();
    open.back() = true;
  }
  return result;
}

/// Neighbouring branches that all stand above already become one line.
std::vector<TreeLine> with_repeats_folded(std::span<const TreeLine> lines) {
  const auto is_foldable = [](const TreeLine& line) {
    return line.repeated && line.depth > 1 && (line.edge == nullptr || line.edge->missing_symbols.empty());
  };
  std::vector<TreeLine> folded;
  for (const TreeLine& line : lines) {
    if (folded.empty() || !is_foldable(line) || !is_foldable(folded.back()) || folded.back().depth != line.depth) {
      folded.push_back(line);
      continue;
    }
    std::string names =
        folded.back().size > 0 ? std::string(file_name(folded.back().name)) : std::move(folded.back().name);
    names.append(", ").append(file_name(line.name));
    folded.back() = {.depth = line.depth, .name = std::move(names), .repeated = true};
  }
  return folded;
}

std::vector<Row> rows_of(std::span<const TreeLine> lines, const Tree& tree, const Inventory& inventory) {
  const std::vector<bool> continues = has_later_sibling(lines);
  std::vector<Row> rows;
  std::string rails;
  for (std::size_t at = 0; at < lines.size(); ++at) {
    const TreeLine& line = lines[at];
    std::string label = line.name;
    if (line.depth > 1) {
      rails.resize(3 * std::min(line.depth - 2, deepest_indent), ' ');
      label = rails + (continues[at] ? "|- " : "`- ") + std::string(line.size > 0 ? file_name(line.name) : line.name);
      rails += continues[at] ? "|  " : "   ";
    }
    const bool is_counted = line.size > 0 && line.first_use == nullptr && !line.repeated;
    const Tone tone = is_counted ? Tone::plain : Tone::faint;
    rows.push_back({{line.size > 0 ? format_size(line.size) : "", tone},
                    {is_counted ? format_size(line.retained) : "", tone},
                    {label + (line.repeated ? " (*)" : ""), line.missing ? Tone::error : tone},
                    describe_joint(line, tree, inventory)});
  }
  return rows;
}

void write_tree(Page& page, const Tree& tree, const Inventory& inventory) {
  page.heading(fmt::format("{} maps {}, {}{}", tree.load->statement, format_count(tree.files, "file"),
                           format_size(tree.size), tree.links_only ? ", by links alone" : ""));
  if (const ImportFailure* failure = tree.load->fatal_failure()) {
    page.paragraph("It fails: " + describe(*failure, inventory), 2, Tone::error);
  }
  if (tree.lines.empty()) return;
  std::vector<std::size_t> roots;
  for (std::size_t at = 0; at < tree.lines.size(); ++at) {
    if (tree.lines[at].depth == 1) roots.push_back(at);
  }
  const std::size_t shown = rows_to_show(page, roots.size(), most_roots);
  const auto lines = std::span(tree.lines).first(shown < roots.size() ? roots[shown] : tree.lines.size());
  std::vector<Row> rows = rows_of(with_repeats_folded(lines), tree, inventory);
  if (shown < roots.size())
    rows.push_back({{}, {}, {fmt::format("{} more; -v lists them", roots.size() - shown), Tone::faint}});
  page.table({{"own", true},
              {"retained", true},
              {tree.reversed ? "file, and what needs it" : "file", false, Column::Fit::shorten},
              {"how", false, Column::Fit::shorten}},
             rows);
  if (std::ranges::any_of(lines, &TreeLine::repeated)) page.line("  (*) listed above", Tone::faint);
}

}  // namespace

std::string render_trees(const Report& report, std::span<const std::vector<Tree>> trees, TextStyle style) {
  std::size_t position = 0;
  return render_environments(report, style, [&](Page& page, const Analysis& analysis) {
    if (analysis.loads.empty()) write_no_loads(page, analysis);
    for (const Tree& tree : trees[position++]) write_tree(page, tree, *analysis.inventory);
  });
}

}  // namespace dllscope::reports
