#pragma once

#include <vector>

#include "analyzer/cli/options.hpp"
#include "analyzer/model/answers.hpp"
#include "analyzer/model/report.hpp"

namespace dllscope::cli {

/// For each environment, one for each load.
std::vector<std::vector<Tree>> make_trees(const Report& report, const Options& options);

}  // namespace dllscope::cli
