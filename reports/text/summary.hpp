#pragma once

#include <string>

#include "analyzer/model/report.hpp"
#include "reports/text/page.hpp"

namespace dllscope::reports {

/// The text of `scan`: about one screen that leads with the answer.
std::string render_summary(const Report& report, TextStyle style);

}  // namespace dllscope::reports
