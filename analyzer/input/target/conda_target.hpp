#pragma once

#include <optional>
#include <string_view>

#include "analyzer/input/target/compatibility.hpp"

namespace dllscope::input {

/// What a conda package runs on, by its dependencies on Python.
Compatibility conda_compatibility(const Distribution& package, std::optional<Machine> machine);

/// Whether the target stands for that conda package, so that it need not be scanned. The name is normalised.
bool is_part_of_conda_target(std::string_view name);

}  // namespace dllscope::input
