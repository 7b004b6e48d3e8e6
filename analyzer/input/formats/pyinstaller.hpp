#pragma once

#include <string>

#include "analyzer/input/tree/part.hpp"

// These take host paths, as the user gave them.
namespace dllscope::input {

bool is_pyinstaller_program(const std::string& path);

/// Whether it holds a program whose files lie beside it.
bool is_pyinstaller_folder(const std::string& path);

/// A program that holds all its files stands for those, as it would unpack them. Any other stands for its folder.
Part read_pyinstaller_program(const std::string& path);

Part read_pyinstaller_folder(const std::string& path);

}  // namespace dllscope::input
