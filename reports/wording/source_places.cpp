#include "reports/wording/source_places.hpp"

#include <algorithm>
#include <charconv>
#include <ranges>

#include "analyzer/base/paths.hpp"
#include "analyzer/base/text.hpp"
#include "analyzer/input/tree/file_list.hpp"
#include "reports/wording/findings.hpp"

namespace dllscope::reports {
namespace {

/// Repair tools put lines of their own at the top of `__init__.py`.
bool is_unchanged(const RepositoryFile& source, std::string_view short_path, const Inventory& inventory) {
  return std::ranges::any_of(inventory.site_folders, [&](const std::string& site) {
    const FileId file = input::find_file(inventory, join_path(site, short_path));
    return file != no_file &&
           (inventory.files[file].size == source.size || inventory.files[file].size == source.crlf_size);
  });
}

/// A step of a chain, such as "a/__init__.py:3".
std::optional<SourcePlace> place_of_step(std::string_view step, const Inventory& inventory,
                                         const FindSource& find_source) {
  const std::size_t colon = step.rfind(':');
  if (colon == std::string_view::npos) return std::nullopt;
  const std::optional<RepositoryFile> source = find_source(step.substr(0, colon));
  if (!source) return std::nullopt;
  SourcePlace place{source->path};
  if (is_unchanged(*source, step.substr(0, colon), inventory)) {
    std::from_chars(step.data() + colon + 1, step.data() + step.size(), place.line);
  }
  return place;
}

}  // namespace

SourcePlace source_place_of(const Finding& finding, const Inventory& inventory, const FindSource& find_source) {
  for (const std::string& step : std::views::reverse(finding.chain)) {
    if (const std::optional<SourcePlace> place = place_of_step(step, inventory, find_source)) return *place;
  }
  const std::string path(without_site(finding.path));
  std::vector<std::string> candidates{path};
  if (ends_with_ignoring_case(path, ".pyd")) {
    const std::string stem = path.substr(0, path.find('.', path.size() - file_name(path).size()));
    candidates = {stem + ".pyx", stem + ".cpp", stem + ".c", stem + ".py", path};
  }
  for (const std::string& candidate : candidates) {
    if (const std::optional<RepositoryFile> source = find_source(candidate)) return {source->path};
  }
  return {finding.path};
}

}  // namespace dllscope::reports
