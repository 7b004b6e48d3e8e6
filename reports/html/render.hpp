#pragma once

#include <string>

#include "reports/json/document.hpp"

namespace dllscope::reports {

/// One self-contained page that draws a report's document, or a diff's.
std::string render_html(const Json& document);
std::string render_html(const Report& report);

}  // namespace dllscope::reports
