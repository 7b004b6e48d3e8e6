#include "analyzer/pe/hashes.hpp"

#include <algorithm>
#include <memory>
#include <new>
#include <span>
#include <string>
#include <vector>

#include <xxhash.h>

#include "analyzer/base/units.hpp"
#include "analyzer/pe/image.hpp"

namespace dllscope::pe {
namespace {

constexpr std::uint64_t chunk_size = 128 * kib;

Hash hash_ranges(input::ByteSource& source, std::span<const Extent> ranges) {
  const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state(XXH3_createState(), &XXH3_freeState);
  if (!state) throw std::bad_alloc();
  XXH3_128bits_reset(state.get());
  std::string chunk;
  for (const Extent range : ranges) {
    for (std::uint64_t done = 0; done < range.size; done += chunk.size()) {
      chunk.resize(std::min(chunk_size, range.size - done));
      source.read(range.start + done, chunk);
      XXH3_128bits_update(state.get(), chunk.data(), chunk.size());
    }
  }
  const XXH128_hash_t digest = XXH3_128bits_digest(state.get());
  return {digest.high64, digest.low64};
}

}  // namespace

Hash hash_bytes(input::ByteSource& source, Extent range) { return hash_ranges(source, {&range, 1}); }

Hash hash_code(input::ByteSource& source, const Binary& binary) {
  std::vector<Extent> ranges;
  for (const Section& section : binary.sections) {
    if (section.executable) ranges.push_back({section.file_offset, unpadded_size(section)});
  }
  return hash_ranges(source, ranges);
}

}  // namespace dllscope::pe
