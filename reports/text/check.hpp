#pragma once

#include <span>
#include <string>

#include "analyzer/model/report.hpp"
#include "gate/diff.hpp"
#include "gate/gate.hpp"
#include "reports/text/page.hpp"

// The terminal's text for `check`, `diff` and `rules`.
namespace dllscope::reports {

std::string render_check(const Report& report, const Gate& gate, TextStyle style);
std::string render_diff(const Diff& diff, TextStyle style);
std::string render_rule_list(std::span<const RuleInfo> rules, TextStyle style);
std::string render_rule(const RuleInfo& rule, TextStyle style);

/// The verdict, and the files that went into it.
void write_verdict(Page& page, const Gate& gate);
/// Errors and warnings in full. Notes and what is not open get a row for each rule, unless the page is verbose.
void write_findings_in_full(Page& page, std::span<const Finding> findings);
/// A row for each rule, or on a verbose page for each finding.
void write_findings_briefly(Page& page, std::span<const Finding> findings);

}  // namespace dllscope::reports
