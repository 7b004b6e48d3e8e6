#include "analyzer/model/data_imports.hpp"

#include <algorithm>

#include "analyzer/base/paths.hpp"
#include "analyzer/base/text.hpp"

namespace dllscope {
namespace {

class ExportKinds {
 public:
  ExportKinds(const Inventory& inventory, const Binaries& binaries) : inventory_(&inventory), binaries_(&binaries) {}

  bool is_data(const Binary* library, ImportedSymbol symbol) {
    constexpr int most_forwarders = 8;
    for (int hop = 0; hop < most_forwarders && library != nullptr; ++hop) {
      const std::optional<Export> entry = library->find_export(symbol);
      if (!entry) return false;
      const std::string_view forwarder = entry->forwarder;
      if (forwarder.empty()) {
        const Section* section = library->section_at(entry->address);
        return section != nullptr && !section->executable;
      }
      const std::size_t dot = std::min(forwarder.rfind('.'), forwarder.size() - 1);
      library = named(fold_case(forwarder.substr(0, dot)));
      symbol = {.name = std::string(forwarder.substr(dot + 1))};
    }
    return false;
  }

 private:
  const Binary* named(const std::string& module) {
    if (by_name_.empty()) {
      for (const Binary& binary : *binaries_)
        by_name_.emplace(fold_case(file_name(inventory_->files[binary.file].path)), &binary);
    }
    const auto found = by_name_.find(by_name_.contains(module) ? module : module + ".dll");
    return found == by_name_.end() ? nullptr : found->second;
  }

  const Inventory* inventory_;
  const Binaries* binaries_;
  StringMap<const Binary*> by_name_;
};

}  // namespace

Importer count_imports(const Binary& importer, const Binary& library, const Inventory& inventory,
                       const Binaries& binaries) {
  ExportKinds kinds(inventory, binaries);
  Importer counts{.file = importer.file};
  for (const Import& import : importer.imports) {
    if (import.delay || !equal_ignoring_case(import.name, file_name(inventory.files[library.file].path))) continue;
    for (const ImportedSymbol& symbol : import.symbols)
      ++(kinds.is_data(&library, symbol) ? counts.data : counts.functions);
  }
  return counts;
}

}  // namespace dllscope
