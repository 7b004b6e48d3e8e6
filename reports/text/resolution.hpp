#pragma once

#include <string>

#include "analyzer/model/link.hpp"
#include "reports/text/page.hpp"

namespace dllscope::reports {

/// How Windows finds a DLL, or who else supplies it: "in an added folder", "from Windows", "NOT FOUND".
Span describe(const Resolution& resolution);

}  // namespace dllscope::reports
