#pragma once

#include <span>
#include <string>
#include <vector>

#include "analyzer/model/answers.hpp"
#include "analyzer/model/report.hpp"
#include "reports/text/page.hpp"

namespace dllscope::reports {

/// `trees` has one entry for each environment.
std::string render_trees(const Report& report, std::span<const std::vector<Tree>> trees, TextStyle style);

}  // namespace dllscope::reports
