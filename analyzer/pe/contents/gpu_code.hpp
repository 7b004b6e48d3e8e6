#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "analyzer/pe/contents/chunks.hpp"

namespace dllscope::pe {

bool holds_cuda_code(const Section& section);
bool holds_sycl_code(const Section& section);

/// Adds up device code by architecture. No byte is counted twice, and what is not understood is left uncounted.
class GpuCodeSearch {
 public:
  /// `image` must outlive it.
  explicit GpuCodeSearch(const Image& image) : image_(&image) {}

  // These throw ReadError if the file cannot be read.
  /// `section` is one of the image's.
  void read_cuda_section(const Section& section);
  void search_sycl_descriptors(const Chunk& chunk);

  /// Sorted by section and architecture.
  std::vector<GpuCode> finish();

 private:
  struct SyclImage {
    const Section* section = nullptr;
    std::uint64_t end = 0;
    std::string target;
  };

  void read_cuda_entries(const Section& section, std::uint64_t start, std::uint64_t end);
  void read_sycl_descriptor(std::string_view descriptor);
  void count(const Section& section, const std::string& architecture, std::uint64_t size);

  const Image* image_;
  /// By address.
  std::map<std::uint64_t, SyclImage> sycl_images_;
  std::map<std::pair<std::uint32_t, std::string>, GpuCode> totals_;
};

}  // namespace dllscope::pe
