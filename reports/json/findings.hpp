#pragma once

#include <span>
#include <string>

#include "gate/gate.hpp"
#include "reports/json/document.hpp"

namespace dllscope::reports {

Json findings_json(std::span<const Finding> findings);
Json gate_json(const Gate& gate);

/// The common document, with the gate's verdict.
Json check_document(const Report& report, const Gate& gate);
std::string render_check_json(const Report& report, const Gate& gate);
std::string render_rules_json(std::span<const RuleInfo> rules);

}  // namespace dllscope::reports
