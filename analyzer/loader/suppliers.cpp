#include "analyzer/loader/suppliers.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "analyzer/base/paths.hpp"
#include "analyzer/base/table.hpp"
#include "analyzer/base/text.hpp"
#include "embedded/api_sets.hpp"
#include "embedded/requirement_dlls.hpp"
#include "embedded/suppliers.hpp"
#include "embedded/windows_dlls.hpp"

namespace dllscope::loader {
namespace {

/// What marks a distribution that holds the binaries of the one without the ending.
constexpr std::array<std::string_view, 6> binary_package_endings{"-libs", "-lib", "-bin", "-runtime", "-rt", "-core"};

struct SystemDll {
  Supplier supplier = Supplier::windows;
  bool known = false;
  std::string_view vendors;
};

StringMap<SystemDll> read_system_dlls() {
  StringMap<SystemDll> dlls;
  for (const TableRow& row : read_table(embedded::suppliers(), 4)) {
    SystemDll dll{.known = row[0] == "known", .vendors = row[1]};
    if (!dll.known) dll.supplier = row[0] == "driver" ? Supplier::driver : Supplier::redistributable;
    for (const std::string_view name : words(row[2])) dlls.emplace(name, dll);
  }
  for (const TableRow& row : read_table(embedded::windows_dlls(), 1)) {
    for (const std::string_view name : words(row[0])) dlls.emplace(name, SystemDll{});
  }
  return dlls;
}

StringSet read_api_sets() {
  StringSet names;
  for (const TableRow& row : read_table(embedded::api_sets(), 1)) {
    for (const std::string_view name : words(row[0])) names.emplace(name);
  }
  return names;
}

const SystemDll* find_system_dll(std::string_view name) {
  static const StringMap<SystemDll> dlls = read_system_dlls();
  const auto found = dlls.find(name);
  return found == dlls.end() ? nullptr : &found->second;
}

const std::vector<TableRow>& requirement_dlls() {
  static const std::vector<TableRow> rows = read_table(embedded::requirement_dlls(), 3);
  return rows;
}

/// The letters that a DLL and its distribution would share: "libFoo_core-2.dll" gives "foo-core-2".
std::string distribution_style_name(std::string_view name) {
  std::string library = normalize_distribution_name(name.substr(0, name.size() - file_suffix(name).size()));
  if (library.starts_with("lib")) library.erase(0, 3);
  if (library.starts_with('-')) library.erase(0, 1);
  return library;
}

bool is_named_after(std::string_view library, std::string_view requirement) {
  if (requirement.starts_with("lib")) requirement.remove_prefix(3);
  for (const std::string_view ending : binary_package_endings) {
    if (requirement.ends_with(ending)) requirement.remove_suffix(ending.size());
  }
  constexpr std::size_t shortest = 3;
  if (requirement.size() < shortest || !library.starts_with(requirement)) return false;
  const std::string_view rest = library.substr(requirement.size());
  return rest.empty() || rest.front() < 'a' || rest.front() > 'z';
}

}  // namespace

bool is_api_set(std::string_view name) {
  constexpr std::string_view start = "api-ms-";
  // Which of the extension sets exist depends on the edition, and no list of them is published.
  if (!name.starts_with(start)) return name.starts_with("ext-ms-");
  static const StringSet sets = read_api_sets();
  name.remove_prefix(start.size());
  return sets.contains(name.substr(0, name.rfind('-')));
}

bool is_known_dll(std::string_view name) {
  const SystemDll* dll = find_system_dll(name);
  return dll != nullptr && dll->known;
}

bool comes_with_python(std::string_view name, const Target& target) {
  if (name == "vcruntime140_1.dll") return target.python >= PythonVersion{3, 9} && target.machine != Machine::x86;
  if (name == "vcruntime140.dll") return target.python >= PythonVersion{3, 5};
  if (!target.python_known) return matches_wildcard("python3*.dll", name) && !name.ends_with("_d.dll");
  if (name == "python3t.dll" && target.python >= PythonVersion{3, 15}) return true;
  return name == python_dll_name(target) || name == (target.free_threaded ? "python3t.dll" : "python3.dll");
}

Supplier system_supplier(std::string_view name) {
  if (is_api_set(name)) return Supplier::windows;
  const SystemDll* dll = find_system_dll(name);
  return dll == nullptr ? Supplier::missing : dll->supplier;
}

bool is_assumed(std::string_view name, const Target& target) {
  const SystemDll* dll = find_system_dll(name);
  return std::ranges::any_of(target.assumed_dlls, [&](const std::string& assumed) {
    if (matches_wildcard(assumed, name) || matches_wildcard(assumed + ".dll", name)) return true;
    return dll != nullptr && matches_any(words(dll->vendors), assumed);
  });
}

std::optional<std::string> requirement_for(std::string_view name, std::span<const std::string> requirements) {
  if (requirements.empty()) return std::nullopt;
  const std::string plain = plain_dll_name(name);
  for (const TableRow& row : requirement_dlls()) {
    if (!matches_any(words(row[0]), plain)) continue;
    for (const std::string_view pattern : words(row[1])) {
      const auto found = std::ranges::find_if(requirements, [&](auto& one) { return matches_wildcard(pattern, one); });
      if (found != requirements.end()) return *found;
    }
  }
  const std::string library = distribution_style_name(plain);
  const auto found = std::ranges::find_if(requirements, [&](auto& one) { return is_named_after(library, one); });
  return found == requirements.end() ? std::nullopt : std::optional(*found);
}

bool brings_dlls(std::string_view requirement) {
  return std::ranges::any_of(requirement_dlls(),
                             [&](const TableRow& row) { return matches_any(words(row[1]), requirement); });
}

std::optional<std::string> binary_package_of(std::string_view distribution, std::span<const std::string> requirements) {
  if (distribution.empty()) return std::nullopt;
  for (const std::string_view ending : binary_package_endings) {
    std::string package = normalize_distribution_name(distribution).append(ending);
    if (std::ranges::binary_search(requirements, package)) return package;
  }
  return std::nullopt;
}

}  // namespace dllscope::loader
