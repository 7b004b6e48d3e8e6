// The load configuration and the debug entries are read directly. LIEF finds them only in a copy of their whole
// section, which can be hundreds of megabytes, as tests/pe/lief_defects_test.cpp shows. It does not read the CLR
// header.
#include <algorithm>

#include "analyzer/pe/limits.hpp"
#include "analyzer/pe/tables/tables.hpp"

namespace dllscope::pe {
namespace {

/// The size of an entry of the debug directory, and the offsets of its fields.
namespace debug_entry {
constexpr std::size_t size = 28;
constexpr std::size_t size_of_data = 16;
constexpr std::size_t pointer_to_raw_data = 24;
}  // namespace debug_entry

void read_load_config(const Image& image, const Headers& headers, Binary& binary) {
  const Extent directory = headers[Directory::load_config];
  if (directory.size == 0) return;
  // The structure grew over the years, and its first field says how much of it there is.
  const auto size = number_at<std::uint32_t>(image.read({directory.start, 4}, "load configuration"), 0);
  const std::uint64_t dependent_load_flags = headers.is_pe32_plus ? 0x4E : 0x36;
  constexpr std::uint64_t chpe_metadata_pointer = 0xC8;
  if (size >= dependent_load_flags + 2) {
    binary.dependent_load_flags = image.number<std::uint16_t>(directory.start + dependent_load_flags);
  }
  binary.hybrid = headers.is_pe32_plus && size >= chpe_metadata_pointer + 8 &&
                  image.number<std::uint64_t>(directory.start + chpe_metadata_pointer) != 0;
}

std::vector<Extent> read_debug_ranges(const Image& image, Extent directory) {
  if (directory.size / debug_entry::size > most_debug_entries) throw past_limit(most_debug_entries, "debug entries");
  const std::string entries = image.read(directory, "debug directory");
  std::vector<Extent> ranges;
  for (std::size_t entry = 0; entry + debug_entry::size <= entries.size(); entry += debug_entry::size) {
    const Extent range{number_at<std::uint32_t>(entries, entry + debug_entry::pointer_to_raw_data),
                       number_at<std::uint32_t>(entries, entry + debug_entry::size_of_data)};
    // Tools that strip a file can leave its entries pointing at nothing.
    if (range.start != 0 && range.size != 0 && image.file().holds(range.start, range.size)) ranges.push_back(range);
  }
  return ranges;
}

bool is_il_only(const Image& image, Extent directory) {
  // COMIMAGE_FLAGS_ILONLY, _32BITREQUIRED and _32BITPREFERRED. The last turns the requirement into a wish.
  constexpr std::uint32_t il_only = 1;
  constexpr std::uint32_t required_32_bit = 2;
  constexpr std::uint32_t preferred_32_bit = 0x20000;
  constexpr std::size_t flags_offset = 16;
  if (directory.size == 0) return false;
  const auto flags =
      number_at<std::uint32_t>(image.read({directory.start, flags_offset + 4}, ".NET header"), flags_offset);
  return (flags & il_only) != 0 && (flags & (required_32_bit | preferred_32_bit)) != required_32_bit;
}

/// A download that stopped can leave a file of the right size that ends in zeros. These two tables come last.
void check_tail(PagedFile& file, const Binary& binary) {
  const auto is_blank = [&file](Extent range) {
    return range.size > 8 && number_at<std::uint64_t>(file.read(range.start, 8), 0) == 0;
  };
  if (is_blank(binary.relocations)) throw ReadError("the relocation table is blank");
  if (is_blank(binary.certificate)) throw ReadError("the certificate is blank");
}

/// A packed file can state a table that is larger than the part that it stores.
Extent stored_part(const Image& image, Extent directory, std::string_view table) {
  if (directory.size == 0) return {};
  const std::uint64_t start = image.locate({directory.start, 1}, table).start;
  return {start, std::min(directory.size, image.stored_from(directory.start).size)};
}

}  // namespace

void read_small_tables(const Image& image, const Headers& headers, Binary& binary) {
  read_load_config(image, headers, binary);
  binary.debug_data = read_debug_ranges(image, headers[Directory::debug]);
  binary.il_only = is_il_only(image, headers[Directory::clr_header]);
  binary.has_static_tls = headers[Directory::tls].size != 0;
  binary.function_table = headers[Directory::exceptions];
  binary.resources = stored_part(image, headers[Directory::resources], "resource table");
  binary.relocations = stored_part(image, headers[Directory::relocations], "relocation table");
  read_resources(image, headers[Directory::resources], binary);
  check_tail(image.file(), binary);
}

}  // namespace dllscope::pe
