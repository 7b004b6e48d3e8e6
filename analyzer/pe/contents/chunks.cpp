// A section can be far larger than the memory that a scan may take, and a member of a wheel is cheap to read only
// forwards. So a window slides over the section, and keeps a margin of the bytes before and behind its own.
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
  std::uint64_t window_start = 0;  // The offset in the section of bytes[0].
  for (std::uint64_t begin = 0; begin < size; begin += chunk_size) {
    const std::uint64_t dropped = begin - std::min<std::uint64_t>(begin, Chunk::margin) - window_start;
    bytes.erase(0, dropped);
    window_start += dropped;
    const std::size_t kept = bytes.size();
    bytes.resize(std::min(size, begin + chunk_size + Chunk::margin) - window_start);
    image.file().read(section.file_offset + window_start + kept, std::span(bytes).subspan(kept));
    visit({.bytes = bytes,
           .address = section.virtual_address + window_start,
           .begin = begin - window_start,
           .end = std::min(size, begin + chunk_size) - window_start});
  }
}

bool is_data_section(const Section& section) {
  return !section.executable && !section.discardable && section.name != ".rsrc" && section.name != ".pdata" &&
         !holds_cuda_code(section) && !holds_sycl_code(section);
}

}  // namespace dllscope::pe
