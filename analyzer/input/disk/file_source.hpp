#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "analyzer/input/byte_source.hpp"

namespace dllscope::input {

/// A file of the host, open for as long as the result lives. Throws ReadError, also if it has not the size that it had
/// when it was listed.
std::unique_ptr<ByteSource> open_file(const std::string& path, std::optional<std::uint64_t> listed_size = {});

}  // namespace dllscope::input
