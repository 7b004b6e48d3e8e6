#include "analyzer/loader/conda_dependencies.hpp"

#include <algorithm>

#include "analyzer/base/paths.hpp"
#include "analyzer/base/text.hpp"

namespace dllscope::loader {

std::optional<std::string> conda_source_of(std::string_view dll, const Catalog& catalog, DistributionId package) {
  const Distribution& owner = catalog.inventory().distributions[package];
  const std::span<const std::string> absent = catalog.absent_requirements();
  const auto is_the_dll = [&](const std::string& path) { return equal_ignoring_case(file_name(path), dll); };
  if (absent.empty() || owner.requirements.empty() || std::ranges::any_of(owner.absent_files, is_the_dll)) {
    return std::nullopt;
  }
  const auto direct = std::ranges::find_if(
      owner.requirements, [&](const Requirement& each) { return std::ranges::binary_search(absent, each.name); });
  return direct == owner.requirements.end() ? absent.front() : direct->name;
}

}  // namespace dllscope::loader
