#include "analyzer/identify/inspect.hpp"

#include <map>
#include <optional>
#include <string>
#include <utility>

#include "analyzer/identify/find_libraries.hpp"

namespace dllscope::identify {
namespace {

class RowInspection final : public pe::Inspection {
 public:
  RowInspection(const Inventory& inventory, FileId file, Facts facts) : inventory_(&inventory), file_(file) {
    if (facts.has(Fact::libraries)) sightings_.emplace(Signs::built_in());
    for (const KnownLibrary& library : known_libraries()) {
      if (facts.has(Fact::binary_strings) && !library.variant.empty()) with_variants_.push_back(&library);
    }
  }

  void search(const pe::Chunk& chunk) override {
    if (sightings_) sightings_->search(chunk);
    // Rules need these without the rest. One pattern that starts with plain text is found far faster than a set.
    for (const KnownLibrary* library : with_variants_) {
      if (const auto groups = search_groups(library->variant, chunk.bytes)) {
        variants_[std::string(library->name)] = groups->front();
      }
    }
  }

  void finish(const pe::Image& image, Binary& binary) override {
    if (binary.markers) binary.markers->variants = std::move(variants_);
    if (sightings_) binary.libraries = find_libraries(*inventory_, file_, image, *sightings_);
  }

 private:
  const Inventory* inventory_;
  FileId file_;
  std::optional<Sightings> sightings_;
  std::vector<const KnownLibrary*> with_variants_;
  std::map<std::string, std::string> variants_;
};

}  // namespace

pe::StartInspection inspect_for(Facts facts, const Inventory& inventory) {
  return [facts, &inventory](FileId file) -> std::unique_ptr<pe::Inspection> {
    const Facts own = inventory.files[file].supporting ? facts.without(Fact::libraries) : facts;
    if (!own.has(Fact::libraries) && !own.has(Fact::binary_strings)) return nullptr;
    return std::make_unique<RowInspection>(inventory, file, own);
  };
}

}  // namespace dllscope::identify
