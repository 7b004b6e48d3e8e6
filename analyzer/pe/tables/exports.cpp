// An export table has an address for each ordinal, and a list of names that each lead to one of those addresses. An
// address inside the table itself is a forwarder: the name of another DLL's export.
//
// It is read directly. LIEF drops names of more than 4,096 bytes, keeps one name for each ordinal and splits a
// forwarder at its first dot, as tests/pe/lief_defects_test.cpp shows.
#include <utility>

#include "analyzer/pe/limits.hpp"
#include "analyzer/pe/tables/names.hpp"
#include "analyzer/pe/tables/tables.hpp"

namespace dllscope::pe {
namespace {

constexpr std::string_view export_table = "export table";

/// The size of the export directory table, and the offsets of its fields.
namespace export_directory {
constexpr std::size_t size = 40;
constexpr std::size_t name_rva = 12;
constexpr std::size_t ordinal_base = 16;
constexpr std::size_t address_table_entries = 20;
constexpr std::size_t number_of_name_pointers = 24;
constexpr std::size_t export_address_table_rva = 28;
constexpr std::size_t name_pointer_rva = 32;
constexpr std::size_t ordinal_table_rva = 36;
}  // namespace export_directory

struct ExportArrays {
  std::uint32_t first_ordinal = 0;
  /// Four bytes for each ordinal.
  std::string addresses;
  /// For each name, four bytes of its address and two of its position in `addresses`.
  std::string names;
  std::string positions;
};

ExportArrays read_arrays(const Image& image, std::uint64_t start) {
  const std::string header = image.read({start, export_directory::size}, export_table);
  if (header.find_first_not_of('\0') == std::string::npos) throw ReadError("the export table is blank");
  const auto field = [&header](std::size_t offset) { return number_at<std::uint32_t>(header, offset); };
  const std::uint64_t addresses = field(export_directory::address_table_entries);
  const std::uint64_t names = field(export_directory::number_of_name_pointers);
  if (addresses > most_exports || names > most_exports) throw past_limit(most_exports, "exports");
  return {.first_ordinal = field(export_directory::ordinal_base),
          .addresses = image.read({field(export_directory::export_address_table_rva), 4 * addresses}, export_table),
          .names = image.read({field(export_directory::name_pointer_rva), 4 * names}, export_table),
          .positions = image.read({field(export_directory::ordinal_table_rva), 2 * names}, export_table)};
}

/// Visits each name with the position of its address.
template <typename Visit>
void visit_names(const ExportArrays& arrays, NameReader& names, const Visit& visit) {
  std::string name;
  for (std::size_t index = 0; index < arrays.names.size() / 4; ++index) {
    const auto position = number_at<std::uint16_t>(arrays.positions, 2 * index);
    if (position >= arrays.addresses.size() / 4) throw ReadError("a name in the export table has no address");
    name.clear();
    names.append(number_at<std::uint32_t>(arrays.names, 4 * index), name);
    visit(name, position);
  }
}

}  // namespace

void for_each_export_name(const Image& image, Extent directory,
                          const std::function<void(std::string_view, std::uint32_t)>& visit) {
  if (directory.start == 0) return;
  const ExportArrays arrays = read_arrays(image, directory.start);
  NameReader names(image, export_table);
  visit_names(arrays, names, [&](std::string_view name, std::size_t position) {
    visit(name, number_at<std::uint32_t>(arrays.addresses, 4 * position));
  });
}

std::string read_export_name(const Image& image, Extent directory) {
  constexpr std::size_t longest_name = 1024;
  if (directory.start == 0) return {};
  return image.string(image.number<std::uint32_t>(directory.start + export_directory::name_rva), longest_name)
      .value_or("");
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
  visit_names(arrays, names, [&](std::string_view name, std::uint32_t position) { exports.add_name(name, position); });
  return std::move(exports).finish();
}

}  // namespace dllscope::pe
