#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "analyzer/pe/image.hpp"

namespace dllscope::pe {

/// Reads the names of one table. Many entries can point at one long string, so their sum is bounded.
class NameReader {
 public:
  /// Both arguments must outlive it.
  NameReader(const Image& image, std::string_view table) : image_(&image), table_(table) {}

  // These throw ReadError.
  void append(std::uint64_t address, std::string& out);
  std::string read(std::uint64_t address);

 private:
  const Image* image_;
  std::string_view table_;
  std::uint64_t bytes_read_ = 0;
};

}  // namespace dllscope::pe
