#include "reports/wording/release.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "analyzer/base/text.hpp"
#include "analyzer/base/units.hpp"
#include "gate/rule_table.hpp"
#include "rules/table.hpp"

namespace dllscope::reports {
namespace {

/// The tags, if they tell the wheels apart, and else the whole names.
std::vector<std::string> wheel_labels(const Report& report) {
  std::vector<std::string> names;
  std::vector<std::string> tags;
  for (const Analysis& analysis : report.environments) {
    names.push_back(analysis.inventory->name);
    std::vector<std::string> own = analysis.inventory->wheel_tags();
    if (own.size() > 1) std::erase_if(own, [](const std::string& tag) { return tag.ends_with("-any"); });
    tags.push_back(own.empty() ? names.back() : own.front());
  }
  return StringSet(tags.begin(), tags.end()).size() == tags.size() ? tags : names;
}

Span verdict_of(const Gate& gate) {
  if (!gate.complete) return {"incomplete", Tone::error};
  return gate.failed() ? Span{"failed", Tone::error} : Span{"passed", Tone::good};
}

}  // namespace

bool is_release(const Report& report) {
  const auto is_wheels = [](const Analysis& analysis) { return analysis.inventory->kind == InputKind::wheels; };
  return report.environments.size() > 1 && std::ranges::all_of(report.environments, is_wheels);
}

ChangeTable wheel_table(const Report& report, const Gate& gate) {
  ChangeTable table{.title = "Wheels",
                    .columns = {{"wheel"}, {"verdict"}, {"installed", true}, {"findings", false, Column::Fit::wrap}}};
  for (const Analysis& analysis : report.environments) {
    Gate own{.fail_on = gate.fail_on, .complete = analysis.complete()};
    own.tally.add(analysis.findings);
    table.rows.push_back({{analysis.inventory->name},
                          verdict_of(own),
                          {format_size(analysis.inventory->total_size())},
                          {own.tally.describe_open()}});
  }
  return table;
}

std::vector<Finding> release_findings(const Report& report) {
  const std::vector<std::string> labels = wheel_labels(report);
  std::vector<Finding> findings;
  std::vector<std::vector<std::string>> wheels;
  // Findings of one wheel may share an identity, so the nth of them is joined with the nth of another wheel.
  using Key = std::tuple<std::string, Severity, Standing>;
  std::map<std::pair<Key, std::size_t>, std::size_t> positions;
  for (std::size_t at = 0; at < labels.size(); ++at) {
    std::map<Key, std::size_t> counts;
    for (const Finding& finding : report.environments[at].findings) {
      const Key key{identities(finding).front(), finding.severity, finding.standing};
      const auto [position, is_new] = positions.try_emplace({key, counts[key]++}, findings.size());
      if (is_new) {
        findings.push_back(finding);
        wheels.emplace_back();
      }
      wheels[position->second].push_back(labels[at]);
    }
  }
  for (std::size_t at = 0; at < findings.size(); ++at) {
    // It is about the configuration, though the last wheel carries it.
    if (findings[at].rule == "unused-setting") continue;
    findings[at].message += wheels[at].size() == labels.size() ? fmt::format(" (in all {} wheels)", labels.size())
                                                               : fmt::format(" (in {})", join(wheels[at], ", "));
  }
  rules::sort_findings(findings, gate::known_rules());
  return findings;
}

}  // namespace dllscope::reports
