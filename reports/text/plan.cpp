#include <algorithm>
#include <numeric>
#include <set>

#include <fmt/format.h>

#include "analyzer/base/paths.hpp"
#include "analyzer/base/text.hpp"
#include "analyzer/base/units.hpp"
#include "analyzer/model/module_names.hpp"
#include "reports/text/common.hpp"
#include "reports/text/heavy_libraries.hpp"
#include "reports/text/render.hpp"

namespace dllscope::reports {
namespace {

constexpr std::size_t most_plan_rows = 4;
constexpr std::size_t longest_subject = 32;
constexpr std::size_t most_plans = 3;

using Actions = std::vector<const Action*>;

/// A deep module goes by the last two parts of its name, since the advice gives the place.
std::string title_of(const Action& action) {
  std::string_view subject = file_name(action.subject);
  const bool is_module = action.kind == ActionKind::defer_import && subject == action.subject;
  const std::string_view skipped = parent_module(parent_module(subject));
  if (is_module && subject.size() > longest_subject && !skipped.empty()) subject.remove_prefix(skipped.size() + 1);
  return fmt::format("{} {}", name_of(action.kind), subject);
}

std::string describe_importers(const Page& page, const Action& action, const Inventory& inventory) {
  std::vector<std::string> parts;
  for (const Importer& importer : action.importers) {
    const std::string_view name = file_name(inventory.files[importer.file].path);
    parts.push_back(fmt::format("{} ({}, {} data)", name.substr(0, name.find('.')),
                                format_count(importer.functions, "function"), importer.data));
  }
  return fmt::format("{}; the delay-load helper {} it", first_in_a_line(page, parts, 2),
                     action.helper_finds ? "finds" : "does not find");
}

void write_headline(Page& page, const Load& load, const Plan& plan, std::size_t steps) {
  const std::size_t files = counted_files(load).size();
  const std::string now =
      fmt::format("{} maps {}, {}. ", load.statement, format_count(files, "file"), format_size(load.size));
  page.blank();
  if (steps == 0)
    return page.line({{now, Tone::strong}, {files == 0 ? "" : "No change was found that makes it less."}});
  const double share = 100.0 * static_cast<double>(plan.total_saved()) / static_cast<double>(load.size);
  page.line({{now, Tone::strong},
             {fmt::format("{} {} ({:.0f}%) off the import path.", format_count(steps, "step takes", "steps take"),
                          format_size(plan.total_saved()), share),
              Tone::good}});
}

void write_steps(Page& page, const Actions& steps, const Inventory& inventory) {
  std::vector<Row> rows;
  const auto add_detail = [&](std::string text, Tone tone) { rows.push_back({{}, {}, {}, {std::move(text), tone}}); };
  for (const Action* action : steps) {
    const Step& step = *action->step;
    rows.push_back(
        {{std::to_string(step.number), Tone::faint},
         {format_size(step.saves), Tone::strong},
         {format_size(step.running_total)},
         {fmt::format("{} ({})", title_of(*action), format_count(step.unloads.size(), "file")), Tone::strong}});
    add_detail(action->advice, Tone::plain);
    if (!action->importers.empty()) add_detail(describe_importers(page, *action, inventory), Tone::faint);
    if (!page.style().verbose) continue;
    std::vector<std::string> names;
    for (const FileId file : step.unloads) names.emplace_back(file_name(inventory.files[file].path));
    add_detail("edits " + join(full_places(action->places, inventory), ", "), Tone::faint);
    add_detail("unloads " + join(names, ", "), Tone::faint);
    if (!action->alternatives.empty())
      add_detail("or defer any one of " + join(full_places(action->alternatives, inventory), ", "), Tone::faint);
  }
  page.table({{"#", true}, {"saves", true}, {"total", true}, {"change", false, Column::Fit::wrap}}, rows);
}

/// Each message once, with the steps that it concerns.
void write_hazards(Page& page, const Actions& steps) {
  std::vector<Row> rows;
  for (const Action* action : steps) {
    for (const Obstacle& hazard : action->hazards) {
      const auto row = std::ranges::find(rows, hazard.message, [](const Row& other) { return other[1].text; });
      if (row == rows.end()) {
        rows.push_back({{std::to_string(action->step->number), Tone::warning}, {hazard.message}});
      } else {
        row->front().text += fmt::format(", {}", action->step->number);
      }
    }
  }
  if (rows.empty()) return;
  page.heading("Watch for, by step");
  page.table({{"", true}, {"", false, Column::Fit::wrap}}, rows);
}

void write_candidates(Page& page, const Actions& actions, std::string_view heading) {
  if (actions.empty()) return;
  const std::size_t shown = rows_to_show(page, actions.size(), most_plan_rows);
  std::vector<Row> rows;
  for (const Action* action : std::span(actions).first(shown)) {
    const bool blocked = !action->blockers.empty();
    rows.push_back({{format_size(action->saves)},
                    {title_of(*action)},
                    {blocked ? action->blockers.front().message : action->advice, Tone::faint}});
    if (!page.style().verbose) continue;
    for (const Obstacle& more : blocked ? std::span(action->blockers).subspan(1) : std::span(action->hazards)) {
      rows.push_back({{}, {}, {more.message, Tone::faint}});
    }
  }
  if (shown < actions.size())
    rows.push_back({{}, {fmt::format("{} more; -v lists them", actions.size() - shown), Tone::faint}});
  page.heading(heading);
  page.table({{"", true}, {"", false, Column::Fit::shorten}, {"", false, Column::Fit::wrap}}, rows);
}

void write_remaining(Page& page, const Load& load, const Plan& plan, const Inventory& inventory) {
  const std::span<const Remainder> all = plan.remaining;
  if (all.empty()) return;
  std::uint64_t left = load.size - plan.total_saved();
  page.heading(fmt::format("What remains: {}, {}", format_count(all.size(), "file"), format_size(left)));
  const std::size_t shown = rows_to_show(page, all.size(), most_plan_rows);
  std::vector<Row> rows;
  for (const auto& [file, reason] : all.first(shown)) {
    rows.push_back({{format_size(inventory.files[file].size)},
                    {std::string(file_name(inventory.files[file].path))},
                    {reason, Tone::faint}});
    left -= inventory.files[file].size;
  }
  if (shown < all.size())
    rows.push_back({{format_size(left)}, {fmt::format("{} more", all.size() - shown), Tone::faint}});
  page.table({{"", true}, {"", false, Column::Fit::shorten}, {"", false, Column::Fit::wrap}}, rows);
}

void write_plan(Page& page, const Load& load, const Plan& plan, const Inventory& inventory) {
  std::set<FileId> remaining;
  for (const Remainder& remainder : plan.remaining) remaining.insert(remainder.file);
  Actions steps;
  Actions further;
  Actions blocked;
  for (const Action& action : plan.actions) {
    const bool adds_something =
        std::ranges::any_of(action.unloads, [&](FileId file) { return remaining.contains(file); });
    if (action.step) {
      steps.push_back(&action);
    } else if (page.style().verbose || adds_something) {
      (action.blockers.empty() ? further : blocked).push_back(&action);
    }
  }
  write_headline(page, load, plan, steps.size());
  if (const ImportFailure* failure = load.fatal_failure()) {
    page.paragraph("It fails, so mend that first: " + describe(*failure, inventory), 2, Tone::error);
  }
  if (!steps.empty()) write_steps(page, steps, inventory);
  write_hazards(page, steps);
  write_candidates(page, further, "Other candidates (estimates, each on its own)");
  write_candidates(page, blocked, "Blocked, and not counted (estimates)");
  write_remaining(page, load, plan, inventory);
}

void write_plans_of(Page& page, const Analysis& analysis) {
  if (analysis.loads.empty()) write_no_loads(page, analysis);
  std::vector<std::size_t> order(analysis.loads.size());
  std::iota(order.begin(), order.end(), std::size_t{0});
  if (!analysis.statements_given) {
    std::ranges::stable_sort(order, std::greater{}, [&](std::size_t at) { return analysis.plans[at].total_saved(); });
    order.erase(order.begin() + static_cast<std::ptrdiff_t>(rows_to_show(page, order.size(), most_plans)), order.end());
  }
  for (const std::size_t at : order) {
    write_plan(page, analysis.loads[at], analysis.plans[at], *analysis.inventory);
    write_heavy_libraries(page, analysis.loads[at], analysis);
  }
  if (order.size() == analysis.loads.size()) return;
  page.heading(fmt::format("{} more imports save less; --import picks one, and -v lists all",
                           analysis.loads.size() - order.size()),
               Tone::faint);
}

}  // namespace

std::string render_plans(const Report& report, TextStyle style) {
  return render_environments(report, style, write_plans_of);
}

std::string render_lists(const Report& report, std::span<const std::vector<FileId>> lists) {
  Page page({});
  for (std::size_t at = 0; at < lists.size(); ++at) {
    for (const FileId file : lists[at]) page.line(report.environments[at].inventory->files[file].path);
  }
  return page.text();
}

}  // namespace dllscope::reports
