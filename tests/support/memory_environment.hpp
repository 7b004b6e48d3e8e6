#pragma once

#include <map>
#include <memory>
#include <string>

#include "analyzer/input/environment.hpp"

namespace dllscope::testing {

/// Contents by environment path.
using FileContents = std::map<std::string, std::string>;

std::unique_ptr<input::ByteSource> memory_source(std::string contents);

/// An environment that never touches the disk. `inventory` gives all but the files; without site folders, the root is
/// the one. A file belongs to the distribution that is named like its first folder.
input::Environment memory_environment(const FileContents& files, Inventory inventory = {});

}  // namespace dllscope::testing
