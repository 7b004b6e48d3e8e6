#include "analyzer/input/target/conda_target.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "analyzer/base/text.hpp"
#include "analyzer/input/metadata/versions.hpp"

namespace dllscope::input {
namespace {

/// The builds of each Python that meets a conda version: ">=3.10,<3.11.0a0", "3.10.*", "3.10" or "3.9|>=3.11".
Compatibility pythons_within(std::string_view versions) {
  constexpr int last_minor = 40;
  constexpr std::size_t longest = 256;
  if (versions.empty() || versions == "*" || versions.size() > longest) return {};
  const auto allows = [&](PythonVersion python) {
    return std::ranges::any_of(split(versions, '|'), [&](std::string_view choice) {
      if (choice.starts_with('=')) choice.remove_prefix(std::min(choice.find_first_not_of('='), choice.size()));
      const std::vector<int> exact = release_numbers(choice);
      if (exact.empty()) return allows_python(choice, python);
      return exact[0] == python.major && (exact.size() == 1 || exact[1] == python.minor);
    });
  };
  std::vector<WheelTag> tags;
  if (allows({2, 7})) tags.push_back({"cp27", "none", "any"});
  for (int minor = 0; minor <= last_minor; ++minor) {
    if (allows({3, minor})) tags.push_back({fmt::format("cp3{}", minor), "none", "any"});
  }
  return Compatibility::of_tags(tags);
}

/// From a dependency such as "python_abi 3.13.* *_cp313t": a name, versions and a build.
void narrow_by_dependency(Compatibility& allowed, std::string_view text) {
  const std::vector<std::string_view> pieces =
      split(trim(text.substr(std::min(text.find_first_of(" <>=!~"), text.size()))), ' ');
  allowed.narrow_to(pythons_within(pieces.front()));
  const std::size_t abi = pieces.back().rfind("_cp3");
  if (abi == std::string_view::npos) return;
  if (const auto interpreter = parse_interpreter(pieces.back().substr(abi + 3))) {
    allowed.narrow_to(Compatibility::of(*interpreter));
  }
}

}  // namespace

Compatibility conda_compatibility(const Distribution& package, std::optional<Machine> machine) {
  Compatibility allowed = machine ? Compatibility::of(*machine) : Compatibility{};
  if (package.name == "python") allowed.narrow_to(pythons_within(package.version));
  for (const Requirement& each : package.requirements) {
    // An abi3 package names its oldest Python through cpython.
    if (each.name == "python" || each.name == "python-abi" || each.name == "cpython")
      narrow_by_dependency(allowed, each.text);
  }
  return allowed;
}

bool is_part_of_conda_target(std::string_view name) {
  // The interpreter, and the runtimes of Microsoft's compiler, which conda's Python brings.
  static constexpr std::array<std::string_view, 9> packages = {
      "python", "python-abi", "python-gil",  "-python-abi3-support", "cpython",
      "ucrt",   "vc",         "vc*-runtime", "vs*-runtime"};
  return matches_any(packages, name);
}

}  // namespace dllscope::input
