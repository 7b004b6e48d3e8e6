#pragma once

#include <string>

#include "analyzer/model/diff.hpp"

namespace dllscope::reports {

std::string render_diff_json(const Diff& diff);
/// The page that draws that document.
std::string render_diff_html(const Diff& diff);

}  // namespace dllscope::reports
