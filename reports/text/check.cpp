#include "reports/text/check.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "analyzer/base/text.hpp"
#include "reports/text/common.hpp"
#include "reports/wording/coverage.hpp"
#include "reports/wording/findings.hpp"
#include "reports/wording/release.hpp"

namespace dllscope::reports {
namespace {

constexpr std::size_t most_errors = 8;
constexpr std::size_t most_warnings = 3;

const std::vector<Column> labelled_text = {{}, {"", false, Column::Fit::wrap}};

void write_group(Page& page, std::span<const Finding> group) {
  const Finding& first = group.front();
  const bool is_error = first.severity == Severity::error;
  const bool verbose = page.style().verbose;
  page.blank();
  page.line({{std::string(name_of(first.severity)), tone_of(first.severity)}, {" " + first.rule, Tone::strong}});

  const std::size_t shown = rows_to_show(page, group.size(), is_error ? most_errors : most_warnings);
  std::vector<Row> rows;
  for (const Finding& finding : group.first(shown)) {
    rows.push_back({{"Problem", Tone::faint}, {sentence_of(finding)}});
    if (!finding.chain.empty() && (verbose || (is_error && &finding == &first)))
      rows.push_back({{"Chain", Tone::faint}, {chain_of(finding), Tone::faint}});
    if (!verbose) continue;
    for (const std::string& path : finding.other_paths)
      rows.push_back({{"Also", Tone::faint}, {std::string(without_site(path))}});
  }
  if (shown < group.size())
    rows.push_back({{}, {fmt::format("{} more; -v lists them", group.size() - shown), Tone::faint}});
  rows.push_back({{"Users see", Tone::faint}, {first.symptom}});
  rows.push_back({{"Fix", Tone::faint}, {first.fix}});
  page.table(labelled_text, rows);
}

/// Nearly every binary has a C++ runtime, so those are listed on a verbose page only.
void write_runtimes(Page& page, const Analysis& analysis) {
  const Inventory& inventory = *analysis.inventory;
  std::map<std::pair<RuntimeKind, std::string>, std::vector<FileId>> users;
  for (const Runtime& runtime : analysis.runtimes) {
    if (inventory.files[runtime.file].supporting || (runtime.kind == RuntimeKind::cxx && !page.style().verbose))
      continue;
    users[{runtime.kind, runtime.name}].push_back(runtime.file);
  }
  std::vector<Row> rows;
  for (auto& [runtime, files] : users) {
    std::ranges::stable_sort(files, std::greater{}, [&](FileId file) { return inventory.files[file].size; });
    std::vector<std::string> names;
    for (const FileId file : files) names.emplace_back(inventory.short_path(file));
    rows.push_back(
        {{std::string(title_of(runtime.first))}, {runtime.second}, {first_in_a_line(page, names, 1), Tone::faint}});
  }
  if (rows.empty()) return;
  page.heading("Runtimes");
  page.table({{}, {"", false, Column::Fit::shorten}, {"", false, Column::Fit::wrap}}, rows);
}

void write_findings_of(Page& page, const Analysis& analysis) {
  if (analysis.findings.empty() && analysis.complete()) page.line("No findings.");
  write_findings_in_full(page, analysis.findings);
  write_runtimes(page, analysis);
}

void write_release(Page& page, const Report& report, const Gate& gate) {
  for (const std::string& note : report.notes) page.paragraph(note, 0, Tone::faint);
  page.blank();
  const ChangeTable wheels = wheel_table(report, gate);
  page.table(wheels.columns, wheels.rows);
  write_findings_in_full(page, release_findings(report));
  for (const Analysis& analysis : report.environments) {
    if (analysis.complete() && analysis.inventory->notes.empty()) continue;
    page.heading(analysis.inventory->name);
    for (const std::string& note : analysis.inventory->notes) page.paragraph(note, 2, Tone::faint);
    write_diagnostics(page, analysis, true);
  }
}

void write_example(Page& page, std::string_view title, std::string_view example) {
  page.heading(title, Tone::faint);
  for (const std::string_view line : split(example, '\n')) page.line(line.empty() ? "" : fmt::format("  {}", line));
}

}  // namespace

void write_verdict(Page& page, const Gate& gate) {
  page.line(gate.headline(), gate.failed() || !gate.complete ? Tone::error : Tone::good);
  std::vector<std::string> inputs;
  if (!gate.configuration.empty()) inputs.push_back("Configuration: " + gate.configuration);
  if (!gate.baseline.empty()) inputs.push_back("Baseline: " + gate.baseline);
  if (gate.fail_on != Severity::error)
    inputs.push_back(fmt::format("Fails on: {}", gate.fail_on ? name_of(*gate.fail_on) : "nothing"));
  if (!inputs.empty()) page.line(join(inputs, "   "), Tone::faint);
}

void write_findings_briefly(Page& page, std::span<const Finding> findings) {
  std::vector<Row> rows;
  for (const std::span<const Finding> group : group_findings(findings)) {
    const std::size_t shown = page.style().verbose ? group.size() : 1;
    for (const Finding& finding : group.first(shown)) {
      std::string text = sentence_of(finding);
      if (!finding.waiver_reason.empty()) text += " Reason: " + finding.waiver_reason;
      if (&finding == &group[shown - 1] && shown < group.size())
        text += fmt::format(" (And {} more.)", group.size() - shown);
      rows.push_back(
          {{std::string(name_of(finding.severity)), tone_of(finding.severity)}, {finding.rule}, {std::move(text)}});
    }
  }
  page.table({{}, {}, {"", false, Column::Fit::wrap}}, rows);
}

void write_findings_in_full(Page& page, std::span<const Finding> findings) {
  std::map<Standing, std::vector<Finding>> minor;
  for (const std::span<const Finding> group : group_findings(findings)) {
    const Finding& first = group.front();
    if (first.standing == Standing::open && (first.severity != Severity::note || page.style().verbose)) {
      write_group(page, group);
    } else {
      minor[first.standing].insert(minor[first.standing].end(), group.begin(), group.end());
    }
  }
  for (const auto& [standing, rest] : minor) {
    page.heading(standing == Standing::open     ? "Notes"
                 : standing == Standing::waived ? "Waived"
                                                : "Known from the baseline");
    write_findings_briefly(page, rest);
  }
}

std::string render_check(const Report& report, const Gate& gate, TextStyle style) {
  Page page(style);
  write_verdict(page, gate);
  constexpr std::size_t most_names = 4;
  const std::size_t names = style.verbose ? std::size_t{1} << 20U : most_names;
  for (const std::string& line : sentences_of(coverage_of(report, gate), names)) page.paragraph(line, 0, Tone::faint);
  page.blank();
  if (!is_release(report)) return page.text() + render_environments(report, style, write_findings_of);
  write_release(page, report, gate);
  return page.text();
}

std::string render_rule_list(std::span<const RuleInfo> rules, TextStyle style) {
  std::vector<Row> rows;
  for (const RuleInfo& rule : rules) {
    rows.push_back({{std::string(rule.id)},
                    {std::string(name_of(rule.severity)), tone_of(rule.severity)},
                    {std::string(rule.summary)}});
  }
  Page page(style);
  page.table({{"rule"}, {"at worst"}, {"what it finds", false, Column::Fit::wrap}}, rows);
  page.heading("`dllscope rules ID` explains one.", Tone::faint);
  return page.text();
}

std::string render_rule(const RuleInfo& rule, TextStyle style) {
  Page page(style);
  page.line(
      {{std::string(rule.id), Tone::strong}, {fmt::format("   {} at worst", name_of(rule.severity)), Tone::faint}});
  page.heading(rule.summary, Tone::plain);
  page.heading(rule.details, Tone::plain);
  page.blank();
  page.table(labelled_text, {{{"Users see", Tone::faint}, {std::string(rule.symptom)}},
                             {{"Fix", Tone::faint}, {std::string(rule.fix)}}});
  write_example(page, "Bad", rule.bad);
  write_example(page, "Good", rule.good);
  return page.text();
}

}  // namespace dllscope::reports
