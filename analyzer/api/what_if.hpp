#pragma once

#include "analyzer/cli/options.hpp"
#include "analyzer/input/environment.hpp"
#include "analyzer/model/binary.hpp"
#include "analyzer/model/edits.hpp"

namespace dllscope::cli {

/// The edits that the flags describe. Throws UsageError for one that matches nothing.
Edits what_if_edits(const WhatIfOptions& options, const input::Environment& environment, const Binaries& binaries);

}  // namespace dllscope::cli
