#pragma once

#include <span>
#include <string>

#include "analyzer/model/report.hpp"
#include "gate/diff.hpp"
#include "gate/gate.hpp"

// Markdown for a job summary or a pull request.
namespace dllscope::reports {

std::string render_scan_markdown(const Report& report);
std::string render_check_markdown(const Report& report, const Gate& gate);
std::string render_diff_markdown(const Diff& diff);
/// With all rules, this is the reference page in docs.
std::string render_rules_markdown(std::span<const RuleInfo> rules);

}  // namespace dllscope::reports
