#pragma once

#include "analyzer/api/request.hpp"
#include "analyzer/input/environment.hpp"
#include "analyzer/model/binary.hpp"
#include "analyzer/model/edits.hpp"

namespace dllscope::api {

/// The edits that the user asks for. Throws UsageError for one that matches nothing.
Edits what_if_edits(const WhatIf& what_if, const input::Environment& environment, const Binaries& binaries);

}  // namespace dllscope::api
