#pragma once

#include <string>
#include <string_view>

namespace dllscope::reports {

/// With the comma that ends it. A name that a spreadsheet or a CI log could take for a command gets an apostrophe.
std::string cell(std::string_view name);

}  // namespace dllscope::reports
