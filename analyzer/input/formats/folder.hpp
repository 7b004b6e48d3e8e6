#pragma once

#include <span>
#include <string>
#include <vector>

#include "analyzer/input/tree/part.hpp"

// These take host paths, as the user gave them.
namespace dllscope::input {

/// The files of a folder that stands for its wheels, sorted. Empty for any other folder, and for an installation that
/// merely holds a stray wheel.
std::vector<std::string> files_of_wheel_folder(const std::string& path);

/// The prefix above a site-packages folder, and else the folder itself.
std::string root_of_folder(const std::string& path);

/// Reads a prefix, the prefix above a site-packages folder, or any other folder.
Part read_folder(const std::string& path);

/// Reads binaries that lie in one folder. The other DLLs of that folder come along as supporting files.
Part read_binaries_beside(std::span<const std::string> paths);

}  // namespace dllscope::input
