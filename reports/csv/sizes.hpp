#pragma once

#include <span>
#include <string>

#include "analyzer/model/answers.hpp"
#include "analyzer/model/report.hpp"

namespace dllscope::reports {

/// One row for each innermost group, so that the columns add up. `tables` has one for each environment.
std::string render_size_csv(const Report& report, std::span<const SizeTable> tables);

}  // namespace dllscope::reports
