#pragma once

#include <functional>

#include "analyzer/input/environment.hpp"
#include "analyzer/input/tree/record_check.hpp"
#include "analyzer/model/binary.hpp"

namespace dllscope::pe {

/// What to read beyond the tables. Asking up front lets a wheel's member be inflated once.
struct Facts {
  bool gpu_code = false;
  bool markers = false;
  /// If set, it hashes the binaries on the way.
  input::RecordCheck* record_check = nullptr;
};

/// Called from any thread, with the files done and the files in all.
using Progress = std::function<void(std::size_t, std::size_t)>;

/// Reads every Windows binary of the environment, in parallel. One that cannot be read comes back with `damage` set.
Binaries read_binaries(const input::Environment& environment, Facts facts = {}, const Progress& progress = {});

}  // namespace dllscope::pe
