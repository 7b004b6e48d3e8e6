#pragma once

#include "analyzer/model/report.hpp"
#include "reports/text/page.hpp"

namespace dllscope::reports {

/// How the what-if edits change each import path, and what would break. Writes nothing without edits.
void write_what_if(Page& page, const Analysis& analysis);

}  // namespace dllscope::reports
