#pragma once

#include <vector>

#include "analyzer/input/environment.hpp"
#include "analyzer/model/binary.hpp"
#include "analyzer/model/diagnostic.hpp"
#include "analyzer/model/duplicate.hpp"

namespace dllscope::size {

/// Largest waste first. Hashes only files that could be equal. A file that cannot be read adds to `diagnostics`.
std::vector<Duplicate> find_duplicates(const input::Environment& environment, const Binaries& binaries,
                                       std::vector<Diagnostic>& diagnostics);

}  // namespace dllscope::size
