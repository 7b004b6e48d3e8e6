// Resources form a tree of three levels: type, name and language. Only the path to the version is read, since the
// rest can be large. Windows loads a file whatever its resources hold, so a fault here only leaves the version empty.
#include <optional>

#include <fmt/format.h>

#include "analyzer/pe/tables/tables.hpp"

namespace dllscope::pe {
namespace {

constexpr std::uint32_t version_type = 16;
constexpr std::uint32_t subfolder_flag = 0x80000000;
constexpr std::uint32_t fixed_info_signature = 0xFEEF04BD;

/// The offset of the folder's child with that number, or without one, of its first child.
std::optional<std::uint32_t> find_child(const Image& image, std::uint64_t folder,
                                        std::optional<std::uint32_t> id = {}) {
  const std::uint64_t count = image.number<std::uint16_t>(folder + 12) + image.number<std::uint16_t>(folder + 14);
  for (std::uint64_t entry = folder + 16; entry < folder + 16 + 8 * count; entry += 8) {
    if (!id || image.number<std::uint32_t>(entry) == *id)
      return image.number<std::uint32_t>(entry + 4) & ~subfolder_flag;
  }
  return std::nullopt;
}

}  // namespace

std::string read_file_version(const Image& image, Extent resources) {
  if (resources.size == 0) return {};
  std::optional<std::uint32_t> node = find_child(image, resources.start, version_type);
  for (int level = 0; level < 2 && node; ++level) node = find_child(image, resources.start + *node);
  if (!node) return {};
  // VS_FIXEDFILEINFO follows the key "VS_VERSION_INFO".
  const std::uint64_t info = std::uint64_t{image.number<std::uint32_t>(resources.start + *node)} + 40;
  if (image.number<std::uint32_t>(info) != fixed_info_signature) return {};
  const auto part = [&](std::uint64_t offset) { return image.number<std::uint16_t>(info + offset); };
  return fmt::format("{}.{}.{}.{}", part(10), part(8), part(14), part(12));
}

}  // namespace dllscope::pe
