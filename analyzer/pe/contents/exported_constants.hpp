#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "analyzer/pe/image.hpp"

namespace dllscope::pe {

/// The constants that an exported variable holds, or that an exported function hands out.
struct ExportedConstants {
  /// The strings that it holds, points to or puts together, in the order of the code.
  std::vector<std::string> texts;
  /// Its value, or what it always returns.
  std::optional<std::uint32_t> number;
  /// What it stores through its first three arguments. Empty unless it stores through all three.
  std::vector<std::uint32_t> stored_in_arguments;
};

/// Reads variables of any machine, and functions of those that can be decoded. Throws ReadError.
ExportedConstants read_exported_constants(const Image& image, std::uint32_t address);

}  // namespace dllscope::pe
