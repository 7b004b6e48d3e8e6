#include "analyzer/python/evaluator/imports/absent_modules.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include <fmt/format.h>

#include "analyzer/base/errors.hpp"
#include "analyzer/base/paths.hpp"
#include "analyzer/base/table.hpp"
#include "analyzer/python/evaluator/imports/module_search.hpp"
#include "analyzer/python/syntax/skimmer.hpp"
#include "embedded/module_facts.hpp"

namespace dllscope::python {
namespace {

/// Every module that Cython makes registers one of this name.
constexpr std::string_view cython_mark = "cython_runtime";

bool has_module_fact(std::string_view module, std::string_view fact) {
  static const std::vector<TableRow> rows = read_table(embedded::module_facts(), 3);
  return std::ranges::any_of(rows,
                             [&](const TableRow& row) { return row[0] == fact && matches_any(words(row[1]), module); });
}

std::string_view last_part_of(std::string_view module) { return module.substr(module.rfind('.') + 1); }

/// Empty if it cannot be read.
std::optional<std::string> contents_of(State& state, FileId file) {
  state.spend_operations(state.world.inventory.files[file].size / 64);
  try {
    return state.world.environment.read(file);
  } catch (const ReadError&) {
    return std::nullopt;
  }
}

/// As a distribution would spell it.
std::string project_name_of(std::string_view module) {
  return normalize_distribution_name(module.substr(std::min(module.find_first_not_of('_'), module.size())));
}

bool is_named_after(std::string_view requirement, const std::string& project) {
  return requirement == project || requirement == "py" + project || requirement == "python-" + project ||
         requirement == project + "-python";
}

/// Whether the importer's own wheel names it in top_level.txt.
bool is_declared_top_level(State& state, FileId importer, std::string_view name) {
  const World& world = state.world;
  const DistributionId owner = world.inventory.files[importer].distribution;
  for (const std::string& site : world.inventory.site_folders) {
    state.spend_on_items(world.environment.list(site).size());
    for (const input::FolderEntry& entry : world.environment.list(site)) {
      if (!entry.name.ends_with(".dist-info")) continue;
      const FileId list = world.environment.find(join_path(join_path(site, entry.name), "top_level.txt"));
      if (list == no_file || world.inventory.files[list].distribution != owner) continue;
      const std::string lines = contents_of(state, list).value_or("");
      return std::ranges::count(split(lines, '\n'), name, trim) != 0;
    }
  }
  return false;
}

/// A top-level module that the importer's own wheel should hold, such as `_codec` beside `codec`.
bool is_own_top_level(State& state, FileId importer, std::string_view name) {
  if (importer == no_file) return false;
  const std::string owner = normalize_distribution_name(state.world.inventory.owner_name(importer));
  const std::string project = project_name_of(name);
  if (name.starts_with('_') && (project == owner || project.starts_with(owner + '-'))) return true;
  return !misnamed_file(state, name, nullptr).empty() || is_declared_top_level(state, importer, name);
}

/// Distributions share a package if it is a namespace, or if one is named after another's: PyQt6-WebEngine and PyQt6.
bool could_share_package(const World& world, FileId importer, std::string_view name, const Dict& parent) {
  const std::span<const std::string> absent = world.program.catalog().absent_requirements();
  const std::string top = project_name_of(top_level_name(name));
  const std::string owner =
      importer != no_file ? normalize_distribution_name(world.inventory.owner_name(importer)) : "";
  const auto is_relative = [&](const std::string& requirement) { return requirement.starts_with(top); };
  const Value folders = parent.get("__path__");
  if (folders.sequence() == nullptr) return false;
  if (!parent.get("__file__").is(Kind::str)) return owner != top || std::ranges::any_of(absent, is_relative);
  const bool is_directly_inside = name.find('.') == name.rfind('.');
  return is_directly_inside && owner != top && std::ranges::any_of(absent, is_relative);
}

/// Some projects bring a standard module to a Python that lacks it: windows-curses, legacy-cgi, setuptools.
bool brings_standard_module(std::string_view requirement, std::string_view module) {
  return requirement.find(project_name_of(module)) != std::string_view::npos ||
         (module == "distutils" && requirement == "setuptools");
}

bool holds(std::string_view bytes, std::string_view text) { return bytes.find(text) != std::string_view::npos; }

bool imports_function(const Binary& binary, std::string_view pattern) {
  return std::ranges::any_of(binary.imports, [&](const Import& import) {
    return std::ranges::any_of(import.symbols,
                               [&](const ImportedSymbol& symbol) { return matches_wildcard(pattern, symbol.name); });
  });
}

/// To register a module, code needs its name and a way to `sys.modules`. Cython has both for all that it imports.
bool could_register(State& state, const Binary& binary, std::string_view name) {
  using namespace std::string_view_literals;
  if (!imports_function(binary, "PyImport_*") && !imports_function(binary, "PySys_GetObject")) return false;
  const std::string_view last = last_part_of(name);
  if (binary.exports.find(fmt::format("PyInit_{}", last))) return true;
  const std::optional<std::string> bytes = contents_of(state, binary.file);
  if (!bytes) return true;
  if (holds(*bytes, cython_mark)) return false;
  // Rust's strings have no end mark, so "sys" and "modules" run together, and so do the names.
  if (holds(*bytes, "pyo3"))
    return holds(*bytes, "modules") && holds(*bytes, holds(*bytes, "sysmodules") ? last : name);
  const bool reaches_modules = imports_function(binary, "PyImport_AddModule*") ||
                               imports_function(binary, "PyImport_GetModuleDict") || holds(*bytes, "modules\0"sv) ||
                               holds(*bytes, "sys.modules");
  return reaches_modules && (holds(*bytes, name) || holds(*bytes, '\0' + std::string(last) + '\0'));
}

}  // namespace

PackageKey package_key(const Inventory& inventory, FileId file) {
  const DistributionId owner = inventory.files[file].distribution;
  const std::string_view path = inventory.short_path(file);
  const bool goes_by_folder = owner == no_distribution && path.find('/') != std::string_view::npos;
  return {owner, goes_by_folder ? path.substr(0, path.find_first_of("./")) : std::string_view()};
}

bool are_of_one_package(const Inventory& inventory, FileId first, FileId second) {
  return first != no_file && second != no_file && package_key(inventory, first) == package_key(inventory, second);
}

bool could_requirement_supply(State& state, const Trigger& trigger, std::string_view name, const Dict* parent) {
  const World& world = state.world;
  const std::span<const std::string> absent = world.program.catalog().absent_requirements();
  if (absent.empty() || (trigger.guarded && world.inventory.kind == InputKind::prefix)) return false;
  const std::string project = project_name_of(name);
  if (std::ranges::any_of(absent, [&](const std::string& each) { return is_named_after(each, project); })) return true;
  // A module need not be named like its distribution. But one that is optional is probably not required.
  if (trigger.guarded) return false;
  const FileId importer = trigger.where.file != no_file ? trigger.where.file : world.load.file_of(trigger.from);
  if (name.find('.') != std::string_view::npos)
    return parent != nullptr && could_share_package(world, importer, name, *parent);
  if (has_module_fact(name, "unix") || is_standard_in_any_python(name)) {
    return std::ranges::any_of(absent, [&](const std::string& each) { return brings_standard_module(each, name); });
  }
  return !is_own_top_level(state, importer, name);
}

bool could_extension_register(State& state, std::string_view name) {
  World& world = state.world;
  const auto extension = world.packages_with_extensions.find(top_level_name(name));
  if (extension == world.packages_with_extensions.end()) return false;
  return std::ranges::any_of(world.load.images(), [&](const Image& image) {
    state.spend_operations(1);
    const Binary* binary = world.program.catalog().binaries().find(image.file);
    if (binary == nullptr || !are_of_one_package(world.inventory, image.file, extension->second)) return false;
    const auto [answer, is_new] = world.registrations.try_emplace({image.file, std::string(name)}, false);
    if (is_new) answer->second = could_register(state, *binary, name);
    return answer->second;
  });
}

bool is_foreign_module_needed(State& state, FileId extension, std::string_view name, bool is_plain) {
  const std::string_view top = top_level_name(name);
  if (state.world.modules->get(top).bound() || is_standard_in_any_python(top)) return false;
  const bool is_required = has_module_fact(name, "required");
  if (!is_required && (!is_plain || name == top)) return false;
  const std::string bytes = contents_of(state, extension).value_or("");
  if (!holds(bytes, cython_mark)) return is_required;
  // Cython code is free to guard an import, but not a `cimport`, which names its module in a C string.
  return !is_required && holds(bytes, '\0' + std::string(name) + '\0') &&
         (holds(bytes, "binary incompatibility") || holds(bytes, "does not export expected C"));
}

bool is_undeclared(State& state, FileId extension, std::string_view name) {
  const World& world = state.world;
  const std::string_view top = top_level_name(name);
  const DistributionId owner = world.inventory.files[extension].distribution;
  if (owner == no_distribution || world.modules->get(top).bound() || has_module_fact(top, "unix") ||
      is_standard_in_any_python(top) || !world.program.catalog().absent_requirements().empty()) {
    return false;
  }
  return std::ranges::none_of(world.inventory.distributions[owner].requirements,
                              [&](const Requirement& each) { return is_named_after(each.name, project_name_of(top)); });
}

bool may_hold_text(State& state, FileId binary, std::string_view text) {
  const std::optional<std::string> bytes = contents_of(state, binary);
  // Cython compresses its strings.
  return !bytes || holds(*bytes, text) || holds(*bytes, cython_mark);
}

bool is_needed_by_compiled_code(std::string_view name, std::string_view importing_module) {
  const bool is_own = name != top_level_name(name) && top_level_name(name) == top_level_name(importing_module);
  return is_own || has_module_fact(name, "required");
}

std::string_view misnamed_file(State& state, std::string_view name, const Dict* parent) {
  static constexpr std::array<std::string_view, 3> binaries{"*.pyd", "*.so", "*.dylib"};
  const World& world = state.world;
  const std::string stem = std::string(last_part_of(name)) + '.';
  const std::string debug_stem = std::string(last_part_of(name)) + "_d.";
  const Value path = parent != nullptr ? parent->get("__path__") : world.sys->get("path");
  for (const std::string& folder : read_search_path(state, path).folders) {
    state.spend_on_items(world.environment.list(folder).size());
    for (const input::FolderEntry& entry : world.environment.list(folder)) {
      if (entry.file == no_file || world.is_removed(entry.file)) continue;
      if ((entry.name.starts_with(stem) || entry.name.starts_with(debug_stem)) && matches_any(binaries, entry.name))
        return entry.name;
    }
  }
  return {};
}

}  // namespace dllscope::python
