#pragma once

#include "reports/wording/source_places.hpp"

namespace dllscope::cli {

/// Looks for a package's sources in the repository around the working folder: at its root, and up to two folders down.
reports::FindSource repository_sources();

}  // namespace dllscope::cli
