// An import table is a list of descriptors, one for each DLL. A descriptor points at the DLL's name and at a lookup
// table, whose entries are ordinals or the addresses of names. The loader fills a parallel import address table.
//
// LIEF reads the ordinary table. It drops in silence what it finds odd, such as a name that is not ASCII, so its result
// is held against the file, and a table that lost something is read directly. So are delay imports, which LIEF finds
// only in a copy of their whole section. tests/pe/lief_defects_test.cpp shows each defect.
#include <algorithm>
#include <tuple>

#include <LIEF/PE/Binary.hpp>
#include <LIEF/PE/Import.hpp>
#include <LIEF/PE/ImportEntry.hpp>
#include <LIEF/PE/Parser.hpp>

#include "analyzer/pe/limits.hpp"
#include "analyzer/pe/tables/names.hpp"
#include "analyzer/pe/tables/sparse_stream.hpp"
#include "analyzer/pe/tables/tables.hpp"

namespace dllscope::pe {
namespace {

constexpr std::string_view import_table = "import table";
/// A name follows a hint of where to find it among the exports.
constexpr std::uint64_t hint_size = 2;

/// The size of a descriptor, and the offsets of its fields.
struct DescriptorLayout {
  bool delay;
  std::size_t size;
  std::size_t name;
  std::size_t lookup_table;
  std::size_t address_table;
};
constexpr DescriptorLayout ordinary_layout{
    .delay = false, .size = 20, .name = 12, .lookup_table = 0, .address_table = 16};
constexpr DescriptorLayout delay_layout{.delay = true, .size = 32, .name = 4, .lookup_table = 16, .address_table = 12};

struct Descriptor {
  bool delay = false;
  std::uint64_t name = 0;
  std::uint64_t lookup_table = 0;
  std::uint64_t address_table = 0;
};

class ImportReader {
 public:
  ImportReader(const Image& image, const Headers& headers)
      : image_(&image), names_(image, import_table), entry_size_(headers.is_pe32_plus ? 8 : 4) {}

  /// Windows reads up to a descriptor without a name, whatever size the directory states.
  [[nodiscard]] std::vector<Descriptor> descriptors(std::uint64_t start, const DescriptorLayout& layout) const {
    std::vector<Descriptor> all;
    for (std::uint64_t next = start; start != 0; next += layout.size) {
      if (number_at<std::uint32_t>(image_->read({next, layout.name + 4}, import_table), layout.name) == 0) break;
      if (all.size() == most_imported_dlls) throw past_limit(most_imported_dlls, "imported DLLs");
      const auto field = [&](std::size_t offset) { return relative(image_->number<std::uint32_t>(next + offset)); };
      Descriptor& descriptor = all.emplace_back(
          Descriptor{layout.delay, field(layout.name), field(layout.lookup_table), field(layout.address_table)});
      // Until the loader fills it, the ordinary address table is a copy of the lookup table.
      if (descriptor.lookup_table == 0 && !layout.delay) descriptor.lookup_table = descriptor.address_table;
    }
    return all;
  }

  /// `parsed` is what LIEF made of the descriptor, or null.
  void add(const Descriptor& descriptor, const LIEF::PE::Import* parsed) {
    tables_.name_addresses.push_back(static_cast<std::uint32_t>(descriptor.name));
    Import& import =
        tables_.imports.emplace_back(Import{.name = names_.read(descriptor.name), .delay = descriptor.delay});
    if (import.name.size() > longest_imported_name) throw past_limit(longest_imported_name, "bytes in a DLL's name");
    if (parsed != nullptr && is_whole(*parsed, descriptor)) {
      take_symbols(*parsed, import.symbols);
    } else {
      read_symbols(descriptor.lookup_table, import.symbols);
    }
    if (descriptor.address_table != 0) {
      std::ignore = image_->locate({descriptor.address_table, entry_size_ * import.symbols.size()}, import_table);
    }
    for (std::size_t position = 0; position < import.symbols.size(); ++position) {
      import.symbols[position].slot = static_cast<std::uint32_t>(descriptor.address_table + entry_size_ * position);
    }
  }

  ImportTables take() { return std::move(tables_); }

 private:
  /// Visual C++ 6 wrote delay imports with the image base added.
  [[nodiscard]] std::uint64_t relative(std::uint64_t address) const {
    const Binary& binary = image_->binary();
    return address >= binary.mapped_size && address >= binary.image_base ? address - binary.image_base : address;
  }

  [[nodiscard]] std::uint64_t lookup_entry(std::uint64_t table, std::size_t position) const {
    const std::string bytes = image_->read({table + entry_size_ * position, entry_size_}, import_table);
    return entry_size_ == 8 ? number_at<std::uint64_t>(bytes, 0) : number_at<std::uint32_t>(bytes, 0);
  }

  /// Whether LIEF kept every entry up to the table's end, and took each name from inside a section.
  [[nodiscard]] bool is_whole(const LIEF::PE::Import& parsed, const Descriptor& descriptor) const {
    const auto is_sound = [this](const LIEF::PE::ImportEntry& entry) {
      if (entry.ilt_value() == 0) return false;
      return entry.is_ordinal() || image_->stored_from(entry.hint_name_rva()).size > hint_size + entry.name().size();
    };
    const auto entries = parsed.entries();
    return parsed.name_rva() == descriptor.name && descriptor.lookup_table != 0 &&
           lookup_entry(descriptor.lookup_table, entries.size()) == 0 &&
           std::all_of(entries.begin(), entries.end(), is_sound);
  }

  void take_symbols(const LIEF::PE::Import& parsed, std::vector<ImportedSymbol>& symbols) {
    symbols.reserve(parsed.entries().size());
    for (const LIEF::PE::ImportEntry& entry : parsed.entries()) {
      ImportedSymbol& symbol = append_symbol(symbols);
      if (entry.is_ordinal()) {
        symbol.ordinal = entry.ordinal();
      } else {
        const bool is_cut = entry.name().size() + 1 >= LIEF::PE::Parser::MAX_IMPORT_NAME_SIZE;
        symbol.name = is_cut ? names_.read(entry.hint_name_rva() + hint_size) : entry.name();
      }
    }
  }

  void read_symbols(std::uint64_t lookup_table, std::vector<ImportedSymbol>& symbols) {
    if (lookup_table == 0) return;
    const std::uint64_t ordinal_flag = std::uint64_t{1} << (8 * entry_size_ - 1);
    while (const std::uint64_t entry = lookup_entry(lookup_table, symbols.size())) {
      ImportedSymbol& symbol = append_symbol(symbols);
      if ((entry & ~std::uint64_t{0xFFFF}) == ordinal_flag) {
        symbol.ordinal = static_cast<std::uint16_t>(entry);
      } else {
        std::ignore = image_->locate({relative(entry), hint_size}, import_table);
        symbol.name = names_.read(relative(entry) + hint_size);
      }
    }
    symbols.shrink_to_fit();
  }

  ImportedSymbol& append_symbol(std::vector<ImportedSymbol>& symbols) {
    if (symbols.size() == most_symbols_from_one_dll)
      throw past_limit(most_symbols_from_one_dll, "symbols from one DLL");
    if (++symbol_count_ > most_imported_symbols) throw past_limit(most_imported_symbols, "imported symbols");
    return symbols.emplace_back();
  }

  const Image* image_;
  NameReader names_;
  std::uint64_t entry_size_;
  std::size_t symbol_count_ = 0;
  ImportTables tables_;
};

/// LIEF rounds a section's start up to the stated alignment, and so misreads one that does not keep to it.
bool places_sections_right(const LIEF::PE::Binary& parsed, const Binary& binary) {
  return std::ranges::all_of(binary.sections, [&](const Section& section) {
    return section.file_size == 0 || parsed.rva_to_offset(section.virtual_address) == section.file_offset;
  });
}

}  // namespace

ImportTables read_imports(const Image& image, const Headers& headers) {
  ImportReader reader(image, headers);
  const std::vector<Descriptor> ordinary = reader.descriptors(headers[Directory::imports].start, ordinary_layout);
  const std::vector<Descriptor> delayed = reader.descriptors(headers[Directory::delay_imports].start, delay_layout);
  if (ordinary.empty() && headers[Directory::imports].size >= 2 * ordinary_layout.size) {
    throw ReadError("the import table is blank");
  }
  const std::unique_ptr<const LIEF::PE::Binary> parsed = ordinary.empty() ? nullptr : lief_imports(image);
  const bool is_usable =
      parsed && parsed->imports().size() == ordinary.size() && places_sections_right(*parsed, image.binary());
  for (std::size_t position = 0; position < ordinary.size(); ++position) {
    reader.add(ordinary[position], is_usable ? &parsed->imports()[position] : nullptr);
  }
  for (const Descriptor& descriptor : delayed) reader.add(descriptor, nullptr);
  return reader.take();
}

}  // namespace dllscope::pe
