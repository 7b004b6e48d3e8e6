#pragma once

#include <string>

#include "analyzer/model/report.hpp"
#include "gate/gate.hpp"
#include "reports/wording/source_places.hpp"

namespace dllscope::reports {

/// GitHub Actions' workflow commands: one line for each open finding and each file that was skipped or could not be
/// read, and then the verdict with what it covers.
std::string render_annotations(const Report& report, const Gate& gate, const FindSource& find_source);

}  // namespace dllscope::reports
