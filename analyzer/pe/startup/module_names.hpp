#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "analyzer/model/startup.hpp"
#include "analyzer/pe/image.hpp"

namespace dllscope::pe {

inline constexpr std::size_t longest_module_name = 200;

/// Whether the text could name a module: words joined by dots. Unlike in source code, they can start with a digit.
bool is_module_name(std::string_view text);

/// The C string at `address`, if it could name a module. Throws ReadError.
std::optional<std::string> module_name_at(const Image& image, std::uint64_t address);

/// Every string of the binary's data that could name a module, for code that cannot be traced. Throws ReadError.
std::vector<CompiledImport> find_untraced_names(const Image& image);

}  // namespace dllscope::pe
