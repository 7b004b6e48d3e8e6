#include <LIEF/PE/Binary.hpp>
#include <LIEF/PE/DelayImport.hpp>
#include <LIEF/PE/DelayImportEntry.hpp>
#include <LIEF/PE/Import.hpp>
#include <LIEF/PE/ImportEntry.hpp>

#include "analyzer/pe/limits.hpp"
#include "analyzer/pe/tables/lief_view.hpp"
#include "analyzer/pe/tables/names.hpp"
#include "analyzer/pe/tables/tables.hpp"

namespace dllscope::pe {
namespace {

/// Takes the structure of the tables from LIEF, and the names from the file.
class ImportCollector {
 public:
  ImportCollector(const Image& image, const Headers& headers)
      : image_(&image), names_(image, "import table"), slot_size_(headers.wide ? 8 : 4) {}

  /// `name_field` is the address of the descriptor's pointer to the DLL's name.
  template <typename Entries>
  void add(std::uint64_t name_field, bool delay, const Entries& entries, std::uint64_t first_slot) {
    const std::uint64_t name = relative(image_->number<std::uint32_t>(name_field));
    tables_.name_addresses.push_back(static_cast<std::uint32_t>(name));
    Import& import = tables_.imports.emplace_back(Import{.name = names_.read(name), .delay = delay});
    if (import.name.size() > longest_imported_name) throw past_limit(longest_imported_name, "bytes in a DLL's name");
    count(entries.size());
    import.symbols.reserve(entries.size());
    for (const auto& entry : entries) {
      ImportedSymbol symbol{.slot =
                                static_cast<std::uint32_t>(relative(first_slot) + slot_size_ * import.symbols.size())};
      if (entry.is_ordinal()) {
        symbol.ordinal = entry.ordinal();
      } else {
        symbol.name = names_.read(relative(entry.hint_name_rva()) + 2);  // Past the hint.
      }
      import.symbols.push_back(std::move(symbol));
    }
  }

  ImportTables take() { return std::move(tables_); }

 private:
  [[nodiscard]] std::uint64_t relative(std::uint64_t address) const {
    return relative_address(image_->binary(), address);
  }

  void count(std::size_t symbols) {
    if (symbols > most_symbols_from_one_dll) throw past_limit(most_symbols_from_one_dll, "symbols from one DLL");
    symbols_ += symbols;
    if (symbols_ > most_imported_symbols) throw past_limit(most_imported_symbols, "imported symbols");
  }

  const Image* image_;
  NameReader names_;
  std::uint32_t slot_size_;
  std::size_t symbols_ = 0;
  ImportTables tables_;
};

}  // namespace

ImportTables read_imports(const Image& image, const Headers& headers) {
  const std::unique_ptr<LIEF::PE::Binary> parsed = parse_import_tables(headers, image);
  if (parsed->imports().empty() && headers[Directory::imports].size >= 2 * import_descriptor_size) {
    throw ReadError("the import table is blank");
  }
  ImportCollector collector(image, headers);
  std::uint64_t descriptor = headers[Directory::imports].start;
  for (const LIEF::PE::Import& import : parsed->imports()) {
    collector.add(descriptor + 12, false, import.entries(), import.import_address_table_rva());
    descriptor += import_descriptor_size;
  }
  descriptor = headers[Directory::delay_imports].start;
  for (const LIEF::PE::DelayImport& import : parsed->delay_imports()) {
    collector.add(descriptor + 4, true, import.entries(), import.iat());
    descriptor += delay_descriptor_size;
  }
  return collector.take();
}

}  // namespace dllscope::pe
