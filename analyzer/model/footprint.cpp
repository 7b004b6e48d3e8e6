#include "analyzer/model/footprint.hpp"

#include <set>

namespace dllscope {

std::uint64_t commit_charge(const Binary& binary) {
  constexpr std::uint64_t page_size = 4096;
  std::uint64_t pages = 0;
  for (const Section& section : binary.sections) {
    if (section.writable && !section.shared) pages += (section.virtual_size + page_size - 1) / page_size;
  }
  // The loader writes the import addresses even where they lie in a read-only section.
  std::set<std::uint64_t> address_pages;
  for (const Import& import : binary.imports) {
    if (import.delay) continue;
    for (const ImportedSymbol& symbol : import.symbols) address_pages.insert(symbol.slot / page_size);
  }
  for (const std::uint64_t page : address_pages) {
    const Section* section = binary.section_at(static_cast<std::uint32_t>(page * page_size));
    if (section != nullptr && !section->writable) ++pages;
  }
  return pages * page_size;
}

Footprint footprint_of(std::span<const FileId> files, const Inventory& inventory, const Binaries& binaries) {
  Footprint footprint{.files = files.size()};
  for (const FileId file : files) {
    footprint.disk_size += inventory.files[file].size;
    if (const Binary* binary = binaries.find(file)) {
      footprint.mapped_size += binary->mapped_size;
      footprint.commit_charge += commit_charge(*binary);
    }
  }
  return footprint;
}

}  // namespace dllscope
