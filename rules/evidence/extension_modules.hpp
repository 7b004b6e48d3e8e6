#pragma once

#include <vector>

#include "analyzer/model/binary.hpp"
#include "analyzer/model/inventory.hpp"

namespace dllscope::rules {

/// The judged .pyd files in site-packages that the target's Python could import by name.
std::vector<FileId> extension_modules(const Inventory& inventory, const Binaries& binaries);

}  // namespace dllscope::rules
