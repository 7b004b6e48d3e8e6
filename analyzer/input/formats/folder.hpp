#pragma once

#include <span>
#include <string>
#include <vector>

#include "analyzer/input/tree/part.hpp"

// These take host paths, as the user gave them.
namespace dllscope::input {

/// Whether it holds wheels, and is no installation that merely has a stray one.
bool is_wheel_folder(const std::string& path);

/// Whether it is a Python package with a Windows library in it.
bool is_compiled_package(const std::string& path);

/// The prefix above a site-packages folder, and else the folder itself.
std::string root_of_folder(const std::string& path);

/// Reads a prefix, the prefix above a site-packages folder, or any other folder. Throws UsageError for an environment
/// of another system.
Part read_folder(const std::string& path);

/// Reads binaries that lie in one folder. The other DLLs of that folder come along as supporting files.
Part read_binaries_beside(std::span<const std::string> paths);

}  // namespace dllscope::input
