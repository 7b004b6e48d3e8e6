#include "reports/json/findings.hpp"

#include <nlohmann/json.hpp>

#include "reports/json/parts.hpp"
#include "reports/wording/coverage.hpp"

namespace dllscope::reports {
namespace {

Json finding_json(const Finding& finding) {
  Json entry = {{"rule", finding.rule},
                {"severity", name_of(finding.severity)},
                {"path", finding.path},
                {"message", finding.message},
                {"subject", finding.subject},
                {"symptom", finding.symptom},
                {"chain", finding.chain},
                {"fix", finding.fix},
                {"other_paths", finding.other_paths},
                {"distribution", finding.distribution.empty() ? Json() : Json(finding.distribution)},
                {"id", identities(finding).front()},
                {"standing", name_of(finding.standing)}};
  if (finding.explains_failure) entry["explains_failure"] = true;
  if (finding.standing == Standing::waived) entry["waiver_reason"] = finding.waiver_reason;
  return entry;
}

Json coverage_json(const Coverage& coverage) {
  Json omissions = Json::array();
  for (const auto& [what, names] : coverage.omissions) omissions.push_back({{"what", what}, {"names", names}});
  return {{"imports", coverage.imports}, {"not_examined", std::move(omissions)}};
}

}  // namespace

Json findings_json(std::span<const Finding> findings) {
  Json list = Json::array();
  for (const Finding& finding : findings) list.push_back(finding_json(finding));
  return list;
}

void add_findings(Json& environment, const Analysis& analysis) {
  auto runtime = analysis.runtimes.begin();
  auto entry = environment["binaries"].begin();
  for (const Binary& binary : *analysis.binaries) {
    Json& runtimes = (*entry++)["runtimes"] = Json::array();
    for (; runtime != analysis.runtimes.end() && runtime->file == binary.file; ++runtime) {
      runtimes.push_back({{"kind", name_of(runtime->kind)}, {"name", runtime->name}});
    }
  }
  environment["tags"] = analysis.inventory->wheel_tags();
  environment["findings"] = findings_json(analysis.findings);
  environment["skipped_rules"] = analysis.skipped_rules;
}

Json gate_json(const Gate& gate) {
  const auto or_null = [](const std::string& text) { return text.empty() ? Json() : Json(text); };
  return {{"passed", gate.complete && !gate.failed()},
          {"headline", gate.headline()},
          {"fail_on", gate.fail_on ? name_of(*gate.fail_on) : "never"},
          {"errors", gate.tally.errors},
          {"warnings", gate.tally.warnings},
          {"notes", gate.tally.notes},
          {"waived", gate.tally.waived},
          {"in_baseline", gate.tally.in_baseline},
          {"configuration", or_null(gate.configuration)},
          {"baseline", or_null(gate.baseline)}};
}

Json check_document(const Report& report, const Gate& gate) {
  Json document = report_document(report);
  for (std::size_t at = 0; at < report.environments.size(); ++at) {
    document["environments"][at]["coverage"] = coverage_json(coverage_of(report.environments[at], gate));
  }
  document["gate"] = gate_json(gate);
  return document;
}

std::string render_check_json(const Report& report, const Gate& gate) { return to_text(check_document(report, gate)); }

std::string render_rules_json(std::span<const RuleInfo> rules) {
  Json document = start_document();
  Json& list = document["rules"] = Json::array();
  for (const RuleInfo& rule : rules) {
    list.push_back({{"id", rule.id},
                    {"severity", name_of(rule.severity)},
                    {"summary", rule.summary},
                    {"details", rule.details},
                    {"symptom", rule.symptom},
                    {"fix", rule.fix},
                    {"bad", rule.bad},
                    {"good", rule.good}});
  }
  return to_text(document);
}

}  // namespace dllscope::reports
