#pragma once

#include <string>

#include "analyzer/model/report.hpp"
#include "gate/gate.hpp"

namespace dllscope::reports {

/// GitHub Actions' workflow commands: one line for each open finding and each file that could not be read, and then
/// the verdict.
std::string render_annotations(const Report& report, const Gate& gate);

}  // namespace dllscope::reports
