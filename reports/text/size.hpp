#pragma once

#include <span>
#include <string>

#include "analyzer/model/answers.hpp"
#include "analyzer/model/report.hpp"
#include "reports/text/page.hpp"

namespace dllscope::reports {

/// `tables` has one for each environment.
std::string render_sizes(const Report& report, std::span<const SizeTable> tables, TextStyle style);

}  // namespace dllscope::reports
