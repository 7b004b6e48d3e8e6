#pragma once

#include <memory>

#include "analyzer/input/environment.hpp"
#include "analyzer/model/binary.hpp"
#include "analyzer/model/startup.hpp"

namespace dllscope::pe {

/// Answers from the binaries' code. Both arguments must outlive the result.
std::unique_ptr<StartupFacts> make_startup_reader(const input::Environment& environment, const Binaries& binaries);

}  // namespace dllscope::pe
