#include "analyzer/identify/list_libraries.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "analyzer/identify/compare_sboms.hpp"

namespace dllscope::identify {

LibraryList list_libraries(const input::Environment& environment, const Binaries& binaries,
                           std::span<const FileId> removed, Facts facts) {
  std::vector<Library> libraries;
  for (const Binary& binary : binaries) {
    if (std::ranges::binary_search(removed, binary.file)) continue;
    std::ranges::copy(binary.libraries, std::back_inserter(libraries));
  }
  ShippedSboms shipped = facts.has(Fact::sboms) ? compare_sboms(environment, libraries) : ShippedSboms{};
  std::ranges::move(shipped.declared, std::back_inserter(libraries));
  sort_libraries(libraries);
  return {std::move(libraries), std::move(shipped.comparisons), std::move(shipped.diagnostics)};
}

}  // namespace dllscope::identify
