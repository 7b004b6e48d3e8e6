#pragma once

#include <optional>

#include "analyzer/input/tree/part.hpp"

namespace dllscope::input {

/// Works out what a folder was installed for, and fills in its layout, its evidence and `runs_on`. `conda_machine` is
/// what conda's records say, if there are any.
void detect_installed_target(Part& part, std::optional<Machine> conda_machine);

}  // namespace dllscope::input
