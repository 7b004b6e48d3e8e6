#include "analyzer/model/ledger.hpp"

#include <algorithm>
#include <set>

#include "analyzer/model/enum_names.hpp"

namespace dllscope {

std::vector<Reference> ReachMap::chain_to(FileId file) const {
  std::vector<Reference> chain;
  while (true) {
    const auto lead = std::ranges::lower_bound(leads, file, {}, &Reference::to);
    if (lead == leads.end() || lead->to != file) break;
    chain.push_back(*lead);
    file = lead->from;
  }
  std::ranges::reverse(chain);
  return chain;
}

std::vector<FileId> ReachMap::files_with(Reach reach) const {
  std::vector<FileId> found;
  for (FileId file = 0; file < files.size(); ++file) {
    if (files[file] == reach) found.push_back(file);
  }
  return found;
}

std::span<const Portion> Ledger::portions_of(FileId file) const {
  return std::ranges::equal_range(portions, file, {}, &Portion::file);
}

std::span<const Reference> Ledger::references_to(FileId binary) const {
  return std::ranges::equal_range(references, binary, {}, &Reference::to);
}

Reach Ledger::nearest_reach(FileId file) const {
  Reach nearest = Reach::no_reference;
  for (const ReachMap& map : reach) nearest = std::min(nearest, map.files[file]);
  return nearest;
}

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

std::string_view name_of(ContentKind kind) {
  return pick_name(kind,
                   {"code", "read-only-data", "writable-data", "gpu-code", "resources", "relocations", "debug-data",
                    "signature", "overlay", "headers", "static-library", "import-library", "pdb", "python", "other"});
}

std::string_view name_of(Reach reach) {
  return pick_name(reach, {"import-path", "first-use", "no-reference", "not-binary"});
}

std::string_view name_of(ReferenceKind kind) {
  return pick_name(kind, {"import-table", "delay-import", "runtime-load", "string", "python-import", "deferred-import",
                          "computed-import", "compiled-import", "mention", "possible", "interpreter"});
}

}  // namespace dllscope
