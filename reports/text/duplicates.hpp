#pragma once

#include <string>

#include "analyzer/model/report.hpp"
#include "reports/text/page.hpp"

namespace dllscope::reports {

std::string render_duplicates(const Report& report, TextStyle style);

}  // namespace dllscope::reports
