#pragma once

#include <span>
#include <string>

#include "analyzer/model/inventory.hpp"

namespace dllscope::input {

/// Fills in the files, aliases and diagnostics of everything below the host folder `root`, but for its children named
/// in `skipped`. A file that links make visible in several places is listed once, and its other paths are aliases.
void walk_folder(const std::string& root, std::span<const std::string> skipped, Inventory& inventory);

}  // namespace dllscope::input
