#include "analyzer/python/evaluator/models/library.hpp"

#include <map>
#include <memory>
#include <string>

#include <fmt/format.h>

#include "analyzer/base/paths.hpp"
#include "analyzer/python/evaluator/imports/importer.hpp"
#include "analyzer/python/evaluator/imports/world.hpp"
#include "analyzer/python/evaluator/interpreter/statements.hpp"
#include "analyzer/python/evaluator/models/builtin_call.hpp"
#include "analyzer/python/evaluator/models/standard_names.hpp"
#include "embedded/library_models.hpp"

namespace dllscope::python {
namespace {

using Sources = std::map<std::string_view, std::unique_ptr<const syntax::Module>>;

/// The files are compiled in as one text. Each opens with a line such as `"""Model of `os.path`.`
const Sources& model_sources() {
  static const Sources sources = [] {
    constexpr std::string_view opening = R"("""Model of `)";
    Sources parsed;
    const std::string_view all = embedded::library_models();
    for (std::size_t start = all.find(opening); start != std::string_view::npos;) {
      const std::size_t name = start + opening.size();
      const std::size_t next = all.find(opening, name);
      parsed.emplace(all.substr(name, all.find('`', name) - name),
                     syntax::Module::from_file(std::string(all.substr(start, next - start))));
      start = next;
    }
    return parsed;
  }();
  return sources;
}

void run_model(State& state, const syntax::Module& source, Dict& names) {
  const EnteredModule running(state, state.running.node);
  const Override unguarded(state.guard, nullptr);
  run_body(state, source.body().statements, state.heap.make(CodeUnit{no_file, true, false}), &names, &names);
}

/// Gives a namespace the real one's public names that it lacks, with unknown values.
void add_standard_names(Dict& names, std::span<const std::string_view> real_names, Callback<bool(Name)> is_there) {
  for (const std::string_view name : real_names) {
    if (!name.starts_with('_') && !is_there(name)) names.set(name, {});
  }
}

/// Takes out what the real namespace lacks: a model's helpers, and names of other versions. A model's private names
/// stay, since other models use them.
void drop_other_names(Dict& names, std::string_view owner, PythonVersion version, bool keeps_private) {
  names.for_each([&](Value key, Value /*value*/) {
    if (key.text() == "__module__" || (keeps_private && key.text().starts_with('_'))) return;
    if (has_standard_name(owner, key.text(), version) < Truth::unknown) names.set_item(key, Value::unbound());
  });
}

void fit_class(Class& type, std::string_view module, PythonVersion version) {
  const std::string owner = fmt::format("{}:{}", module, type.name);
  const std::vector<std::string_view> real_names = standard_names(owner, version);
  if (real_names.empty()) return;
  drop_other_names(*type.attributes, owner, version, !type.is_builtin);
  add_standard_names(*type.attributes, real_names, [&](Name name) { return type.lookup(name).bound(); });
}

/// Makes a model that has run show the names of the real module and its classes. Its functions keep their globals.
void fit_to_version(State& state, Instance& module, std::string_view name) {
  const PythonVersion version = state.world.inventory.target.python;
  const Dict& globals = *module.attributes;
  globals.for_each([&](Value key, Value value) {
    if (value.is(Kind::type) && value.type()->name == key.text()) fit_class(*value.type(), name, version);
  });
  if (&globals == state.builtins) {
    drop_other_names(*state.builtins, name, version, true);
    add_standard_names(*state.builtins, standard_names(name, version),
                       [&](Name builtin) { return globals.get(builtin).bound(); });
    return;
  }
  module.attributes = state.heap.make(Dict(globals));
  drop_other_names(*module.attributes, name, version, true);
}

void describe_application(State& state, Dict& host) {
  const Application application = state.world.inventory.application.value_or(Application{.imports_site = true});
  const Value entries = state.heap.sequence(Kind::list);
  for (const std::string& entry : application.search_path)
    entries.sequence()->items.push_back(state.text(to_windows_path(entry)));
  host.set("own_search_path", state.world.inventory.application ? entries : Value::none());
  host.set("imports_site", Value::of_bool(application.imports_site));
  host.set("frozen_home", application.is_frozen ? state.text(to_windows_path(application.home)) : Value::none());
  host.set("program", state.text(to_windows_path(application.program)));
}

void describe_target(State& state, Dict& host) {
  const Inventory& inventory = state.world.inventory;
  const Target& target = inventory.target;
  host.set("root", Value::of_str(imagined_root));
  host.set("minor_version", Value::of_integer(target.python.minor));
  host.set("free_threaded", Value::of_bool(target.free_threaded));
  host.set("layout", Value::of_str(name_of(target.layout)));
  host.set("platform_tag", Value::of_str(platform_tag(target.machine)));
  host.set("extension_suffix", state.text(extension_suffix(target)));

  const Value sites = state.heap.sequence(Kind::list);
  for (const std::string& site : inventory.site_folders)
    sites.sequence()->items.push_back(state.text(to_windows_path(site)));
  if (inventory.site_folders.empty()) sites.sequence()->items.push_back(Value::of_str(imagined_root));
  host.set("site_folders", sites);
  describe_application(state, host);

  Dict* variables = state.heap.dict();
  for (const auto& [name, value] : target.variables) variables->set(std::string_view(name), Value::of_str(value));
  variables->set("PATH", state.text(state.world.process.path_variable()));
  host.set("variables", variables);
}

Instance* make_host(State& state) {
  Instance* host = make_module(state, Value::of_str("host"));
  for (const auto table : {host_imports, host_loader, host_files, host_paths, host_regex, host_values})
    define(*host->attributes, table());
  host->attributes->set("modules", state.world.modules);
  host->attributes->set("Module", state.module_class);
  host->attributes->set("UNKNOWN", {});
  describe_target(state, *host->attributes);
  return host;
}

}  // namespace

void install_models(State& state) {
  World& world = state.world;
  world.modules = state.heap.dict();
  install_builtin_classes(state);
  define(*state.builtins, builtin_functions());
  define(*state.builtins, execution_functions());
  world.models.emplace("host", make_host(state));

  Instance* builtins = model_module(state, "builtins");
  world.modules->set("builtins", builtins);
  Instance* sys = model_module(state, "sys");
  world.modules->set("sys", sys);
  world.sys = sys->attributes;
}

Truth module_has_standard_name(const State& state, const Dict& names, Name name) {
  // Such a module is a model, or was not scanned, or took its names from a compiled module.
  const Value module = names.get("__name__");
  if (!module.is(Kind::str)) return Truth::unknown;
  const PythonVersion version = state.world.inventory.target.python;
  const Truth truth = has_standard_name(module.text(), name.text(), version);
  // setuptools and others put their own modules under names of the standard library.
  return names.is_unscanned || !state.world.stdlib_folders.empty() ? truth : Truth::unknown;
}

Truth builtin_has_name(const State& state, const Class& type, Name name) {
  if (!type.is_builtin) return Truth::unknown;
  return has_standard_name(fmt::format("builtins:{}", type.name), name.text(), state.world.inventory.target.python);
}

Truth is_loaded_unseen(const State& state, std::string_view module) {
  const PythonVersion version = state.world.inventory.target.python;
  if (!is_standard_module(module, version)) return Truth::no;
  if (has_standard_name("(at start)", module, version) == Truth::yes) return Truth::yes;
  // What the standard library imports is seen only if its source was scanned.
  return state.world.stdlib_folders.empty() ? Truth::probably_not : Truth::no;
}

std::vector<std::string_view> public_standard_names(const State& state, std::string_view module) {
  const PythonVersion version = state.world.inventory.target.python;
  std::vector<std::string_view> names = standard_names(module, version);
  // The modules that it imports are seldom in its `__all__`.
  std::erase_if(names,
                [&](std::string_view name) { return name.starts_with('_') || is_standard_module(name, version); });
  return names;
}

bool has_model(std::string_view name) { return model_sources().contains(name); }

Instance* model_module(State& state, std::string_view name) {
  if (const auto known = state.world.models.find(name); known != state.world.models.end()) return known->second;
  const auto source = model_sources().find(name);
  if (source == model_sources().end()) return nullptr;
  Instance* module = make_module(state, Value::of_str(source->first));
  state.world.models.emplace(name, module);
  if (name == "builtins") module->attributes = state.builtins;
  run_model(state, *source->second, *module->attributes);
  fit_to_version(state, *module, name);
  module->attributes->is_partial = name != "builtins";
  module->attributes->is_unscanned = true;
  for (const Name untracked : {"__spec__", "__file__"})
    module->attributes->set(untracked, state.heap.opaque(untracked.text()));
  return module;
}

}  // namespace dllscope::python
