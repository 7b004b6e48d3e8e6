#pragma once

#include "analyzer/input/byte_source.hpp"
#include "analyzer/model/inventory.hpp"

namespace dllscope::pe {

/// Whether the name and size leave it open that the file is a Windows binary.
bool may_be_binary(const File& file);

/// Whether the file is a Windows binary, sound or not. Throws a ReadError that says what it is instead if its name
/// promises one, unless it is a binary of another system.
bool is_windows_binary(const File& file, input::ByteSource& source);

}  // namespace dllscope::pe
