// Not read through LIEF, which drops names of more than 4,096 bytes, keeps one name for each ordinal, splits a
// forwarder at its first dot, and would take three quarters of the scan's time.
#include <utility>

#include "analyzer/pe/limits.hpp"
#include "analyzer/pe/tables/names.hpp"
#include "analyzer/pe/tables/tables.hpp"

namespace dllscope::pe {
namespace {

constexpr std::string_view export_table = "export table";

struct ExportArrays {
  std::uint32_t first_ordinal = 0;
  /// Four bytes for each ordinal.
  std::string addresses;
  /// For each name, four bytes of its address and two of its position in `addresses`.
  std::string names;
  std::string positions;
};

ExportArrays read_arrays(const Image& image, std::uint64_t start) {
  const std::string header = image.read({start, 40}, export_table);
  if (header.find_first_not_of('\0') == std::string::npos) throw ReadError("the export table is blank");
  const auto field = [&header](std::size_t offset) -> std::uint64_t {
    return number_at<std::uint32_t>(header, offset);
  };
  if (field(20) > most_exports || field(24) > most_exports) throw past_limit(most_exports, "exports");
  return {.first_ordinal = number_at<std::uint32_t>(header, 16),
          .addresses = image.read({field(28), 4 * field(20)}, export_table),
          .names = image.read({field(32), 4 * field(24)}, export_table),
          .positions = image.read({field(36), 2 * field(24)}, export_table)};
}

}  // namespace

std::string read_export_name(const Image& image, Extent directory) {
  constexpr std::size_t longest_name = 1024;
  if (directory.start == 0) return {};
  return image.string(image.number<std::uint32_t>(directory.start + 12), longest_name).value_or("");
}

ExportTable read_exports(const Image& image, Extent directory) {
  if (directory.start == 0) return {};
  const ExportArrays arrays = read_arrays(image, directory.start);
  const std::size_t address_count = arrays.addresses.size() / 4;
  const std::size_t name_count = arrays.names.size() / 4;
  ExportTable::Builder exports(arrays.first_ordinal, address_count, name_count);
  NameReader names(image, export_table);
  for (std::size_t position = 0; position < address_count; ++position) {
    const auto address = number_at<std::uint32_t>(arrays.addresses, 4 * position);
    const bool forwards = address >= directory.start && address - directory.start < directory.size;
    std::string forwarder = forwards ? names.read(address) : std::string{};
    if (forwarder.size() > longest_forwarder) throw past_limit(longest_forwarder, "bytes in a forwarder");
    exports.add_address(address, std::move(forwarder));
  }
  std::string name;
  for (std::size_t index = 0; index < name_count; ++index) {
    const auto position = number_at<std::uint16_t>(arrays.positions, 2 * index);
    if (position >= address_count) throw ReadError("a name in the export table has no address");
    name.clear();
    names.append(number_at<std::uint32_t>(arrays.names, 4 * index), name);
    exports.add_name(name, position);
  }
  return std::move(exports).finish();
}

}  // namespace dllscope::pe
