// Not read through LIEF, which drops names of more than 4,096 bytes, keeps one name for each ordinal, splits a
// forwarder at its first dot, and would take three quarters of the scan's time.
#include <algorithm>
#include <utility>

#include "analyzer/pe/limits.hpp"
#include "analyzer/pe/tables/names.hpp"
#include "analyzer/pe/tables/tables.hpp"

namespace dllscope::pe {
namespace {

constexpr std::string_view table = "export table";

struct ExportArrays {
  std::uint32_t first_ordinal = 0;
  /// Four bytes for each ordinal.
  std::string addresses;
  /// For each name, four bytes of its address and two of its position in `addresses`.
  std::string names;
  std::string positions;
};

ExportArrays read_arrays(const Image& image, std::uint64_t start) {
  const std::string header = image.read({start, 40}, table);
  if (header.find_first_not_of('\0') == std::string::npos) throw ReadError("the export table is blank");
  const auto field = [&header](std::size_t offset) -> std::uint64_t {
    return number_at<std::uint32_t>(header, offset);
  };
  if (field(20) > most_exports || field(24) > most_exports) throw past_limit(most_exports, "exports");
  return {.first_ordinal = number_at<std::uint32_t>(header, 16),
          .addresses = image.read({field(28), 4 * field(20)}, table),
          .names = image.read({field(32), 4 * field(24)}, table),
          .positions = image.read({field(36), 2 * field(24)}, table)};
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
  NameReader names(image, table);
  std::string text;
  // Linkers put the names inside the directory.
  text.reserve(std::min({directory.size, image.stored_from(directory.start).size, most_name_bytes}));
  const auto add_text = [&](std::uint32_t address) {
    const auto offset = static_cast<std::uint32_t>(text.size());
    names.append(address, text);
    return ExportTable::Text{offset, static_cast<std::uint32_t>(text.size() - offset)};
  };

  std::vector<bool> named(arrays.addresses.size() / 4);
  std::vector<ExportTable::Entry> entries;
  entries.reserve(named.size());
  const auto add_entry = [&](std::uint32_t position, ExportTable::Text name) {
    const auto address = number_at<std::uint32_t>(arrays.addresses, 4 * std::size_t{position});
    if (address == 0) return;  // A gap between ordinals.
    const bool forwards = address >= directory.start && address - directory.start < directory.size;
    entries.push_back({.name = name,
                       .forwarder = forwards ? add_text(address) : ExportTable::Text{},
                       .ordinal = arrays.first_ordinal + position,
                       .address = address});
  };
  for (std::size_t name = 0; name < arrays.names.size() / 4; ++name) {
    const auto position = number_at<std::uint16_t>(arrays.positions, 2 * name);
    if (position >= named.size()) throw ReadError("a name in the export table has no address");
    named[position] = true;
    add_entry(position, add_text(number_at<std::uint32_t>(arrays.names, 4 * name)));
  }
  for (std::uint32_t position = 0; position < named.size(); ++position) {
    if (!named[position]) add_entry(position, {});
  }
  return {std::move(text), std::move(entries)};
}

}  // namespace dllscope::pe
