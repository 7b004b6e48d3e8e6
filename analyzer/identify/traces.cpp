// Rust and Go need no rows. Rust compiles the path of a source file into each place that can panic, and the path names
// the crate and its version. A crate that cannot panic leaves none. Go's linker lists every module.
#include "analyzer/identify/traces.hpp"

#include <set>
#include <utility>

#include <fmt/format.h>

#include "analyzer/base/purl.hpp"

namespace dllscope::identify {

std::vector<Library> traced_libraries(const Sightings& sightings) {
  std::vector<Library> libraries;
  std::set<std::string> purls;
  const auto add = [&](std::string_view ecosystem, const std::string& name, const std::string& version,
                       std::string evidence) {
    std::string purl = purl_with_version(fmt::format("pkg:{}/{}", ecosystem, percent_encoded(name, "/")), version);
    if (!purls.insert(purl).second) return;
    libraries.push_back({.name = name,
                         .version = version,
                         .ecosystem = std::string(ecosystem),
                         .evidence = {std::move(evidence)},
                         .purl = std::move(purl)});
  };
  for (const Match* match : sightings.of(Sign::Kind::rust_crate)) {
    add("cargo", match->groups[0], match->groups[1],
        fmt::format("source paths in Cargo's folder {}-{}", match->groups[0], match->groups[1]));
  }
  const std::string listed = "Go's build information";
  for (const Match* match : sightings.of(Sign::Kind::go_module)) {
    const std::vector<std::string>& groups = match->groups;
    if (groups[2].empty()) {
      add("golang", groups[0], groups[1], listed);
    } else if (groups[3].starts_with('v')) {
      add("golang", groups[2], groups[3], fmt::format("{}, in place of {}", listed, groups[0]));
    } else {
      add("golang", groups[0], "", fmt::format("{}, from the folder {}", listed, groups[2]));
    }
  }
  for (const Match* match : sightings.of(Sign::Kind::go_release)) add("golang", "stdlib", match->groups[0], listed);
  return libraries;
}

}  // namespace dllscope::identify
