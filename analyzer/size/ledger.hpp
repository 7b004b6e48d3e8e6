#pragma once

#include <vector>

#include "analyzer/input/environment.hpp"
#include "analyzer/model/binary.hpp"
#include "analyzer/model/diagnostic.hpp"
#include "analyzer/model/ledger.hpp"

namespace dllscope::size {

/// Gives every byte outside supporting files its kind, and leaves the reach empty. Reads only the start of files that
/// are named like libraries or program databases. One that cannot be read adds to `diagnostics`, and counts as `other`.
Ledger make_ledger(const input::Environment& environment, const Binaries& binaries,
                   std::vector<Diagnostic>& diagnostics);

}  // namespace dllscope::size
