#include "analyzer/pe/tables/names.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "analyzer/pe/limits.hpp"

namespace dllscope::pe {

void NameReader::append(std::uint64_t address, std::string& out) {
  // Names that share no bytes cannot add up to more than the file.
  const std::uint64_t limit = std::min(most_name_bytes, image_->file().size() + mib);
  const std::size_t start = out.size();
  const bool ended = image_->append_string(address, limit - bytes_read_, out);
  bytes_read_ += out.size() - start;
  if (bytes_read_ > limit) {
    throw ReadError(fmt::format("the names in the {} pass {}, which is the limit", table_, format_size(limit)));
  }
  if (!ended) throw ReadError(fmt::format("a name in the {} lies outside the file's sections", table_));
  if (out.size() == start) throw ReadError(fmt::format("a name in the {} is empty", table_));
}

std::string NameReader::read(std::uint64_t address) {
  std::string name;
  append(address, name);
  return name;
}

}  // namespace dllscope::pe
