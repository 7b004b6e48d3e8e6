#pragma once

#include <string>

#include "analyzer/model/report.hpp"
#include "gate/diff.hpp"
#include "gate/gate.hpp"

// Each gives one self-contained page, which draws the verb's JSON document.
namespace dllscope::reports {

std::string render_html(const Report& report);
std::string render_check_html(const Report& report, const Gate& gate);
std::string render_diff_html(const Diff& diff);

}  // namespace dllscope::reports
