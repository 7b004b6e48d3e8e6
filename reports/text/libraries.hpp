#pragma once

#include <span>

#include "analyzer/model/report.hpp"
#include "reports/text/page.hpp"

namespace dllscope::reports {

/// A table of sorted libraries. Unless `each_file` is set, the files of one name, version and linkage share a row.
void write_library_table(Page& page, const Analysis& analysis, std::span<const Library> libraries, bool each_file);

/// The libraries that are there more than once, with their versions. Writes nothing if there is none.
void write_repeated_libraries(Page& page, const Analysis& analysis);

}  // namespace dllscope::reports
