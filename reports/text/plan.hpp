#pragma once

#include <span>
#include <string>
#include <vector>

#include "analyzer/model/report.hpp"
#include "reports/text/page.hpp"

namespace dllscope::reports {

std::string render_plans(const Report& report, TextStyle style);

/// One environment path a line, and nothing else. `lists` has one for each environment.
std::string render_lists(const Report& report, std::span<const std::vector<FileId>> lists);

}  // namespace dllscope::reports
