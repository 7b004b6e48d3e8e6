// Where a module's name leads. Finders that scanned code put on `sys.meta_path` are evaluated. Python's own are not:
// the search goes straight to the scanned files, and to a table for the standard library.

#include "analyzer/python/evaluator/imports/module_search.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "analyzer/base/paths.hpp"
#include "analyzer/python/evaluator/imports/world.hpp"
#include "analyzer/python/evaluator/interpreter/attributes.hpp"
#include "analyzer/python/evaluator/interpreter/calls.hpp"
#include "analyzer/python/evaluator/interpreter/formatting.hpp"
#include "analyzer/python/evaluator/interpreter/iteration.hpp"
#include "analyzer/python/evaluator/models/library.hpp"
#include "analyzer/python/evaluator/models/standard_names.hpp"

namespace dllscope::python {
namespace {

Class* machinery_class(State& state, Name name) {
  return model_module(state, "importlib.machinery")->attributes->get(name).type();
}

/// None if the finder does not know the module.
Value ask_finder(State& state, Value finder, std::string_view name, Value path) {
  if (const Value find_spec = find_attribute(state, finder, "find_spec"); find_spec.bound()) {
    return call(state, find_spec, {state.text(name), path, Value::none()});
  }
  if (state.world.inventory.target.python >= PythonVersion{3, 12}) return Value::none();
  const Value loader = call_method(state, finder, "find_module", {state.text(name), path});
  return loader.is(Kind::instance) ? call(state, machinery_class(state, "ModuleSpec"), {state.text(name), loader})
                                   : loader;
}

bool points_outside_scan(Value spec) {
  const Value origin = spec.instance()->attributes->get("origin");
  return origin.is(Kind::str) && is_absolute(origin.text()) && !to_environment_path(origin.text());
}

/// Windows has these in Python's DLL. The modules that have a model are too basic to be left out.
bool needs_no_file(std::string_view name, PythonVersion version) {
  static constexpr std::array<std::string_view, 9> frozen{"_frozen*",      "__*",    "_collections_abc",
                                                          "_sitebuiltins", "codecs", "genericpath",
                                                          "posixpath",     "stat",   "zipimport"};
  return has_model(name) || matches_any(frozen, name) ||
         std::ranges::count(standard_names("(built in)", version), name) != 0;
}

Discovery discover_standard(State& state, std::string_view name) {
  const World& world = state.world;
  Discovery discovery{.found = world.finder.find(name, world.stdlib_folders), .is_standard = true};
  if (discovery.found || !world.holds_whole_library || needs_no_file(name, world.inventory.target.python)) {
    return discovery;
  }
  discovery.found = world.finder.find(name, read_search_path(state, world.sys->get("path")).folders);
  discovery.is_standard = discovery.found.has_value();
  return discovery;
}

}  // namespace

SearchPath read_search_path(State& state, Value path) {
  const Items entries = items_of(state, path);
  SearchPath result{.has_unknown_entries = entries.is_partial};
  state.spend(entries.values.size());
  for (const Value entry : entries.values) {
    const std::optional<std::string> text = to_text(state, entry);
    if (text) result.entries.push_back(state.world.full_path(*text));
    std::optional<std::string> folder = text ? to_environment_path(result.entries.back()) : std::nullopt;
    // Python would look into a zip file that was not opened.
    if (folder && state.world.environment.find(*folder) != no_file && !state.world.environment.is_folder(*folder)) {
      result.has_unknown_entries = true;
    }
    if (folder) result.folders.push_back(std::move(*folder));
    result.has_unknown_entries = result.has_unknown_entries || !text;
  }
  return result;
}

Discovery discover_on_path(State& state, std::string_view name, Value path) {
  const World& world = state.world;
  const PythonVersion version = world.inventory.target.python;
  const std::string_view last_part = name.substr(name.rfind('.') + 1);
  const bool is_top_level = path.is(Kind::none);
  const bool is_standard = is_standard_module(last_part, version) || last_part.starts_with("_frozen_importlib");
  if (is_top_level && is_standard) return discover_standard(state, last_part);
  const SearchPath search = read_search_path(state, is_top_level ? world.sys->get("path") : path);
  Discovery discovery{.found = world.finder.find(last_part, search.folders), .is_unsure = search.has_unknown_entries};
  discovery.is_out_of_sight = !discovery.found && std::ranges::any_of(search.entries, [&](const std::string& folder) {
    return world.unscanned.has_written_module(folder, last_part);
  });
  if (!is_top_level && is_standard_module(name, version)) {
    // setuptools puts its own package in the place of distutils.
    discovery.is_standard = search.folders.empty() || has_model(name);
  }
  return discovery;
}

Discovery discover_module(State& state, std::string_view name, Value path) {
  const Class* own_finder = machinery_class(state, "_OwnFinder");
  const Class* path_finder = machinery_class(state, "PathFinder");
  const Items finders = items_of(state, state.world.sys->get("meta_path"));
  bool is_unsure = finders.is_partial;
  bool was_sought_elsewhere = false;
  for (const Value finder : finders.values) {
    if (finder.type() == path_finder) {
      Discovery discovery = discover_on_path(state, name, path);
      if (discovery.exists()) return discovery;
      is_unsure = is_unsure || discovery.is_unsure;
    } else if (!finder.is(Kind::type) || !finder.type()->derives_from(own_finder)) {
      const std::size_t blind_looks = state.world.blind_looks;
      const Value spec = ask_finder(state, finder, name, path);
      if (spec.is(Kind::instance))
        return points_outside_scan(spec) ? Discovery{.is_out_of_sight = true} : Discovery{.spec = spec};
      was_sought_elsewhere = was_sought_elsewhere || state.world.blind_looks != blind_looks;
      is_unsure = is_unsure || !spec.known() || spec.doubtful();
    }
  }
  if (finders.values.empty()) return discover_on_path(state, name, path);
  return {.is_unsure = is_unsure, .is_out_of_sight = was_sought_elsewhere};
}

Value make_spec(State& state, std::string_view name, const Discovery& discovery) {
  if (discovery.spec.bound() || !discovery.exists()) return discovery.spec.otherwise(Value::none());
  const Value module_name = state.text(name);
  const std::optional<FoundModule>& found = discovery.found;
  Value origin = found ? Value::none() : Value{};
  Value loader = origin;
  if (found && found->file != no_file) {
    origin = state.text(to_windows_path(state.world.inventory.files[found->file].path));
    const bool is_extension = found->kind == ModuleKind::extension;
    loader = state.heap.instance(machinery_class(state, is_extension ? "ExtensionFileLoader" : "SourceFileLoader"));
    loader.instance()->attributes->set("name", module_name);
    loader.instance()->attributes->set("path", origin);
  }
  Value locations = Value::none();
  if (found && !found->folders.empty()) {
    locations = state.heap.sequence(Kind::list);
    for (const std::string& folder : found->folders)
      locations.sequence()->items.push_back(state.text(to_windows_path(folder)));
  }
  Instance* spec = state.heap.instance(machinery_class(state, "ModuleSpec"));
  spec->attributes->set("name", module_name);
  spec->attributes->set("loader", loader);
  spec->attributes->set("origin", origin);
  spec->attributes->set("submodule_search_locations", locations);
  return spec;
}

bool is_standard_in_any_python(std::string_view name) {
  constexpr std::array minors{7, 8, 9, 10, 11, 12, 13, 14, 15};
  return std::ranges::any_of(minors, [&](int minor) { return is_standard_module(name, {3, minor}); });
}

std::string_view top_level_name(std::string_view module) { return module.substr(0, module.find('.')); }

std::string absolute_name(std::string_view name, std::size_t level, std::string_view package) {
  if (level == 0) return std::string(name);
  for (; level > 1 && !package.empty(); --level) {
    const std::size_t dot = package.rfind('.');
    package = package.substr(0, dot == std::string_view::npos ? 0 : dot);
  }
  if (package.empty() || name.empty()) return std::string(package);
  return std::string(package).append(".").append(name);
}

}  // namespace dllscope::python
