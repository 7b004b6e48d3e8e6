#pragma once

#include "analyzer/input/environment.hpp"
#include "analyzer/model/ledger.hpp"

namespace dllscope::size {

/// The kind of a file that is no binary. Throws ReadError.
ContentKind content_kind(const input::Environment& environment, FileId file);

}  // namespace dllscope::size
