#pragma once

#include "analyzer/model/report.hpp"
#include "reports/text/page.hpp"

namespace dllscope::reports {

/// Names each library that is linked into the load's files and takes much of their bytes, with what can be done. If
/// the files were not broken down, it points to a large one that may hold such a library.
void write_heavy_libraries(Page& page, const Load& load, const Analysis& analysis);

}  // namespace dllscope::reports
