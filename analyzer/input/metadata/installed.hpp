#pragma once

#include <optional>

#include "analyzer/input/tree/part.hpp"

namespace dllscope::input {

/// Fills in the distributions, owners and conflicts of a folder, from its dist-info, egg-info and conda-meta. Returns
/// the machine that conda's records name, if any.
std::optional<Machine> read_installed_distributions(Part& part);

}  // namespace dllscope::input
