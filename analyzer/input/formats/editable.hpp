#pragma once

#include "analyzer/input/tree/part.hpp"

namespace dllscope::input {

/// An editable install leaves its code in the project's folder. Where a .pth file names that folder and this machine
/// has it, its packages join the site folder. Each editable install gets a note that says whether they did.
void add_editable_installs(Part& part);

}  // namespace dllscope::input
