#include "analyzer/pe/contents/contents.hpp"

#include <algorithm>

#include "analyzer/pe/contents/gpu_code.hpp"

namespace dllscope::pe {

Contents search_contents(const Image& image, Facts facts, Inspection* inspection) {
  const std::vector<Section>& sections = image.binary().sections;
  const bool has_sycl = facts.has(Fact::gpu_code) && std::ranges::any_of(sections, holds_sycl_code);
  Contents contents;
  GpuCodeSearch gpu_code(image);
  for (const Section& section : sections) {
    if (facts.has(Fact::gpu_code) && holds_cuda_code(section)) gpu_code.read_cuda_section(section);
    if (!is_data_section(section) || (!facts.has(Fact::binary_strings) && !has_sycl && inspection == nullptr)) continue;
    for_each_chunk(image, section, [&](const Chunk& chunk) {
      if (facts.has(Fact::binary_strings)) contents.markers.search(chunk);
      if (has_sycl) gpu_code.search_sycl_descriptors(chunk);
      if (inspection != nullptr) inspection->search(chunk);
    });
  }
  contents.gpu_code = gpu_code.finish();
  return contents;
}

}  // namespace dllscope::pe
