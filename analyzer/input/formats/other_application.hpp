#pragma once

#include <string>

#include "analyzer/input/tree/part.hpp"

// These take host paths, as the user gave them.
namespace dllscope::input {

/// Whether it holds a program and Python's DLL, and is no installation of Python. Nuitka and cx_Freeze make such.
bool is_other_application(const std::string& path);

/// Follows the modules that lie in the usual places, and takes it that the program holds more.
Part read_other_application(const std::string& path);

}  // namespace dllscope::input
