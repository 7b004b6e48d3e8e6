#include "analyzer/api/statements.hpp"

#include <algorithm>
#include <iterator>

#include <fmt/format.h>

#include "analyzer/base/errors.hpp"
#include "analyzer/base/paths.hpp"
#include "analyzer/base/text.hpp"
#include "analyzer/input/tree/file_list.hpp"
#include "analyzer/model/module_names.hpp"

namespace dllscope::api {
namespace {

using python::Program;
using python::Statement;
using python::TopLevelModule;

std::string python_literal(std::string_view text) {
  std::string literal = "'";
  for (const char letter : text) {
    const bool plain = letter != '\\' && letter != '\'' && letter != '\n' && letter != '\r';
    literal += plain ? std::string(1, letter) : fmt::format("\\x{:02x}", letter);
  }
  return literal + "'";
}

Statement script_statement(FileId script, const input::Environment& environment) {
  const std::string name(file_name(environment.inventory().files[script].path));
  try {
    return {name, environment.read(script), script};
  } catch (const ReadError& error) {
    throw UsageError(fmt::format("the script {}: {}", name, error.what()));
  }
}

/// A lone binary belongs to no package, so it is loaded as ctypes would load it.
std::vector<ChosenStatement> lone_binaries(const Program& program) {
  const Inventory& inventory = program.environment().inventory();
  std::vector<ChosenStatement> chosen;
  for (const Binary& binary : program.catalog().binaries()) {
    if (inventory.files[binary.file].supporting || !binary.is_dll) continue;
    const std::string& path = inventory.files[binary.file].path;
    chosen.push_back({{fmt::format("load {}", file_name(path)),
                       fmt::format("import ctypes\nctypes.CDLL({})", python_literal(to_windows_path(path)))}});
  }
  return chosen;
}

/// What runs when the module at this path is imported. `no_file` for a bare folder.
FileId code_of(std::string_view path, const Program& program) {
  for (const std::string& file : {std::string(path), join_path(path, "__init__.py")}) {
    if (const FileId found = program.environment().find(file); found != no_file) return found;
  }
  const std::vector<FileId> compiled = program.catalog().matching(join_path(path, "__init__*.pyd"));
  return compiled.empty() ? no_file : compiled.front();
}

/// A wheel, or what was installed from one for Windows. An environment may well hold pure packages for other systems.
bool is_meant_for_windows(FileId file, const Inventory& inventory) {
  const DistributionId owner = inventory.files[file].distribution;
  if (owner == no_distribution) return false;
  const Distribution& distribution = inventory.distributions[owner];
  return distribution.wheel || distribution.conda_package || distribution.is_platform_specific();
}

/// A namespace package runs nothing, so the outermost real modules in it stand for it: those that hold an extension,
/// and the packages that are meant for Windows.
std::vector<TopLevelModule> members_of(const TopLevelModule& space, const Program& program) {
  const Inventory& inventory = program.environment().inventory();
  const std::size_t root = space.path.size() - file_name(space.path).size();
  std::vector<TopLevelModule> members;
  for (auto [file, last] = input::files_under(inventory, space.path); file < last; ++file) {
    const std::string& path = inventory.files[file].path;
    const bool is_package = file_name(path) == "__init__.py" && is_meant_for_windows(file, inventory);
    if (!is_package && !ends_with_ignoring_case(path, ".pyd")) continue;
    std::size_t end = path.find('/', space.path.size() + 1);
    while (end != std::string::npos && code_of(path.substr(0, end), program) == no_file) end = path.find('/', end + 1);
    const std::string member = path.substr(0, end);
    const std::string name = importable_name(member.substr(root) + (end == std::string::npos ? "" : "/__init__.py"));
    if (!name.empty() && (members.empty() || members.back().name != name)) members.push_back({name, member});
  }
  return members;
}

std::vector<TopLevelModule> outermost_modules(const Program& program) {
  std::vector<TopLevelModule> modules;
  std::vector<TopLevelModule> members;
  StringSet paths;
  for (const TopLevelModule& module : python::top_level_modules(program)) {
    if (code_of(module.path, program) == no_file) {
      // The prefix is on `sys.path` too, but Lib and Library are no packages.
      const bool in_site =
          std::ranges::count(program.environment().inventory().site_folders, parent_folder(module.path)) > 0;
      if (in_site) std::ranges::move(members_of(module, program), std::back_inserter(members));
    } else if (paths.insert(module.path).second) {
      modules.push_back(module);
    }
  }
  // A .pth file may have made them top-level modules already.
  std::ranges::copy_if(members, std::back_inserter(modules),
                       [&](auto& member) { return !paths.contains(member.path); });
  return modules;
}

bool ships_library(const std::string& path, const loader::Catalog& catalog) {
  const auto is_library = [&](FileId file) { return catalog.binaries().find(file)->is_dll; };
  return catalog.at(path) != no_file || std::ranges::any_of(catalog.matching(path + "/*"), is_library);
}

std::vector<ChosenStatement> top_level_packages(const Program& program) {
  const Inventory& inventory = program.environment().inventory();
  // What lies inside a package is never imported by its bare name, without the package's own set-up.
  if (inventory.kind == InputKind::folder && program.environment().find("__init__.py") != no_file) return {};
  std::vector<ChosenStatement> chosen;
  std::vector<ChosenStatement> side_packages;
  for (const auto& [name, path] : outermost_modules(program)) {
    const FileId file = code_of(path, program);
    if (inventory.files[file].supporting) continue;
    // Reports show the first import that meets a fault, and people know a distribution by the package of its name.
    const bool is_main = normalize_distribution_name(inventory.owner_name(file)) == normalize_distribution_name(name);
    (is_main ? chosen : side_packages)
        .push_back({.statement = module_statement(name),
                    .always_reported = ships_library(path, program.catalog()),
                    .must_work = is_meant_for_windows(file, inventory)});
  }
  std::ranges::move(side_packages, std::back_inserter(chosen));
  return chosen;
}

/// The name in "ModuleNotFoundError: No module named 'x'", if the statement itself fails so.
std::string unknown_module(const Load& load) {
  constexpr std::string_view lead = "No module named '";
  for (const ImportFailure& failure : load.failures) {
    const std::size_t start = failure.message.find(lead);
    if (failure.caught || failure.from != statement_node || failure.load || start == std::string::npos) continue;
    const std::size_t first = start + lead.size();
    return failure.message.substr(first, failure.message.find('\'', first) - first);
  }
  const auto is_named = [&](const std::string& name) {
    return std::ranges::any_of(split(load.statement, ' '),
                               [&](std::string_view word) { return word.substr(0, word.find_first_of(".,")) == name; });
  };
  const auto found = std::ranges::find_if(load.unscanned_modules, is_named);
  return found == load.unscanned_modules.end() ? "" : *found;
}

std::string hint_for(const std::string& name, const Program& program) {
  const Inventory& inventory = program.environment().inventory();
  std::vector<std::string> names;
  for (const python::TopLevelModule& module : python::top_level_modules(program)) {
    // People often type a distribution's name, such as scikit-learn.
    const FileId file = program.environment().find(join_path(module.path, "__init__.py"));
    if (file != no_file &&
        normalize_distribution_name(inventory.owner_name(file)) == normalize_distribution_name(name)) {
      return fmt::format(" The distribution of that name provides '{}'.", module.name);
    }
    names.push_back(module.name);
  }
  const std::optional<std::string> nearest = nearest_name(name, names);
  return nearest ? fmt::format(" Did you mean '{}'?", *nearest) : "";
}

Statement typed_statement(const std::string& argument, const Program& program) {
  try {
    return python::import_statement(argument);
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("{}.{}", error.what(), hint_for(argument, program)));
  }
}

}  // namespace

std::vector<ChosenStatement> choose_statements(const Request& request, const Program& program) {
  std::vector<ChosenStatement> chosen;
  if (!program.environment().inventory().target.pypy_abi.empty()) return chosen;
  for (const std::string& argument : request.imports) chosen.push_back({typed_statement(argument, program)});
  for (const FileId script : program.environment().inventory().scripts) {
    chosen.push_back({script_statement(script, program.environment())});
  }
  if (!chosen.empty()) return chosen;
  const Inventory& inventory = program.environment().inventory();
  if (inventory.kind == InputKind::binary) return lone_binaries(program);
  if (inventory.application) {
    for (Statement& statement : python::application_statements(program.environment()))
      chosen.push_back({std::move(statement)});
  }
  // A script beside an embedded Python need not be all that it runs.
  if (!are_statements_given(request, inventory))
    std::ranges::move(top_level_packages(program), std::back_inserter(chosen));
  return chosen;
}

bool are_statements_given(const Request& request, const Inventory& inventory) {
  return request.names_statements() || (inventory.application && inventory.application->is_frozen);
}

Statement module_statement(std::string_view name) {
  return {fmt::format("import {}", name), fmt::format("__import__({})", python_literal(name))};
}

bool loads_a_package_binary(const Load& load, const Inventory& inventory) {
  const auto is_in_site_packages = [&](FileId file) {
    const auto holds_it = [&](const std::string& site) { return input::is_within(inventory.files[file].path, site); };
    return std::ranges::any_of(inventory.site_folders, holds_it);
  };
  const auto is_ctypes_load = [&](const Edge& edge) {
    return edge.kind == EdgeKind::ctypes && load.nodes[edge.to].kind == NodeKind::image;
  };
  return std::ranges::any_of(counted_files(load), is_in_site_packages) ||
         std::ranges::any_of(load.edges, is_ctypes_load);
}

void refuse_unknown_modules(std::span<const Load> loads, const Program& program) {
  const Inventory& inventory = program.environment().inventory();
  // The module may lie in what could not be read, and the report says so.
  if (std::ranges::any_of(inventory.diagnostics, &Diagnostic::incomplete)) return;
  for (const Load& load : loads) {
    const bool is_script = !load.statement.starts_with("import ") && !load.statement.starts_with("from ");
    const std::string name = is_script ? "" : unknown_module(load);
    if (!name.empty()) {
      throw UsageError(fmt::format("{} has no module named '{}'.{}", inventory.name, name, hint_for(name, program)));
    }
  }
}

}  // namespace dllscope::api
