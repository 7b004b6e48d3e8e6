#pragma once

#include <span>
#include <string>
#include <string_view>

#include "analyzer/model/inventory.hpp"

// The limits that hold for the members of any archive. These throw ReadError.
namespace dllscope::input {

/// The normalised path. Refuses one that is too long, too deep, or leads out of the installation.
std::string member_path(std::string_view member);

/// Refuses sorted files that imply too many folders, or hold too much Python source.
void refuse_excess(std::span<const File> files);

}  // namespace dllscope::input
