#include "analyzer/loader/builds.hpp"

#include <algorithm>
#include <array>

#include "analyzer/base/paths.hpp"
#include "analyzer/input/metadata/versions.hpp"
#include "analyzer/input/target/compatibility.hpp"
#include "analyzer/loader/cpython.hpp"

namespace dllscope::loader {
namespace {

/// An open range of versions is followed up to this one, or one past its start.
constexpr PythonVersion newest_python{3, 15};

bool has_module_entry(const Binary& binary) { return !binary.exports.module_entries().empty(); }

bool is_for_any_platform(const Inventory& inventory, FileId file) {
  const DistributionId owner = inventory.files[file].distribution;
  if (owner == no_distribution || !inventory.distributions[owner].wheel) return false;
  const std::vector<WheelTag>& tags = inventory.distributions[owner].tags;
  return std::ranges::any_of(
      tags, [&](const WheelTag& tag) { return tag.platform != platform_tag(inventory.target.machine); });
}

bool is_spare_machine(const Catalog& catalog, const Binary& binary) {
  const Inventory& inventory = catalog.inventory();
  if (!binary.is_dll || fits_machine(binary, inventory.target.machine)) return false;
  const auto is_sibling = [&](FileId other) {
    return inventory.files[other].distribution == inventory.files[binary.file].distribution;
  };
  const bool has_twin = std::ranges::any_of(catalog.named(file_name(catalog.path(binary.file))), [&](FileId twin) {
    return is_sibling(twin) && fits_machine(*catalog.binaries().find(twin), inventory.target.machine);
  });
  return has_twin && std::ranges::none_of(catalog.binaries(), [&](const Binary& program) {
           return !program.is_dll && program.machine == binary.machine && is_sibling(program.file);
         });
}

}  // namespace

std::string_view extension_tag(std::string_view path) {
  static constexpr std::array<std::string_view, 4> tags{".cp*-*", ".abi3", ".abi3t", ".pypy*-*"};
  if (!ends_with_ignoring_case(path, ".pyd")) return {};
  const std::string_view tag = file_suffix(path.substr(0, path.rfind('.')));
  return matches_any(tags, tag) ? tag.substr(1) : std::string_view{};
}

std::string linked_python(const Binary& binary) {
  const auto found = std::ranges::find_if(
      binary.imports, [](const Import& import) { return !import.delay && is_versioned_python_dll(import.name); });
  return found == binary.imports.end() ? "" : fold_case(found->name);
}

std::string python_mismatch(const Binary& binary, std::string_view path, const Target& python) {
  const std::string linked = linked_python(binary);
  if (!linked.empty() && linked != python_dll_name(python)) return "imports " + linked;
  const std::string_view tag = extension_tag(path);
  if (tag.empty() || !has_module_entry(binary) || ends_with_ignoring_case(path, extension_suffix(python))) return {};
  return std::string("is named for ").append(tag);
}

std::vector<Target> promised_pythons(const Inventory& inventory, FileId file) {
  const Target& target = inventory.target;
  const DistributionId owner = inventory.files[file].distribution;
  if (owner == no_distribution || !inventory.distributions[owner].wheel || !target.pypy_abi.empty()) return {target};
  const Distribution& wheel = inventory.distributions[owner];
  const bool asks_for_free_threading =
      std::ranges::any_of(wheel.tags, [](const WheelTag& tag) { return tag.abi.ends_with('t'); });
  // "py3" alone would reach back to 3.0, which nobody means.
  const bool names_oldest = !wheel.requires_python.empty() ||
                            std::ranges::all_of(wheel.tags, [](const WheelTag& tag) { return tag.python.size() > 3; });
  const PythonVersion last = std::max(newest_python, {target.python.major, target.python.minor + 1});
  std::vector<Target> pythons;
  for (const input::Interpreter each : input::Compatibility::of_tags(wheel.tags).interpreters()) {
    if (each.version > last || (!names_oldest && each.version < target.python)) continue;
    if (each.free_threaded && !asks_for_free_threading) continue;
    if (!input::allows_python(wheel.requires_python, each.version)) continue;
    pythons.push_back({.machine = target.machine, .python = each.version, .free_threaded = each.free_threaded});
  }
  if (pythons.empty()) pythons.push_back(target);
  return pythons;
}

bool is_stray_build(const Catalog& catalog, const Binary& binary) {
  const Inventory& inventory = catalog.inventory();
  const std::string& path = catalog.path(binary.file);
  if (!binary.damage.empty() || !binary.is_dll) return false;
  const bool fits_python = !inventory.target.python_known || python_mismatch(binary, path, inventory.target).empty();
  if (fits_python && fits_machine(binary, inventory.target.machine)) return false;
  if (is_for_any_platform(inventory, binary.file)) return false;
  if (is_spare_machine(catalog, binary)) return true;
  // A program brings the interpreter of its choice, and that lies beside it.
  const std::string linked = linked_python(binary);
  const bool has_own_python = !linked.empty() && !catalog.named(linked).empty();
  return !fits_python && !has_own_python &&
         std::ranges::none_of(promised_pythons(inventory, binary.file),
                              [&](const Target& python) { return python_mismatch(binary, path, python).empty(); });
}

}  // namespace dllscope::loader
