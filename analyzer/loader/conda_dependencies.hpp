#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "analyzer/loader/catalog.hpp"

namespace dllscope::loader {

/// All conda packages put their DLLs into Library/bin, under names that need not be like their own. So any dependency
/// that was not scanned may bring one. This names such a dependency, unless the package lists the DLL as its own.
std::optional<std::string> conda_source_of(std::string_view dll, const Catalog& catalog, DistributionId package);

}  // namespace dllscope::loader
