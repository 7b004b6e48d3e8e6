#pragma once

#include <optional>
#include <span>

#include "analyzer/input/tree/part.hpp"

namespace dllscope::input {

/// Works out what a folder was installed for, and fills in its layout, its evidence and `runs_on`. `conda_machine` is
/// what conda's records say, if there are any.
void detect_installed_target(Part& part, std::optional<Machine> conda_machine);

/// The one target for `parts`, which must have common ground. Where they leave a choice, `supporting` narrows it, and
/// then the oldest Python is taken that they all allow, but none before 3.9.
Target choose_target(std::span<const Part* const> parts, std::span<const Part> supporting);

}  // namespace dllscope::input
