#pragma once

#include <string>

#include "gate/diff.hpp"
#include "reports/json/document.hpp"

namespace dllscope::reports {

Json diff_document(const Diff& diff);
std::string render_diff_json(const Diff& diff);

}  // namespace dllscope::reports
