#include "analyzer/pe/contents/chunks.hpp"

#include <algorithm>
#include <string>

#include "analyzer/base/units.hpp"
#include "analyzer/pe/contents/gpu_code.hpp"

namespace dllscope::pe {

void for_each_chunk(const Image& image, const Section& section, const std::function<void(const Chunk&)>& visit) {
  constexpr std::uint64_t chunk_size = 128 * kib;
  const std::uint64_t size = unpadded_size(section);
  std::string bytes;
  std::uint64_t first = 0;  // The offset in the section of bytes[0].
  for (std::uint64_t begin = 0; begin < size; begin += chunk_size) {
    const std::uint64_t dropped = begin - std::min<std::uint64_t>(begin, Chunk::margin) - first;
    bytes.erase(0, dropped);
    first += dropped;
    const std::size_t kept = bytes.size();
    bytes.resize(std::min(size, begin + chunk_size + Chunk::margin) - first);
    image.file().read(section.file_offset + first + kept, std::span(bytes).subspan(kept));
    visit({.bytes = bytes,
           .address = section.virtual_address + first,
           .begin = begin - first,
           .end = std::min(size, begin + chunk_size) - first});
  }
}

bool is_data_section(const Section& section) {
  return !section.executable && !section.discardable && section.name != ".rsrc" && section.name != ".pdata" &&
         !holds_cuda_code(section) && !holds_sycl_code(section);
}

}  // namespace dllscope::pe
