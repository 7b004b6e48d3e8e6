#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>

#include "analyzer/pe/contents/chunks.hpp"
#include "analyzer/pe/image.hpp"

// Small signs of what a binary does, which several searches share.
namespace dllscope::pe {

bool is_load_library(std::string_view symbol);

template <typename Predicate>
bool imports_any(const Binary& binary, const Predicate& is_wanted) {
  return std::ranges::any_of(binary.imports, [&](const Import& dll) {
    return std::ranges::any_of(dll.symbols, is_wanted, &ImportedSymbol::name);
  });
}

/// Visits the offset of each match that starts in the chunk's own part.
template <typename Visit>
void for_each_match(const Chunk& chunk, std::string_view pattern, const Visit& visit) {
  for (std::size_t at = chunk.bytes.find(pattern, chunk.begin); at < chunk.end; at = chunk.bytes.find(pattern, at + 1))
    visit(at);
}

/// The string at `address`, narrow or wide, if it could be a path that the code joins to a folder. It comes without the
/// "%s" or the slash that joins it. Otherwise nothing. Throws ReadError.
std::string relative_path_at(const Image& image, std::uint32_t address);

}  // namespace dllscope::pe
