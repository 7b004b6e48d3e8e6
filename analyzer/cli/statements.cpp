#include "analyzer/cli/statements.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "analyzer/base/errors.hpp"
#include "analyzer/base/paths.hpp"
#include "analyzer/base/text.hpp"
#include "analyzer/input/file_list.hpp"

namespace dllscope::cli {
namespace {

using python::Program;
using python::Statement;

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
std::vector<Candidate> lone_binaries(const Program& program) {
  const Inventory& inventory = program.environment().inventory();
  std::vector<Candidate> candidates;
  for (const Binary& binary : program.catalog().binaries()) {
    if (inventory.files[binary.file].supporting || !binary.is_dll) continue;
    const std::string& path = inventory.files[binary.file].path;
    candidates.push_back({{fmt::format("load {}", file_name(path)),
                           fmt::format("import ctypes\nctypes.CDLL({})", python_literal(to_windows_path(path)))}});
  }
  return candidates;
}

std::vector<Candidate> top_level_packages(const Program& program) {
  const input::Environment& environment = program.environment();
  const Inventory& inventory = environment.inventory();
  const loader::Catalog& catalog = program.catalog();
  const auto is_library = [&](FileId file) { return catalog.binaries().find(file)->is_dll; };
  std::vector<Candidate> candidates;
  std::vector<Candidate> side_packages;
  for (const python::TopLevelModule& module : python::top_level_modules(program)) {
    FileId file = environment.find(module.path);
    std::vector<FileId> binaries = catalog.matching(file == no_file ? module.path + "/*" : module.path);
    std::erase_if(binaries, std::not_fn(is_library));
    if (file == no_file) file = environment.find(join_path(module.path, "__init__.py"));
    // A bare folder, such as one of DLLs, runs nothing when it is imported.
    const auto is_initializer = [&](FileId binary) {
      return matches_wildcard(module.path + "/__init__.*", catalog.path(binary));
    };
    if (const auto found = std::ranges::find_if(binaries, is_initializer); found != binaries.end()) file = *found;
    if (file == no_file || inventory.files[file].supporting) continue;
    // Reports show the first import that meets a fault, and people know a distribution by the package of its name.
    const bool is_main =
        normalize_distribution_name(inventory.owner_name(file)) == normalize_distribution_name(module.name);
    (is_main ? candidates : side_packages).push_back({module_statement(module.name), !binaries.empty()});
  }
  candidates.insert(candidates.end(), side_packages.begin(), side_packages.end());
  return candidates;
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

}  // namespace

std::vector<Candidate> candidate_statements(const Options& options, const Program& program) {
  std::vector<Candidate> candidates;
  for (const std::string& argument : options.imports) candidates.push_back({python::import_statement(argument)});
  for (const FileId script : program.environment().inventory().scripts) {
    candidates.push_back({script_statement(script, program.environment())});
  }
  if (!candidates.empty()) return candidates;
  const bool lone = program.environment().inventory().kind == InputKind::binary;
  return lone ? lone_binaries(program) : top_level_packages(program);
}

Statement module_statement(std::string_view name) {
  return {fmt::format("import {}", name), fmt::format("__import__({})", python_literal(name))};
}

bool loads_a_package_binary(const Load& load, const Inventory& inventory) {
  return std::ranges::any_of(load.images,
                             [&](const Image& image) {
                               const std::string& path = inventory.files[image.file].path;
                               return image.certainty != Certainty::possible &&
                                      std::ranges::any_of(inventory.site_folders, [&](const std::string& site) {
                                        return input::is_within(path, site);
                                      });
                             }) ||
         std::ranges::any_of(load.edges, [&](const Edge& edge) {
           return edge.kind == EdgeKind::ctypes && load.nodes[edge.to].kind == NodeKind::image;
         });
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

}  // namespace dllscope::cli
