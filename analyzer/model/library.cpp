#include "analyzer/model/library.hpp"

#include <algorithm>
#include <iterator>
#include <set>
#include <tuple>

namespace dllscope {

std::string_view name_of(Linkage linkage) {
  if (linkage == Linkage::dll) return "dll";
  return linkage == Linkage::static_copy ? "static" : "declared";
}

std::string qualified_name(const Library& library) {
  return library.ecosystem == native_ecosystem ? library.name : library.ecosystem + ':' + library.name;
}

std::string name_and_version(const Library& library) {
  return qualified_name(library) + (library.version.empty() ? "" : ' ' + library.version);
}

void sort_libraries(std::vector<Library>& libraries) {
  std::ranges::stable_sort(libraries, {}, [](const Library& library) {
    return std::tuple(library.ecosystem != native_ecosystem, std::string_view(library.ecosystem),
                      std::string_view(library.name), std::string_view(library.version), library.file);
  });
}

std::vector<std::span<const Library>> group_by_name(std::span<const Library> libraries) {
  std::vector<std::span<const Library>> groups;
  while (!libraries.empty()) {
    const auto next = std::ranges::find_if(libraries, [&](const Library& each) {
      return each.name != libraries.front().name || each.ecosystem != libraries.front().ecosystem;
    });
    groups.push_back(libraries.first(static_cast<std::size_t>(next - libraries.begin())));
    libraries = libraries.subspan(groups.back().size());
  }
  return groups;
}

std::vector<std::vector<Library>> repeated_libraries(std::span<const Library> libraries) {
  std::vector<std::vector<Library>> repeated;
  for (const std::span<const Library> group : group_by_name(libraries)) {
    std::vector<Library> copies;
    std::ranges::copy_if(group, std::back_inserter(copies),
                         [](const Library& each) { return each.linkage != Linkage::declared; });
    std::set<std::string_view> dll_versions;
    for (const Library& copy : copies) {
      if (copy.linkage == Linkage::dll) dll_versions.insert(copy.version);
    }
    if (dll_versions.size() > 1) dll_versions.erase("");
    const auto linked_in =
        static_cast<std::size_t>(std::ranges::count(copies, Linkage::static_copy, &Library::linkage));
    if (linked_in + dll_versions.size() > 1) repeated.push_back(std::move(copies));
  }
  return repeated;
}

}  // namespace dllscope
