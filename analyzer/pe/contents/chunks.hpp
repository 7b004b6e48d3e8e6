#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include "analyzer/pe/image.hpp"

namespace dllscope::pe {

/// A piece of a section, with some of the bytes around it, so that what starts in it can be read whole.
struct Chunk {
  static constexpr std::size_t margin = 1024;

  std::string_view bytes;
  /// The address of the first of `bytes`.
  std::uint64_t address = 0;
  /// The part of `bytes` that no other chunk owns. It starts a multiple of 8 bytes into the section.
  std::size_t begin = 0;
  std::size_t end = 0;
};

/// Reads a section forwards, each byte once. Throws ReadError.
void for_each_chunk(const Image& image, const Section& section, const std::function<void(const Chunk&)>& visit);

/// Whether a compiler puts strings and tables in it. Code, resources, debug data and device code are no such data.
bool is_data_section(const Section& section);

}  // namespace dllscope::pe
