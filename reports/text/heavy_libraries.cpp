#include "reports/text/heavy_libraries.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "analyzer/base/paths.hpp"
#include "analyzer/base/units.hpp"
#include "reports/text/common.hpp"

namespace dllscope::reports {
namespace {

struct LinkedLibrary {
  std::uint64_t size = 0;
  bool is_estimate = false;
  std::vector<std::string> files;
};

bool is_much_of(std::uint64_t size, const Load& load) { return size >= 1 * mib && 4 * size >= load.size; }

std::map<std::string, LinkedLibrary> linked_libraries(const Load& load, const Analysis& analysis) {
  std::map<std::string, LinkedLibrary> libraries;
  for (const Image& image : largest_images(load, *analysis.inventory)) {
    const Breakdown* breakdown = analysis.ledger.breakdown_of(image.file);
    if (breakdown == nullptr) continue;
    for (const std::string& name : breakdown->linked_libraries) {
      LinkedLibrary& library = libraries[name];
      for (const Portion& portion : breakdown->portions)
        library.size += portion.library == name ? portion.disk_size : 0;
      library.is_estimate = library.is_estimate || breakdown->basis == BreakdownBasis::estimate;
      library.files.emplace_back(file_name(analysis.inventory->files[image.file].path));
    }
  }
  return libraries;
}

void point_to_large_file(Page& page, const Load& load, const Inventory& inventory) {
  constexpr std::uint64_t large = 64 * mib;
  const std::vector<Image> images = largest_images(load, inventory);
  if (images.empty()) return;
  const File& file = inventory.files[images.front().file];
  if (file.size < large || 2 * file.size < load.size || file.supporting) return;
  page.paragraph(fmt::format("Most of it is {}. -v says whether one library fills that.", file_name(file.path)), 2);
}

}  // namespace

void write_heavy_libraries(Page& page, const Load& load, const Analysis& analysis) {
  if (analysis.ledger.breakdowns.empty()) return point_to_large_file(page, load, *analysis.inventory);
  for (const auto& [name, library] : linked_libraries(load, analysis)) {
    if (!is_much_of(library.size, load)) continue;
    page.paragraph(
        fmt::format("{}{} ({}%) of what {} maps is {}, linked statically into {}. Link it as a DLL and "
                    "delay-load that, or build it with fewer features and kernels.",
                    library.is_estimate ? "An estimated " : "", format_size(library.size),
                    100 * library.size / load.size, load.statement, name, first_in_a_line(page, library.files, 2)),
        2);
  }
}

}  // namespace dllscope::reports
