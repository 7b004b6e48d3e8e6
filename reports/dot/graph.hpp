#pragma once

#include <span>
#include <string>
#include <vector>

#include "analyzer/model/answers.hpp"
#include "analyzer/model/report.hpp"

namespace dllscope::reports {

/// One Graphviz graph, with a cluster for each tree. `trees` has one entry for each environment.
std::string render_dot(const Report& report, std::span<const std::vector<Tree>> trees);

}  // namespace dllscope::reports
