#pragma once

#include <string>

#include "analyzer/input/tree/part.hpp"

// These take host paths, as the user gave them.
namespace dllscope::input {

/// Whether it holds a ._pth file, or Python's DLL with a zipped standard library.
bool is_embedded_python(const std::string& path);

Part read_embedded_python(const std::string& path);

}  // namespace dllscope::input
