#pragma once

#include <string>
#include <string_view>

#include "analyzer/input/tree/part.hpp"

namespace dllscope::input {

/// A .conda or .tar.bz2 file.
bool is_conda_archive(const std::string& path);
/// Whether it is one by its whole name, NAME-VERSION-BUILD, and so no sdist.
bool has_conda_name(const std::string& name);
/// An unpacked package, as in conda's cache.
bool is_conda_folder(const std::string& path);

// These list the package at a host path as if it were installed. Unless it is foreign, the part has exactly one
// distribution, and holds a diagnostic if the package cannot be read.
Part read_conda_archive(const std::string& path);
Part read_conda_folder(const std::string& path);

}  // namespace dllscope::input
