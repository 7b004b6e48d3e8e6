#pragma once

#include <functional>

#include "analyzer/input/environment.hpp"
#include "analyzer/input/tree/record_check.hpp"
#include "analyzer/model/binary.hpp"
#include "analyzer/model/facts.hpp"
#include "analyzer/pe/contents/inspection.hpp"

namespace dllscope::pe {

/// Called from any thread, with the files done and the files in all.
using OnBinaryRead = std::function<void(std::size_t, std::size_t)>;

/// Reads every Windows binary of the environment, in parallel. One that cannot be read comes back with `damage` set.
/// With `record_check` it hashes them on the way, so that a wheel's member is inflated once.
Binaries read_binaries(const input::Environment& environment, Facts facts = {},
                       input::RecordCheck* record_check = nullptr, const OnBinaryRead& progress = {},
                       const StartInspection& start_inspection = {});

}  // namespace dllscope::pe
