#pragma once

#include <string>

#include "analyzer/model/report.hpp"

namespace dllscope::reports {

/// One row for each library in each file.
std::string render_libraries_csv(const Report& report);

}  // namespace dllscope::reports
