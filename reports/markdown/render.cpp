#include "reports/markdown/render.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "analyzer/base/units.hpp"
#include "reports/markdown/document.hpp"
#include "reports/text/common.hpp"
#include "reports/text/load_summary.hpp"
#include "reports/wording/coverage.hpp"
#include "reports/wording/diff_tables.hpp"
#include "reports/wording/findings.hpp"
#include "reports/wording/release.hpp"

namespace dllscope::reports {
namespace {

constexpr std::size_t most_images = 10;

void write_folded(Markdown& page, std::string_view title, std::span<const Finding> findings) {
  if (findings.empty()) return;
  std::vector<Row> rows;
  for (const Finding& finding : findings) {
    std::string text = sentence_of(finding);
    if (finding.standing == Standing::waived) text += " Waived: " + finding.waiver_reason;
    if (finding.standing == Standing::in_baseline) text += " Known from the baseline.";
    rows.push_back({{std::string(name_of(finding.severity))}, {finding.rule}, {std::move(text)}});
  }
  page.begin_fold(fmt::format("{} ({})", title, findings.size()));
  page.table({{"severity"}, {"rule"}, {"finding"}}, rows);
  page.end_fold();
}

void write_findings(Markdown& page, std::span<const Finding> findings) {
  const auto minor = std::ranges::find_if(findings, [](const Finding& finding) {
    return finding.standing != Standing::open || finding.severity == Severity::note;
  });
  for (const std::span<const Finding> group : group_findings({findings.begin(), minor})) {
    page.heading(4, fmt::format("{}: {}", name_of(group.front().severity), group.front().rule));
    std::vector<std::string> items;
    for (const Finding& finding : group) {
      const bool shows_chain = finding.severity == Severity::error && !finding.chain.empty();
      items.push_back(sentence_of(finding) + (shows_chain ? " Chain: " + chain_of(finding) : ""));
    }
    page.list(items);
    page.paragraph("Users see: " + group.front().symptom);
    page.paragraph("Fix: " + group.front().fix);
  }
  write_folded(page, "Notes, and findings that are waived or known", {minor, findings.end()});
}

void write_diagnostics(Markdown& page, std::span<const Diagnostic> diagnostics) {
  std::vector<std::string> items;
  for (const Diagnostic& diagnostic : diagnostics) {
    if (diagnostic.incomplete) items.push_back(fmt::format("{}: {}", diagnostic.path, diagnostic.message));
  }
  if (!items.empty()) page.heading(4, "Incomplete: these could not be read");
  page.list(items);
}

void write_loads(Markdown& page, const Analysis& analysis) {
  std::vector<Row> rows;
  for (const Load& load : analysis.loads) {
    const ImportFailure* failure = load.fatal_failure();
    rows.push_back(
        {{load.statement},
         {format_count(counted_files(load).size())},
         {format_size(load.size)},
         {failure == nullptr ? verdict_on(load, analysis).text : "Fails: " + describe(*failure, *analysis.inventory)}});
  }
  if (!rows.empty()) page.table({{"statement"}, {"files", true}, {"size", true}, {"on a clean machine"}}, rows);
}

void write_largest_images(Markdown& page, const Analysis& analysis) {
  const Inventory& inventory = *analysis.inventory;
  const auto load = std::ranges::max_element(analysis.loads, {}, &Load::size);
  if (load == analysis.loads.end() || load->size == 0) return;
  std::vector<Image> images = largest_images(*load, inventory);
  images.resize(std::min(images.size(), most_images));
  std::vector<Row> rows;
  for (const Image& image : images) {
    rows.push_back({{std::string(inventory.short_path(image.file))},
                    {format_size(inventory.files[image.file].size)},
                    {format_size(image.retained)},
                    {format_size(image.retained_links_only)}});
  }
  page.heading(4, "Largest files of " + load->statement);
  page.table({{"file"}, {"size", true}, {"retained", true}, {"links only", true}}, rows);
}

void write_savings(Markdown& page, const Analysis& analysis) {
  std::vector<Row> rows;
  for (std::size_t at = 0; at < analysis.plans.size(); ++at) {
    for (const Action& action : analysis.plans[at].actions) {
      if (!action.blockers.empty() || action.saves == 0) continue;
      rows.push_back({{analysis.loads[at].statement},
                      {format_size(action.saves)},
                      {fmt::format("{} {}", name_of(action.kind), without_site(action.subject))},
                      {action.advice}});
    }
  }
  if (rows.empty()) return;
  page.begin_fold("Could load later, each on its own");
  page.table({{"statement"}, {"saves", true}, {"action"}, {"how"}}, rows);
  page.end_fold();
}

void write_environments(Markdown& page, const Report& report, bool with_sizes) {
  for (const Analysis& analysis : report.environments) {
    const Inventory& inventory = *analysis.inventory;
    page.heading(3, inventory.name);
    page.paragraph(fmt::format("{}. {}, {}.", describe(inventory.target), format_count(inventory.file_count(), "file"),
                               format_size(inventory.total_size())));
    page.list(inventory.notes);
    if (!analysis.unedited_loads.empty()) page.paragraph("What if: these are the results with the changes made.");
    write_loads(page, analysis);
    if (with_sizes) {
      write_largest_images(page, analysis);
      write_savings(page, analysis);
    }
    write_findings(page, analysis.findings);
    write_diagnostics(page, analysis.diagnostics);
  }
}

void write_release(Markdown& page, const Report& report, const Gate& gate) {
  const ChangeTable wheels = wheel_table(report, gate);
  page.table(wheels.columns, wheels.rows);
  write_findings(page, release_findings(report));
  for (const Analysis& analysis : report.environments) {
    if (analysis.complete() && analysis.inventory->notes.empty()) continue;
    page.heading(3, analysis.inventory->name);
    page.list(analysis.inventory->notes);
    write_diagnostics(page, analysis.diagnostics);
  }
}

void write_tables(Markdown& page, const std::vector<ChangeTable>& tables) {
  for (const ChangeTable& table : tables) {
    if (table.rows.empty()) continue;
    page.heading(4, table.title);
    page.table(table.columns, table.rows);
  }
}

}  // namespace

std::string render_scan_markdown(const Report& report) {
  Markdown page;
  page.heading(2, "dllscope scan");
  page.list(report.notes);
  write_environments(page, report, true);
  return page.text();
}

std::string render_check_markdown(const Report& report, const Gate& gate) {
  constexpr std::size_t most_names = 10;
  Markdown page;
  page.heading(2, "dllscope check. " + gate.headline());
  page.list(report.notes);
  if (is_release(report)) {
    write_release(page, report, gate);
  } else {
    write_environments(page, report, false);
  }
  page.heading(3, "What this covers");
  page.list(sentences_of(coverage_of(report, gate), most_names));
  return page.text();
}

std::string render_diff_markdown(const Diff& diff) {
  Markdown page;
  page.heading(2, "dllscope diff. " + diff.gate.headline());
  page.list(diff.notes);
  for (const Comparison& comparison : diff.environments) {
    page.heading(3, fmt::format("{} -> {}", comparison.old_name, comparison.new_name));
    write_tables(page, behaviour_tables(comparison));
    write_findings(page, comparison.new_findings);
    write_folded(page, "Fixed findings", comparison.fixed_findings);
    write_tables(page, size_tables(comparison));
    write_diagnostics(page, comparison.diagnostics);
  }
  return page.text();
}

std::string render_rules_markdown(std::span<const RuleInfo> rules) {
  Markdown page;
  if (rules.size() > 1) {
    page.heading(1, "Rules");
    page.prose(
        "`dllscope rules --format markdown` writes this page. [Gate a "
        "release](gate-a-release.md#severity-follows-reach) "
        "says how reach lowers a severity, and [Configuration](configuration.md) how to change or waive one.");
    std::string index = "| Rule | At worst | What it finds |\n|---|---|---|";
    for (const RuleInfo& rule : rules)
      index += fmt::format("\n| [{0}](#{0}) | {1} | {2} |", rule.id, name_of(rule.severity), rule.summary);
    page.prose(index);
  }
  for (const RuleInfo& rule : rules) {
    page.heading(2, rule.id);
    page.prose(fmt::format("{} {}", rule.summary, rule.details));
    page.prose(fmt::format("- **Users see:** {}\n- **Fix:** {}", rule.symptom, rule.fix));
    page.prose(fmt::format("Bad:\n\n```\n{}\n```\n\nGood:\n\n```\n{}\n```", rule.bad, rule.good));
  }
  return page.text();
}

}  // namespace dllscope::reports
